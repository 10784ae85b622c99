"""Matrix profiles, and what follows from them. Every offset counts from the start of its series."""

from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from lookalike.model.arrays import Array
from lookalike.model.base import Document
from lookalike.model.integers import Integers
from lookalike.model.samples import Annotation
from lookalike.model.views import Drawable, Listing, Tabular, frame_of_rows, time_index

if TYPE_CHECKING:
    import pandas as pd


class Stretch(Document):
    """What was analysed of a series."""

    collection: str
    id: str
    offset: int = 0
    length: int = 0
    channels: list[str] = []
    time: float | None = None
    """Of its first sample."""
    rate: float | None = None


class Place(Document):
    """A window, or a longer span."""

    id: str
    offset: int = 0
    length: int = 0
    time: float | None = None
    """Of its first sample, if the series has a time axis."""
    annotations: list[Annotation] = []
    """Those that overlap it."""


class Occurrence(Place):
    distance: float = 0.0


class Pair(Occurrence):
    """A window, and how far it is from its nearest neighbour."""

    neighbour: Place


class Trial(Document):
    window: int = 0
    score: float = 0.0
    """Higher is better."""


class Findings(Drawable):
    series: list[Stretch] = []
    """What was analysed. In a join, the other series is second. For shapelets, the series of each."""
    window: int = 0
    tried: list[Trial] = []
    """The windows that it was chosen from, if none was given."""
    normalize: bool | None = None
    """Absent for discords of both kinds."""
    lost_to_gaps: float = 0.0
    """The share of windows that hold a gap, and so were left out."""
    reused: bool = False
    """It came from a stored profile."""
    version: int = 0
    """Of the collection, when the series were read."""


class Curves(Findings):
    """A result with a value for each window, from the start of the stretch."""

    curve_field: ClassVar[str]

    timestamps: Array | None = None
    """Of each window, if the series has them in place of a rate."""
    kept: Integers | None = None
    """If `points` left windows out: the offsets of those that were kept."""

    def thinned(self, points: int) -> Self:
        if len(curve := getattr(self, self.curve_field)) <= points:
            return self
        width = -(-len(curve) // (points // 2))
        parts = np.pad(curve, (0, -len(curve) % width), "edge").reshape(-1, width)
        known, starts = np.isfinite(parts), np.arange(0, len(curve), width)
        lowest, highest = np.where(known, parts, np.inf).argmin(axis=1), np.where(known, parts, -np.inf).argmax(axis=1)
        kept = np.union1d(starts + lowest, starts + highest)
        arrays = {name: value[kept] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return self.model_copy(update=arrays | {"kept": self.series[0].offset + kept})

    def times(self) -> NDArray[Any] | None:
        """Of each window, in seconds."""
        (stretch, *_), times = self.series, self.timestamps
        if stretch.rate:
            times = (stretch.time or 0) + np.arange(stretch.length - self.window + 1) / stretch.rate
        return times

    def _frame(self, **columns: NDArray[Any] | None) -> "pd.DataFrame":
        import pandas as pd

        frame = pd.DataFrame({name: column for name, column in columns.items() if column is not None})
        frame.index = pd.RangeIndex(self.series[0].offset, self.series[0].offset + len(frame), name="offset")
        if (times := self.times()) is not None:
            frame.insert(0, "time", time_index(times))
        return frame


class Profile(Curves):
    curve_field = "distances"

    distances: Array
    """From each window to its nearest neighbour: infinite (JSON `null`) where it has none."""
    indices: Integers
    """The neighbour's offset, or −1."""
    left_distances: Array | None = None
    """In a self-join: likewise among earlier windows, and among later ones."""
    left_indices: Integers | None = None
    right_distances: Array | None = None
    right_indices: Integers | None = None
    partial: bool = False
    """Not every pair was compared. Each distance is real, but a nearer neighbour may exist."""
    done: float = 0.0
    """The share of pairs that were compared."""

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each window."""
        sides = ("", "left_", "right_")
        return self._frame(
            **{side + name: getattr(self, side + name) for side in sides for name in ("distances", "indices")}
        )


class Motif(Document):
    offsets: list[int] = []
    """The closest pair, then the other occurrences, nearest first."""
    distance: float = 0.0
    """Of the closest pair."""
    radius: float = 0.0
    occurrences: list[Occurrence] = []
    """In the order of `offsets`, each with its distance from the first."""


class Motifs(Findings, Listing[Motif]):
    rows_field = "motifs"

    motifs: list[Motif] = []


class Discord(Pair):
    normalized: bool = False
    """True for a fault of shape, false for a fault of level."""
    both_kinds: bool = False
    """A discord of the other kind overlapped it, and was left out."""


class Discords(Findings, Listing[Discord]):
    rows_field = "discords"

    discords: list[Discord] = []


class Comparison(Findings, Tabular):
    rows_field = "conserved"

    reverse: bool = False
    """The other series was read backwards."""
    conserved: list[Pair] = []
    """Windows of the series, each with its neighbour in the other, nearest first."""
    different: list[Pair] = []
    """Likewise, furthest first."""
    different_in_other: list[Pair] = []
    """Windows of the other series, furthest first."""

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each pair, with its `kind`."""
        import pandas as pd

        kinds = ("conserved", "different", "different_in_other")
        frames = {kind: frame_of_rows(getattr(self, kind)) for kind in kinds}
        return pd.concat(frames, names=["kind", "rank"]).reset_index()


class Change(Place):
    score: float = 0.0
    """The arc curve here: near 0 is a clear change, near 1 none."""


class Regimes(Curves, Tabular):
    rows_field = "changes"
    curve_field = "arc_curve"

    boundaries: list[int] = []
    changes: list[Change] = []
    """The window at each boundary."""
    arc_curve: Array


class Chain(Document):
    offsets: list[int] = []
    drift: float = 0.0
    """The distance from the first link to the last."""
    links: list[Occurrence] = []
    """Each with its distance from the one before."""


class Chains(Findings, Listing[Chain]):
    rows_field = "chains"

    chains: list[Chain] = []


class Snippet(Place):
    share: float = 0.0
    """Of the series, that it stands for."""
    spans: list[tuple[int, int]] = []
    """Where those parts start and stop."""


class Snippets(Findings, Listing[Snippet]):
    rows_field = "snippets"

    snippets: list[Snippet] = []


class Density(Curves):
    curve_field = "counts"

    counts: Integers
    """Each window's neighbours within `radius` that do not overlap."""
    radius: float = 0.0
    densest: Place | None = None

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each window."""
        return self._frame(counts=self.counts)


class Rule(Document):
    antecedent: Place
    consequent: Place
    support: int = 0
    """How often the antecedent was followed by the consequent."""
    confidence: float = 0.0
    """The share of the antecedent's occurrences that were."""
    lift: float = 0.0
    """The confidence, over what it would be if the antecedent fell at random."""
    lag: float = 0.0
    """The median samples from the antecedent's end to the consequent's start."""
    antecedent_offsets: list[int] = []
    """Each time that the rule held."""
    consequent_offsets: list[int] = []


class Rules(Findings, Listing[Rule]):
    rows_field = "rules"

    rules: list[Rule] = []


class Shapelet(Place):
    label: Any = None
    """Of the group that it marks. Absent for the group of all others."""
    threshold: float = 0.0
    """A series with a window this near is taken to be of its group."""
    gain: float = 0.0
    """Of information, in bits."""
    accuracy: float = 0.0
    """Of that test, on the series given."""


class Shapelets(Findings, Listing[Shapelet]):
    rows_field = "shapelets"

    shapelets: list[Shapelet] = []


class Consensus(Findings, Tabular):
    rows_field = "occurrences"

    motif: Place
    radius: float = 0.0
    """The greatest of the occurrences' distances."""
    occurrences: list[Occurrence] = []
    """The motif's nearest window in each series."""
