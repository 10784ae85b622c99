"""Live profiles and backtests."""

import numpy as np

from lookalike.model import monitors
from lookalike.model.findings import Place
from lookalike.plots.curves import curves_under_series
from lookalike.plots.figures import Figure, colour_of
from lookalike.plots.series import Ask


def live_profile(result: monitors.LiveProfile, ask: Ask) -> Figure:
    curves = {"distance": result.distances, "arc curve": result.arc_curve}
    figure, track = curves_under_series(result.series, ask, f"Live profile, window {result.window:,}", curves)
    track.mark(figure, 1, result.discords, "discords", colour_of(0))
    for rank, motif in enumerate(result.motifs[:3], 1):
        track.mark(figure, 1, motif.occurrences[:2000], f"motif {rank}", colour_of(rank + 1), rank)
    return figure


def backtest(result: monitors.Backtest, ask: Ask) -> Figure:
    title = f"Backtest: {len(result.events):,} events at a threshold of {result.threshold:.4g}"
    figure, track = curves_under_series(result.series, ask, title, {"score": np.asarray(result.scores)})
    places = [Place(id=result.series.id, offset=each.offset, length=each.length) for each in result.events[:2000]]
    track.mark(figure, 1, places, "events", colour_of(0))
    figure.add_hline(result.threshold, row=2, col=1, line={"color": colour_of(0), "dash": "dot"})
    return figure
