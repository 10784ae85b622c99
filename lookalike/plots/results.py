"""Which figure each job's result gets."""

from collections.abc import Callable
from typing import Any

from lookalike.model import clusters, findings, monitors
from lookalike.plots import curves, groups, live, windows
from lookalike.plots.figures import Figure
from lookalike.plots.series import Ask

_FIGURES: dict[type, Callable[[Any, Ask], Figure]] = {
    findings.Profile: curves.profile,
    findings.Regimes: curves.regimes,
    findings.Density: curves.density,
    findings.Motifs: windows.motifs,
    findings.Discords: windows.discords,
    findings.Comparison: windows.comparison,
    findings.Chains: windows.chains,
    findings.Snippets: windows.snippets,
    findings.Rules: windows.rules,
    findings.Shapelets: windows.shapelets,
    findings.Consensus: windows.consensus,
    clusters.Clusters: groups.clustering,
    clusters.Distances: groups.distances,
    clusters.Diagnosis: groups.diagnosis,
    monitors.LiveProfile: live.live_profile,
    monitors.Backtest: live.backtest,
}


def figure_of(result: object, ask: Ask) -> Figure:
    """The series are read through `ask`, as they are now."""
    return _FIGURES[type(result)](result, ask)
