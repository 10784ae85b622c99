"""Asking for a matrix profile, or for what follows from one. Each is a job."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from lookalike.model import profile_options as options
from lookalike.model.choices import ManySeries, OneSeries, TwoSeries
from lookalike.model.documents import Id, Name, check_json


class FindProfile(options.ProfileOptions, TwoSeries):
    budget: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    """Stop after this many seconds, with the best profile so far."""

    @model_validator(mode="after")
    def _reverse_another(self) -> Self:
        if self.reverse and self.other is None:
            raise ValueError("reverse needs other, which may be the same series")
        return self


class FindMotifs(options.MotifOptions, OneSeries):
    """Shapes that repeat."""


class FindDiscords(options.DiscordOptions, OneSeries):
    """Windows that are unlike all others."""


class Compare(options.CompareOptions, TwoSeries):
    """What two series share, and what sets each apart."""

    other: Id


class FindRegimes(options.RegimeOptions, OneSeries):
    """Where behaviour changes."""


class FindChains(options.ChainOptions, OneSeries):
    """Shapes that drift as they repeat."""


class FindSnippets(options.SnippetOptions, OneSeries):
    """A few windows that stand for the whole series."""


class FindDensity(options.DensityOptions, OneSeries):
    """How often each window recurs."""


class FindRules(options.RuleOptions, OneSeries):
    """Motifs that announce others."""


class FindShapelets(options.ShapeletOptions, ManySeries):
    """Shapes that tell two groups of series apart."""

    field: Name = "label"
    """The metadata field that says which group a series is in."""
    labels: Annotated[list[Any], Field(min_length=1, max_length=2), AfterValidator(check_json)] | None = None
    """The two groups' values of it; or one, to set against all others. Needed if there are more than two."""


class FindConsensus(options.ConsensusOptions, ManySeries):
    """The shape that all of several recordings share."""
