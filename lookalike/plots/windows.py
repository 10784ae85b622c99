"""Results that are windows: each marked on its series, and drawn close up beneath."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from lookalike.model import findings
from lookalike.model.findings import Place
from lookalike.plots.figures import QUIET, Figure, as_text, colour_of, line, new_figure
from lookalike.plots.series import Ask, Track, describe, read_shape, thinned

_PANELS, _COLUMNS = 12, 3
_SHAPES_A_PANEL = 12
_MARKS_A_PANEL = 2000
_TRACKS = 4


class Panel(NamedTuple):
    title: str
    places: Sequence[tuple[int, Place]]  # each with the position of its stretch in the result
    beside: Sequence[tuple[int, Place]] = ()  # drawn in grey, and not marked
    normalize: bool | None = None
    mirrored: bool = False  # the second place is read backwards


def motifs(result: findings.Motifs, ask: Ask) -> Figure:
    panels = [
        Panel(f"motif {rank}: {len(motif.offsets):,} times, at {motif.distance:.3g}", _own(motif.occurrences))
        for rank, motif in enumerate(result, 1)
    ]
    return _figure("Motifs", result, ask, panels)


def discords(result: findings.Discords, ask: Ask) -> Figure:
    panels = [
        Panel(
            f"{rank}: odd in {'shape' if each.normalized else 'level'}, at {each.distance:.3g}",
            _own([each]),
            _own([each.neighbour]),
            each.normalized,
        )
        for rank, each in enumerate(result, 1)
    ]
    return _figure("Discords, each with its nearest neighbour", result, ask, panels)


def comparison(result: findings.Comparison, ask: Ask) -> Figure:
    panels = [
        Panel(f"shared {rank}, at {each.distance:.3g}", [(0, each), (1, each.neighbour)])
        for rank, each in enumerate(result.conserved[: _PANELS // 3], 1)
    ]
    for side, pairs in enumerate((result.different, result.different_in_other)):
        panels += [
            Panel(
                f"only in the {('first', 'other')[side]} {rank}, at {each.distance:.3g}",
                [(side, each)],
                [(1 - side, each.neighbour)],
            )
            for rank, each in enumerate(pairs[: _PANELS // 3], 1)
        ]
    return _figure(
        "What is shared, and what differs", result, ask, [each._replace(mirrored=result.reverse) for each in panels]
    )


def chains(result: findings.Chains, ask: Ask) -> Figure:
    panels = [Panel(f"chain {rank}: {len(each.links)} links", _own(each.links)) for rank, each in enumerate(result, 1)]
    return _figure("Chains", result, ask, panels)


def snippets(result: findings.Snippets, ask: Ask) -> Figure:
    panels = [Panel(f"snippet {rank}: {each.share:.0%}", _own([each])) for rank, each in enumerate(result, 1)]
    return _figure("Snippets", result, ask, panels)


def rules(result: findings.Rules, ask: Ask) -> Figure:
    def each_time(first: Place, offsets: list[int]) -> list[tuple[int, Place]]:
        return _own([Place(id=first.id, offset=offset, length=first.length) for offset in offsets])

    panels = []
    for rank, rule in enumerate(result, 1):
        outcome = f"rule {rank}: then, {rule.confidence:.0%} of the time"
        panels.append(Panel(f"rule {rank}: if", each_time(rule.antecedent, rule.antecedent_offsets)))
        panels.append(Panel(outcome, each_time(rule.consequent, rule.consequent_offsets)))
    return _figure("Rules", result, ask, panels, columns=2)


def shapelets(result: findings.Shapelets, ask: Ask) -> Figure:
    panels = [
        Panel(
            f"{row + 1}: {'the rest' if each.label is None else each.label}, {each.accuracy:.0%} right", [(row, each)]
        )
        for row, each in enumerate(result)
    ]
    return _figure("Shapelets", result, ask, panels)


def consensus(result: findings.Consensus, ask: Ask) -> Figure:
    panel = Panel(
        f"in all {len(result.occurrences):,}, within {result.radius:.3g}", list(enumerate(result.occurrences))
    )
    return _figure("Consensus motif", result, ask, [panel])


def _own(places: Sequence[Place]) -> list[tuple[int, Place]]:
    return [(0, place) for place in places]


def _figure(title: str, result: findings.Findings, ask: Ask, panels: list[Panel], columns: int = _COLUMNS) -> Figure:
    tracks = [Track(stretch, ask) for stretch in result.series[:_TRACKS]]
    remark = ": none found" if not panels else f": the first {_PANELS}" * (len(panels) > _PANELS)
    panels = panels[:_PANELS]
    columns = max(1, min(columns, len(panels)))
    specs = [[{"colspan": columns}, *[None] * (columns - 1)] for _ in tracks]
    specs += [[{}] * columns for _ in range(math.ceil(len(panels) / columns) if specs else 1)]
    titles = [""] * len(tracks) + [as_text(panel.title) for panel in panels]
    figure = new_figure(
        f"{title}, window {result.window:,}{remark}", len(specs), columns, specs=specs, subplot_titles=titles
    )
    figure.update_annotations(font_size=13)
    for row, track in enumerate(tracks, 1):
        track.draw(figure, row)
    for number, panel in enumerate(panels):
        for row, track in enumerate(tracks):
            if marked := [place for side, place in panel.places if side == row][:_MARKS_A_PANEL]:
                track.mark(figure, row + 1, marked, panel.title, colour_of(number), number % 4)
        row, column = divmod(number, columns)
        _draw_panel(figure, (len(tracks) + row + 1, column + 1), result, ask, panel, colour_of(number))
    return figure


def _draw_panel(
    figure: Figure, cell: tuple[int, int], result: findings.Findings, ask: Ask, panel: Panel, colour: str
) -> None:
    normalize = bool(result.normalize if panel.normalize is None else panel.normalize)
    for number, (side, place) in reversed(list(enumerate([*panel.places[:_SHAPES_A_PANEL], *panel.beside]))):
        stretch = result.series[side]
        shape = read_shape(
            ask, stretch.collection, stretch.channels, normalize, id=place.id, offset=place.offset, length=place.length
        )
        x, y = thinned(shape[::-1] if panel.mirrored and side else shape, 500)
        own = number < len(panel.places)
        style = {"opacity": 0.45 if own and number else 1, "showlegend": False, "legendgroup": as_text(panel.title)}
        trace = line(x, y, "", colour if own else QUIET, 1.2 if number else 2, hovertext=describe(place), **style)
        figure.add_trace(trace, *cell)
