"""Matrix profiles, and what follows from them (Yeh, Zhu, Keogh and others): arrays in, results out."""

from lookalike.mining.profiles.anytime import profile
from lookalike.mining.profiles.arcs import chains, regimes
from lookalike.mining.profiles.many_series import consensus, shapelets
from lookalike.mining.profiles.oddities import discords
from lookalike.mining.profiles.recording import (
    ProfileStore,
    Recording,
    check_join,
    check_many,
    check_regimes,
    check_self_join,
)
from lookalike.mining.profiles.repeats import motifs, rules
from lookalike.mining.profiles.two_series import compare
from lookalike.mining.profiles.typical import density, snippets
from lookalike.mining.profiles.warmup import warm_up

__all__ = [
    "ProfileStore",
    "Recording",
    "chains",
    "check_join",
    "check_many",
    "check_regimes",
    "check_self_join",
    "compare",
    "consensus",
    "density",
    "discords",
    "motifs",
    "profile",
    "regimes",
    "rules",
    "shapelets",
    "snippets",
    "warm_up",
]
