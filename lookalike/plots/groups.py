"""Clusters, distance matrices and diagnoses."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.model import clusters, operations
from lookalike.model.errors import NotFoundError
from lookalike.plots.figures import Figure, as_text, colour_of, line, new_figure
from lookalike.plots.series import Ask, read_shape, thinned

_PANELS, _COLUMNS = 24, 3
_CELLS_A_SIDE = 600


def clustering(result: clusters.Clusters, ask: Ask) -> Figure:
    shown = result.clusters[:_PANELS]
    columns = min(_COLUMNS, len(shown))
    silhouette = "" if result.silhouette is None else f", silhouette {result.silhouette:.2f}"
    figure = new_figure(
        f"{result.k} clusters in {result.collection}, by {result.method}{silhouette}"
        + f": the {_PANELS} largest" * (len(shown) < result.k),
        math.ceil(len(shown) / columns),
        columns,
        subplot_titles=[f"cluster {each.number}: {each.size:,} series" for each in shown],
    )
    figure.update_annotations(font_size=13)
    figure.update_layout(showlegend=False)
    # Features are taken from series that keep their trend.
    detrend = result.method != "features" and ask(operations.GET_COLLECTION, {"collection": result.collection}).detrend
    for cluster in shown:
        row, column = divmod(cluster.number, columns)
        for member in [*cluster.typical, cluster.representative]:
            try:
                values = read_shape(ask, result.collection, result.channels, False, id=member)
            except NotFoundError:
                continue
            x, y = thinned(_as_compared(values, result.normalize, detrend), 500)
            width, opacity = (2.5, 1) if member == cluster.representative else (1, 0.3)
            figure.add_trace(line(x, y, member, colour_of(cluster.number), width, opacity=opacity), row + 1, column + 1)
    return figure


def _as_compared(values: NDArray[Any], normalize: bool, detrend: bool) -> NDArray[Any]:
    """A series that has gained a gap since is drawn as it is."""
    if not len(values) or np.isnan(values).any() or not (normalize or detrend):
        return values
    noise, time = 1e-14 * np.abs(values).max(), np.arange(len(values)) - (len(values) - 1) / 2
    values = values - values.mean()
    if detrend and len(values) > 1:
        values = values - time * (time @ values) / (time @ time)
    return np.asarray(values / values.std() if normalize and values.std() > noise else values)


def distances(result: clusters.Distances, ask: Ask) -> Figure:
    step = math.ceil(len(result.ids) / _CELLS_A_SIDE)
    figure = new_figure(f"Distances ({result.metric})" + f", of one series in {step}" * (step > 1))
    ids, matrix = [as_text(each) for each in result.ids[::step]], result.matrix[::step, ::step]
    figure.add_heatmap(x=ids, y=ids, z=np.where(np.isfinite(matrix), matrix, np.nan), colorscale="Viridis")
    figure.update_xaxes(type="category")
    figure.update_yaxes(type="category", autorange="reversed")
    figure.update_layout(height=700)
    return figure


def diagnosis(result: clusters.Diagnosis, ask: Ask) -> Figure:
    titles = [
        f"{each.measure}: contrast {each.contrast:.2f}" + ", of little use" * (not each.useful)
        for each in result.spreads
    ]
    figure = new_figure(f"Distances between {result.sampled:,} series", 1, max(1, len(titles)), subplot_titles=titles)
    figure.update_annotations(font_size=13)
    figure.update_layout(showlegend=False, bargap=0.05)
    for number, spread in enumerate(result.spreads):
        middles = (np.array(spread.edges[1:]) + spread.edges[:-1]) / 2
        figure.add_bar(
            x=middles, y=spread.counts, name=spread.measure, marker_color=colour_of(number), row=1, col=number + 1
        )
    figure.update_yaxes(title="pairs", row=1, col=1)
    return figure
