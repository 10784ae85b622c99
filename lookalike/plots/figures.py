"""What every plot shares: a figure that offers no upload, the colours, and users' text as text."""

import html
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray
from plotly.subplots import make_subplots

COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7b3294", "#8c6d31")
QUIET = "#8a939e"

# Plotly's own default shows a button that uploads the data to its makers.
_CONFIG = {"showSendToCloud": False, "displaylogo": False}
_ROW_PIXELS = 220


def _private(options: dict[str, Any]) -> dict[str, Any]:
    return options | {"config": _CONFIG | (options.get("config") or {})}


class Figure(go.Figure):  # type: ignore[misc]
    """A Plotly figure that contacts no host, whether it is shown, saved or left in a notebook."""

    def show(self, *arguments: Any, **options: Any) -> Any:
        return super().show(*arguments, **_private(options))

    def to_html(self, *arguments: Any, **options: Any) -> Any:
        return super().to_html(*arguments, **_private(options))

    def write_html(self, *arguments: Any, **options: Any) -> Any:
        return super().write_html(*arguments, **_private(options))

    def _repr_mimebundle_(self, *arguments: Any, **options: Any) -> Any:
        return super()._repr_mimebundle_(*arguments, **_private(options))

    def _repr_html_(self) -> Any:
        return self.to_html(full_html=False)

    def _ipython_display_(self) -> None:
        self.show()


def new_figure(title: str, rows: int = 1, columns: int = 1, **layout: Any) -> Figure:
    """`title` is plain text. `layout` is for Plotly's `make_subplots`."""
    figure: Figure = make_subplots(rows, columns, figure=Figure(), **layout)
    figure.update_layout(
        title=as_text(title),
        template="plotly_white",
        colorway=COLOURS,
        height=max(420, 140 + _ROW_PIXELS * rows),
        margin={"l": 60, "r": 30, "t": 90, "b": 50},
    )
    return figure


def line(x: Any, y: NDArray[Any], name: str, colour: str, width: float = 1.2, **options: Any) -> go.Scatter:
    """`name` is plain text. An infinite value leaves a gap."""
    style = {"color": colour, "width": width}
    return go.Scatter(
        x=x, y=np.where(np.isfinite(y), y, np.nan), name=as_text(name), mode="lines", line=style, **options
    )


def colour_of(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def as_text(text: object) -> str:
    """Plotly reads HTML in labels, and hands what lies between dollar signs to MathJax."""
    return html.escape(str(text), quote=False).replace("$", "&#36;")
