"""The client's matrix-profile calls. Each submits a job."""

from collections.abc import Sequence
from typing import Any, TypedDict, Unpack

from lookalike.clients.base import CollectionBase, Ids, Json
from lookalike.clients.jobs import Job
from lookalike.model import findings, operations


class Stretch(TypedDict, total=False):
    offset: int | None
    length: int | None
    channels: str | Sequence[str] | None
    normalize: bool | None


class Other(TypedDict, total=False):
    other_collection: str | None
    other_offset: int | None
    other_length: int | None
    other_channels: str | Sequence[str] | None
    reverse: bool | None


class Join(Stretch, Other, total=False):
    pass


class Search(Stretch, total=False):
    min_amplitude: float | None


class Comparison(Search, Other, total=False):
    pass


class Many(TypedDict, total=False):
    filter: Json | None
    channels: str | Sequence[str] | None
    normalize: bool | None
    min_amplitude: float | None


class Profiling(CollectionBase):
    def profile(
        self,
        id: str,
        window: int | None = None,
        *,
        other: str | None = None,
        budget: float | None = None,
        **options: Unpack[Join],
    ) -> Job[findings.Profile]:
        """Each window's distance to its nearest neighbour, and that neighbour's offset.

        Args:
            window: Its samples. By default several are tried, and the result reports the choice.
            other: Find the neighbours in this series. `other_collection`, `other_offset`, `other_length` and
                `other_channels` say more, and `reverse` reads it backwards.
            budget: Stop after this many seconds, with a partial result.
            options: `offset` and `length` choose a stretch, `channels` those to compare together, and `normalize`
                overrides the collection's choice. The calls below take these too, and `min_amplitude`.
        """
        return self._submit(operations.PROFILE, locals())

    def motifs(
        self,
        id: str,
        window: int | None = None,
        k: int | None = None,
        *,
        radius: float | None = None,
        max_distance: float | None = None,
        **options: Unpack[Search],
    ) -> Job[findings.Motifs]:
        """The `k` closest pairs of windows, each with all its other occurrences. Different motifs never overlap.

        Args:
            radius: Occurrences lie within this distance of the first.
            max_distance: Only motifs whose closest pair is this near.
        """
        return self._submit(operations.MOTIFS, locals())

    def discords(
        self, id: str, window: int | None = None, k: int | None = None, **options: Unpack[Search]
    ) -> Job[findings.Discords]:
        """The `k` windows furthest from any other. Unless `normalize` is given, `k` by shape and `k` by level."""
        return self._submit(operations.DISCORDS, locals())

    def compare(
        self, id: str, other: str, window: int | None = None, k: int | None = None, **options: Unpack[Comparison]
    ) -> Job[findings.Comparison]:
        """What two series share, and what each has that the other lacks."""
        return self._submit(operations.COMPARE, locals())

    def regimes(
        self, id: str, window: int | None = None, k: int | None = None, **options: Unpack[Search]
    ) -> Job[findings.Regimes]:
        """The boundaries between `k` kinds of behaviour, and the arc curve that shows them."""
        return self._submit(operations.REGIMES, locals())

    def chains(
        self, id: str, window: int | None = None, k: int | None = None, **options: Unpack[Search]
    ) -> Job[findings.Chains]:
        """Runs of windows in which each is nearest the next, so that a shape drifts along them."""
        return self._submit(operations.CHAINS, locals())

    def snippets(
        self, id: str, window: int | None = None, k: int | None = None, **options: Unpack[Search]
    ) -> Job[findings.Snippets]:
        """The `k` windows that best stand for the whole series, each with its share of it."""
        return self._submit(operations.SNIPPETS, locals())

    def density(
        self, id: str, window: int | None = None, *, radius: float | None = None, **options: Unpack[Search]
    ) -> Job[findings.Density]:
        """Each window's count of neighbours within `radius` that do not overlap."""
        return self._submit(operations.DENSITY, locals())

    def rules(
        self,
        id: str,
        window: int | None = None,
        k: int | None = None,
        *,
        motifs: int | None = None,
        radius: float | None = None,
        max_lag: int | None = None,
        min_support: int | None = None,
        min_confidence: float | None = None,
        **options: Unpack[Search],
    ) -> Job[findings.Rules]:
        """Motifs that are followed by another within `max_lag` samples.

        Args:
            motifs: Rules are sought among this many, each with this `radius`.
            min_support: The fewest times that a rule must hold.
            min_confidence: The least share of the first motif's occurrences that the second must follow.
        """
        return self._submit(operations.RULES, locals())

    def shapelets(
        self,
        field: str | None = None,
        window: int | None = None,
        k: int | None = None,
        *,
        labels: Sequence[Any] | None = None,
        ids: Ids | None = None,
        **options: Unpack[Many],
    ) -> Job[findings.Shapelets]:
        """Windows that tell two groups of series apart.

        Args:
            field: The metadata field that says which group a series is in: "label" by default.
            labels: The two groups' values of it; or one, to set against all others.
            ids: Only these series; or give a `filter`.
        """
        return self._submit(operations.SHAPELETS, locals())

    def consensus(
        self, ids: Ids | None = None, window: int | None = None, **options: Unpack[Many]
    ) -> Job[findings.Consensus]:
        """The window that has a near match in every one of these series, or of those that pass a `filter`."""
        return self._submit(operations.CONSENSUS, locals())
