"""Every kind of job."""

from typing import Any

from lookalike.server.jobs import backtesting, clustering, contrasting, finding, profiling
from lookalike.server.jobs.analysis import Analysis

_KINDS: tuple[type[Analysis[Any]], ...] = (
    profiling.Profile,
    finding.Motifs,
    finding.Discords,
    finding.Compare,
    finding.Regimes,
    finding.Chains,
    finding.Snippets,
    finding.Density,
    finding.Rules,
    contrasting.Shapelets,
    contrasting.Consensus,
    clustering.Cluster,
    clustering.Distances,
    clustering.Diagnose,
    backtesting.Backtest,
)

ANALYSES = {analysis.operation.kind: analysis for analysis in _KINDS}
