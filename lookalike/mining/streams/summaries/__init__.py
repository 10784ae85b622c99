"""Small matrices B whose BᵀB is near the AᵀA of the latest rows (Wei and others, 2016; Yin and others, 2024)."""

from lookalike.mining.streams.summaries.base import Summary
from lookalike.mining.streams.summaries.dump_snapshot import DumpSnapshot
from lookalike.mining.streams.summaries.dyadic import DyadicIntervals
from lookalike.mining.streams.summaries.logarithmic import LogarithmicMethod
from lookalike.mining.streams.summaries.sampling import WithoutReplacement, WithReplacement

METHODS: dict[str, type[Summary]] = {
    "lm-fd": LogarithmicMethod,
    "di-fd": DyadicIntervals,
    "ds-fd": DumpSnapshot,
    "swr": WithReplacement,
    "swor": WithoutReplacement,
}

__all__ = ["METHODS", "Summary"]
