"""How each analysis of a matrix profile is tuned. Requests add the series to work on."""

from typing import Annotated

from pydantic import Field

from lookalike.model.base import Request
from lookalike.model.limits import MAX_RECORDING_SAMPLES

SHORTEST_WINDOW = 3
MAX_FINDINGS = 1000
MAX_RULE_MOTIFS = 100

Count = Annotated[int, Field(ge=1, le=MAX_FINDINGS)]
Size = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class WindowOptions(Request):
    window: Annotated[int, Field(ge=SHORTEST_WINDOW, le=MAX_RECORDING_SAMPLES)] | None = None
    """Samples in a window. Without it, several are tried, and the result reports the choice."""
    normalize: bool | None = None
    """Compare shapes, whatever their level and scale. By default, as the collection says."""


class FloorOptions(WindowOptions):
    min_amplitude: Size | None = None
    """Leave out windows whose maximum is less than this above their minimum, in every channel. By default, flat
    windows and those under 5% of the upper quartile of amplitudes are left out; 0 keeps them all."""


class ProfileOptions(WindowOptions):
    reverse: bool = False
    """In a join with another series: read that one backwards, to find mirrored matches."""


class MotifOptions(FloorOptions):
    k: Count = 3
    """The most motifs to return."""
    max_distance: Size | None = None
    """Only motifs whose closest pair is within this distance."""
    radius: Size | None = None
    """Occurrences lie within this distance of the first. By default it follows from the closest pair's."""


class DiscordOptions(FloorOptions):
    normalize: bool | None = None
    """True for faults of shape, false for faults of level. By default both kinds are returned, each marked."""
    k: Count = 3
    """The most discords to return, of each kind."""


class CompareOptions(FloorOptions):
    k: Count = 3
    """The most conserved pairs to return, and the most differences for each series."""
    reverse: bool = False
    """Read the other series backwards, to find mirrored matches."""


class RegimeOptions(FloorOptions):
    k: Annotated[int, Field(ge=2, le=MAX_FINDINGS)] = 2
    """Regimes: one more than the boundaries."""


class ChainOptions(FloorOptions):
    k: Count = 1
    """The most chains to return."""


class SnippetOptions(FloorOptions):
    k: Count = 3
    """The most snippets to return."""


class DensityOptions(FloorOptions):
    radius: Size | None = None
    """Neighbours within this distance count. By default it follows from the profile's median."""


class RuleOptions(FloorOptions):
    k: Count = 5
    """The most rules to return."""
    motifs: Annotated[int, Field(ge=2, le=MAX_RULE_MOTIFS)] = 8
    """Rules are sought among this many motifs."""
    radius: Size | None = None
    """Of each motif, as for motifs."""
    max_lag: Annotated[int, Field(ge=0, le=1 << 40)] | None = None
    """The most samples from the end of the first motif to the start of the second: two windows by default."""
    min_support: Annotated[int, Field(ge=1, le=MAX_RECORDING_SAMPLES)] = 2
    """The fewest times that a rule must hold."""
    min_confidence: Annotated[float, Field(ge=0, le=1)] = 0.5
    """The least share of the first motif's occurrences that the second must follow."""


class ShapeletOptions(FloorOptions):
    k: Count = 3
    """The most shapelets to return."""


class ConsensusOptions(FloorOptions):
    """The window that lies nearest to every one of several recordings."""
