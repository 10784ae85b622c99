"""Results with a value for each window, drawn under their series."""

from typing import Any

from numpy.typing import NDArray

from lookalike.model import findings
from lookalike.plots.figures import Figure, colour_of, line, new_figure
from lookalike.plots.series import Ask, Track, thinned


def profile(result: findings.Profile, ask: Ask) -> Figure:
    against = f" against {result.series[1].id}" if len(result.series) > 1 else ""
    partial = f" (partial: {result.done:.1%} of pairs)" if result.partial else ""
    return _under_series(result, ask, f"Matrix profile{against}{partial}", "distance", result.distances)[0]


def regimes(result: findings.Regimes, ask: Ask) -> Figure:
    figure, track = _under_series(result, ask, "Regimes", "arc curve", result.arc_curve)
    track.mark(figure, 1, result.changes, "boundary", colour_of(0))
    for x in track.x(result.boundaries).tolist():
        figure.add_shape(type="line", x0=x, x1=x, y0=0, y1=1, yref="paper", line={"color": colour_of(0), "dash": "dot"})
    return figure


def density(result: findings.Density, ask: Ask) -> Figure:
    figure, track = _under_series(result, ask, f"Density within {result.radius:.3g}", "neighbours", result.counts)
    if result.densest:
        track.mark(figure, 1, [result.densest], "densest", colour_of(0))
    return figure


def _under_series(
    result: findings.Curves, ask: Ask, title: str, name: str, curve: NDArray[Any]
) -> tuple[Figure, Track]:
    return curves_under_series(result.series[0], ask, f"{title}, window {result.window:,}", {name: curve})


def curves_under_series(
    stretch: findings.Stretch, ask: Ask, title: str, curves: dict[str, NDArray[Any]]
) -> tuple[Figure, Track]:
    figure = new_figure(title, 1 + len(curves), shared_xaxes=True, vertical_spacing=0.14)
    track = Track(stretch, ask)
    track.draw(figure, 1)
    for row, (name, curve) in enumerate(curves.items(), 2):
        positions, values = thinned(curve)
        figure.add_trace(
            line(track.x(stretch.offset + positions), values, name, colour_of(1), showlegend=False), row, 1
        )
        figure.update_yaxes(title=name, rangemode="tozero", row=row, col=1)
    return figure, track
