"""A series beside what a representation keeps of it, and representations beside each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.model.advice import Advice
from lookalike.model.representing import Represented, Segments, Words
from lookalike.plots.figures import COLOURS, QUIET, Figure, colour_of, line, new_figure
from lookalike.plots.series import BUCKETS, thinned

_MEASURES = {
    "tightness": "Tightness: bound ÷ distance",
    "candidates": "Candidates left by the bound",
    "bytes": "Bytes a series",
    "query_ms": "Query time in the sample, ms",
}


def represented(result: Represented) -> Figure:
    title = f"{result.representation} {result.word or ''}".strip()
    title += f": error {result.error:.3g}, {result.energy_kept:.1%} of the energy kept"
    if result.representation == "boxes" and result.values.shape[1] > 1:
        return _boxes(result, title)
    figure = new_figure(title, 2, row_heights=[0.7, 0.3], subplot_titles=["", "coefficients"])
    _draw(figure, result.values, result.offset, "series", QUIET)
    _draw(figure, result.reconstruction, result.offset, "reconstruction", COLOURS[0], 2)
    terms = result.positions if result.representation == "dft-best" else None
    figure.add_bar(x=terms, y=result.coefficients.ravel(), marker_color=COLOURS[1], showlegend=False, row=2, col=1)
    return figure


def _boxes(result: Represented, title: str) -> Figure:
    """On the first two channels."""
    figure, path = new_figure(title), result.values[:: 1 + len(result.values) // (4 * BUCKETS)]
    figure.add_trace(line(path[:, 0], path[:, 1], "path", QUIET))
    (left, bottom), (right, top) = result.coefficients[:, :, :2].transpose(1, 2, 0)
    gap = np.full(len(left), np.nan)
    x, y = (
        np.ravel(each, "F") for each in ([left, right, right, left, left, gap], [bottom, bottom, top, top, bottom, gap])
    )
    figure.add_trace(line(x, y, "boxes", COLOURS[0]))
    figure.update_yaxes(scaleanchor="x")
    return figure


def words(result: Words) -> Figure:
    title = f"{len(result.words):,} words for {result.windows:,} windows of {result.window:,} samples"
    figure, shown = new_figure(title, 2, shared_xaxes=True), slice(None, None, 1 + len(result.words) // BUCKETS)
    _draw(figure, result.values, result.offset, "series", QUIET)
    style = {"mode": "markers", "marker": {"color": COLOURS[0], "size": 5}, "name": "a word's window starts"}
    figure.add_scatter(x=result.offsets[shown], y=result.words[shown], row=2, col=1, **style)
    figure.update_yaxes(type="category", categoryorder="category ascending", row=2)
    return figure


def segments(result: Segments) -> Figure:
    figure = new_figure(f"{len(result.starts):,} segments: error {result.error:.3g}")
    _draw(figure, result.values, result.offset, "series", QUIET)
    if len(result.starts) > BUCKETS:
        _draw(figure, result.reconstruction, result.offset, "segments", COLOURS[0])
        return figure
    ends = result.levels + result.slopes * (result.stops - result.starts - 1)
    x, y = [result.starts, result.stops - 1, result.stops - 1], [result.levels, ends, ends * np.nan]
    figure.add_trace(line(np.ravel(x, "F"), np.ravel(y, "F"), "segments", COLOURS[0], 2))
    return figure


def advice(result: Advice) -> Figure:
    title = f"Recommended: {result.representation} with {result.dimensions} dimensions"
    figure = new_figure(title, 2, 2, subplot_titles=list(_MEASURES.values()), vertical_spacing=0.2)
    for number, name in enumerate(sorted({outcome.representation for outcome in result.outcomes})):
        own = [outcome for outcome in result.outcomes if outcome.representation == name]
        style = {
            "color": colour_of(number),
            "dash": "solid" if number < len(COLOURS) else "dot",
            "width": 3.5 if name == result.representation else 1.2,
        }
        for place, measure in enumerate(_MEASURES):
            figure.add_scatter(
                x=[outcome.dimensions for outcome in own],
                y=[getattr(outcome, measure) for outcome in own],
                name=name,
                legendgroup=name,
                showlegend=not place,
                mode="lines+markers",
                line=style,
                marker={"symbol": number, "size": 7},
                row=1 + place // 2,
                col=1 + place % 2,
            )
    figure.update_xaxes(type="log", title="dimensions", tickvals=sorted({each.dimensions for each in result.outcomes}))
    figure.update_yaxes(type="log", col=2)
    figure.update_layout(height=720)
    return figure


def _draw(figure: Figure, values: NDArray[Any], offset: int, name: str, colour: str, width: float = 1.2) -> None:
    positions, shown = thinned(values.ravel())
    figure.add_trace(line(offset + positions, shown, name, colour, width), 1, 1)
