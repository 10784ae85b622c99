"""Drawing stored series of any length, in a page that stays small."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.model import operations
from lookalike.model.findings import Place, Stretch
from lookalike.model.operations import Operation
from lookalike.model.times import as_dates
from lookalike.plots.figures import QUIET, Figure, as_text, line

Ask = Callable[[Operation[Any, Any], Mapping[str, Any]], Any]

BUCKETS = 4000
# No line is drawn across a pause of this many usual buckets.
_JUMP_STEPS = 10
_CHANNELS_DRAWN = 4
_LANE_FILL = 0.85


class Track:
    """One stretch, along an axis of times if it has them, and otherwise of offsets."""

    def __init__(self, stretch: Stretch, ask: Ask) -> None:
        self.stretch = stretch
        fields = {name: getattr(stretch, name) for name in ("collection", "id", "offset", "length")}
        fields |= {"channels": stretch.channels[:_CHANNELS_DRAWN], "points": BUCKETS, "packed": True}
        self._overview = ask(operations.GET_OVERVIEW, fields)
        lows, highs = (
            each.reshape(len(self._overview.offsets), -1) for each in (self._overview.minimum, self._overview.maximum)
        )
        curves = np.stack([lows.T, highs.T], axis=2).reshape(lows.shape[1], -1).astype(np.float64)
        self._curves = curves if len(curves) == 1 else _in_lanes(curves)

    def x(self, offsets: Any) -> NDArray[Any]:
        stretch, overview, offsets = self.stretch, self._overview, np.asarray(offsets)
        if stretch.rate:
            return as_dates((stretch.time or 0) + (offsets - stretch.offset) / stretch.rate)
        return offsets if overview.times is None else as_dates(np.interp(offsets, overview.offsets, overview.times))

    def draw(self, figure: Figure, row: int) -> None:
        overview = self._overview
        x = self.x(overview.offsets)
        steps = np.diff(overview.offsets if overview.times is None else overview.times)
        usual = np.median(steps[steps > 0]) if steps.any() else 0
        jumps = 2 + 2 * np.flatnonzero(steps > _JUMP_STEPS * usual)
        xs = np.insert(x.repeat(2), jumps, x.repeat(2)[jumps])
        for name, curve in zip(overview.channels, self._curves, strict=True):
            figure.add_trace(line(xs, np.insert(curve, jumps, np.nan), name, QUIET, 1, showlegend=False), row, 1)
        if len(self._curves) > 1:
            lanes, names = -np.arange(len(self._curves)), [as_text(name[:20]) for name in overview.channels]
            figure.update_yaxes(tickvals=lanes, ticktext=names, showgrid=False, zeroline=False, row=row, col=1)
            figure.update_traces(hoverinfo="x+name", row=row, col=1)
        figure.update_yaxes(title=as_text(self.stretch.id[:40]), row=row, col=1)
        unit = "offset" if overview.times is None else "UTC" if x.dtype.kind == "M" else "seconds"
        figure.update_xaxes(title=unit, title_standoff=2, showticklabels=True, row=row, col=1)

    def mark(self, figure: Figure, row: int, places: Sequence[Place], name: str, colour: str, level: int = 0) -> None:
        """A dot over each place, on a line of its own for each level."""
        top, bottom = (np.nan_to_num(each.reduce(self._curves, None)) for each in (np.fmax, np.fmin))
        figure.add_scatter(
            x=self.x([place.offset + place.length // 2 for place in places]),
            y=[top + 0.07 * (level + 1) * ((top - bottom) or 1)] * len(places),
            mode="markers",
            marker={"color": colour, "symbol": "triangle-down", "size": 9},
            name=as_text(name),
            legendgroup=as_text(name),
            showlegend=not any(trace.legendgroup == as_text(name) for trace in figure.data),
            hovertext=[describe(place) for place in places],
            hoverinfo="text+x+name",
            row=row,
            col=1,
        )


def _in_lanes(curves: NDArray[Any]) -> NDArray[Any]:
    """One under another, each at its own scale: on one axis, channels in different units would be flat lines."""
    top, bottom = (each.reduce(curves, axis=1, keepdims=True) for each in (np.fmax, np.fmin))
    scaled = (curves - (top + bottom) / 2) / np.where(top > bottom, top - bottom, 1)
    return np.asarray(_LANE_FILL * scaled - np.arange(len(curves))[:, None])


def describe(place: Place) -> str:
    labels = " ".join(each.label for each in place.annotations[:8])
    return as_text(f"{place.id} at {place.offset:,}  {labels}".strip())


def read_shape(ask: Ask, collection: str, channels: Sequence[str], normalize: bool, **place: Any) -> NDArray[Any]:
    """The first channel of a series, or of a window of it."""
    series = ask(operations.GET_SERIES, {"collection": collection, "packed": True, **place})
    first = series.channels.index(channels[0]) if channels and channels[0] in series.channels else 0
    values: NDArray[Any] = series.values.reshape(-1, len(series.channels))[:, first].astype(np.float64)
    return (values - values.mean()) / (values.std() or 1) if normalize and len(values) else values


def thinned(values: NDArray[Any], buckets: int = BUCKETS) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """Positions and values: the least and the greatest of each bucket, so that no peak or valley is lost."""
    values = np.where(np.isfinite(values), values, np.nan)
    if len(values) <= 2 * buckets:
        return np.arange(len(values)), values
    starts = np.arange(buckets) * len(values) // buckets
    return starts.repeat(2), np.column_stack([each.reduceat(values, starts) for each in (np.fmin, np.fmax)]).ravel()
