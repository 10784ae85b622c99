"""The client's calls about representations and paths."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from numpy.typing import ArrayLike

from lookalike.clients.base import CollectionBase, Json, Time
from lookalike.model import operations
from lookalike.model.advice import Advice
from lookalike.model.collections import CollectionInfo
from lookalike.model.operations import Answered, Asked, Operation
from lookalike.model.paths import Passing
from lookalike.model.representing import Represented, Segments, Words


def _figure(name: str) -> Callable[[Any], Any]:
    """Plotly is imported only if the result is plotted."""
    return lambda result: getattr(import_module("lookalike.plots.representations"), name)(result)


class Representing(ABC):
    """These take values. On a collection they also take a stored series: `id`, `offset`, `length` and `channels`."""

    @abstractmethod
    def _ask(self, operation: Operation[Asked, Answered], arguments: Json) -> Answered: ...

    def represent(
        self,
        values: ArrayLike | None = None,
        representation: str | None = None,
        *,
        dimensions: int | None = None,
        alphabet: int | None = None,
        normalize: bool | None = None,
        **stored: Any,
    ) -> Represented:
        """One series' coefficients or word, with its reconstruction, the error and the energy kept.

        Args:
            representation: Such as `haar`, `apca` or `sax`. `svd` needs a collection with a length.
            dimensions: The numbers to keep, or the letters in a word.
            alphabet: For `sax`: from 2 to 26 letters.
            normalize: False represents the raw values.
        """
        return self._ask(operations.REPRESENT, _with_stored(locals())).drawn_by(_figure("represented"))

    def sax_words(
        self,
        values: ArrayLike | None = None,
        window: int | None = None,
        *,
        dimensions: int | None = None,
        alphabet: int | None = None,
        keep_repeats: bool | None = None,
        **stored: Any,
    ) -> Words:
        """The SAX word of each sliding window, less those that repeat the one before.

        Args:
            dimensions: The letters in a word.
            keep_repeats: Turn numerosity reduction off.
        """
        return self._ask(operations.SAX_WORDS, _with_stored(locals())).drawn_by(_figure("words"))

    def segments(self, values: ArrayLike | None = None, max_error: float | None = None, **stored: Any) -> Segments:
        """Straight lines, merged bottom-up while each stays within a Euclidean distance of its samples."""
        return self._ask(operations.SEGMENTS, _with_stored(locals())).drawn_by(_figure("segments"))


def _with_stored(arguments: Json) -> Json:
    return dict(arguments.pop("stored") | arguments | {"packed": True})


class Indexing(CollectionBase, Representing):
    def advise(
        self,
        representations: Sequence[str] | None = None,
        *,
        dimensions: Sequence[int] | None = None,
        sample: int | None = None,
        k: int | None = None,
    ) -> Advice:
        """Compare representations on a sample of the collection, and recommend one for `reindex`.

        Args:
            dimensions: The sizes to try.
            sample: How many series to try them on.
            k: The neighbours that each trial search looks for.
        """
        return self._ask(operations.ADVISE, locals()).drawn_by(_figure("advice"))

    def reindex(
        self,
        representation: str | None = None,
        *,
        dimensions: int | None = None,
        tree: str | None = None,
        shards: int | None = None,
    ) -> CollectionInfo:
        """Switch the index. Searches go on, with the same answers, while `info().index.merging` is true.

        Args:
            shards: Move it to a Dask cluster in this many parts, or with 0, back. Searches wait for that.
        """
        return self._ask(operations.REINDEX, locals())

    def passing_through(
        self,
        low: ArrayLike,
        high: ArrayLike,
        *,
        since: Time | None = None,
        until: Time | None = None,
        samples_only: bool | None = None,
        filter: Json | None = None,
        limit: int | None = None,
    ) -> Passing:
        """The paths that are inside a box at some moment of a period, exactly, in the order of their ids.

        Args:
            low: With `high`: the box's corners, with a number for each channel. None leaves a side open.
            since: With `until`: the period. In a series without a time axis, a sample's time is its offset.
            samples_only: Count only the samples, and not the straight lines between them.
        """
        return self._ask(operations.PASSING_THROUGH, locals())
