"""A collection's recordings as of one version.

All pages lie in one pair of arrays that is only ever added to, so an older shelf stays valid while a newer one
is made. An append encodes again only its recording's last page. When the arrays are full, or mostly dead, the
live pages move to new ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lookalike.index.segment import Roster
from lookalike.kernels.pages import BLOCK, PAGE, PAGE_SAMPLES, Pages, encode_pages, move_pages
from lookalike.kernels.ragged import ceiling, members_of, starts_of
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots
from lookalike.model.gaps import is_jump

# `recording` outlasts changes of `key`. `layout` numbers the channels' names. With `timed`, there is a timestamp
# for each sample, `step` is the usual one, and `rate` an estimate. NaN stands for what is not known.
# Offsets are the series' own, and its pages begin with the one that holds `kept_from`.
RECORDING = np.dtype(
    [
        ("key", "i8"),
        ("recording", "i8"),
        ("length", "i8"),
        ("channels", "i8"),
        ("layout", "i8"),
        ("start", "f8"),
        ("rate", "f8"),
        ("step", "f8"),
        ("timed", "?"),
        ("kept_from", "i8"),
    ]
)

# Recordings (of RECORDING), channels (None for timestamps), starts and stops, to their values, end to end.
Read = Callable[[NDArray[Any], Slots | None, Slots, Slots], Floats]

_ROOM_TO_GROW = 1.25
_PAGES_A_READ = 2048


class Arrivals(NamedTuple):
    recordings: NDArray[Any]
    layouts: tuple[tuple[str, ...], ...]  # the shelf's own, and any new ones
    max_gap: float
    read: Read


@dataclass(frozen=True)
class Shelf:
    version: int
    token: int
    recordings: NDArray[Any]
    layouts: tuple[tuple[str, ...], ...]
    pages: Pages
    used: int  # of the codes

    @classmethod
    def empty(cls) -> Self:
        return cls(0, 0, np.zeros(0, RECORDING), (), _allocate(0, np.zeros(0, PAGE)), 0)

    @cached_property
    def rosters(self) -> list[Roster]:
        keys = self.recordings["key"].copy()
        return [Roster(keys, keys.argsort())]

    @property
    def live(self) -> int:
        return len(self.recordings)

    @cached_property
    def pages_a_channel(self) -> Slots:
        return _page_counts(self.recordings)

    @cached_property
    def dropped_pages(self) -> Slots:
        return np.asarray(self.recordings["kept_from"] // PAGE_SAMPLES)

    @cached_property
    def kept_lengths(self) -> Slots:
        return np.asarray(self.recordings["length"] - self.recordings["kept_from"])

    @cached_property
    def _first_pages(self) -> Slots:
        return starts_of(self.pages_a_channel * self.recordings["channels"]) - self.dropped_pages

    def first_page(self, slots: Any, channels: Any) -> Slots:
        """Where in the table the page of offset 0 is, or would be had it not been dropped."""
        return np.asarray(self._first_pages[slots] + channels * self.pages_a_channel[slots])

    @property
    def nbytes(self) -> int:
        return int(self.used * (2 + 4 / BLOCK)) + self.pages.table.nbytes + self.recordings.nbytes

    def advanced(self, version: int, token: int, arrivals: Arrivals, died: Slots) -> Self:
        """Only the latest shelf may be advanced. A recording that is born under a new key keeps its full pages."""
        born, layouts, max_gap, read = arrivals
        surviving = ~np.isin(self.recordings["key"], died)
        recordings = np.concatenate([self.recordings[surviving], born])
        before, full = self._earlier(born)
        before, full = np.append(np.flatnonzero(surviving), before), np.append(self.pages_a_channel[surviving], full)

        # Each channel is a run of pages from the old table, and then a run of fresh ones.
        owner, channel = members_of(recordings["channels"])
        counts, dropped = _page_counts(recordings)[owner], recordings["kept_from"][owner] // PAGE_SAMPLES
        firsts, reused = starts_of(counts), full[owner]
        if reused.any():
            shifts = self.first_page(before[owner], channel) + dropped - firsts
            table = self.pages.table.take(shifts.repeat(counts) + np.arange(counts.sum()), mode="clip")
        else:
            table = np.zeros(counts.sum(), PAGE)
        line, place = members_of(counts - reused)
        places, offsets = (firsts + reused)[line] + place, ((dropped + reused)[line] + place) * PAGE_SAMPLES
        table["size"][places] = np.minimum(PAGE_SAMPLES, recordings["length"][owner[line]] - offsets)

        pages, used = self._with_room(table, places)
        # A recording's channels go side by side, since they share their timestamps.
        order = np.lexsort((offsets, owner[line]))
        for start in range(0, len(places), _PAGES_A_READ):
            some = order[start : start + _PAGES_A_READ]
            part = pages._replace(table=pages.table[places[some]])
            _encode(part, recordings[owner[line[some]]], channel[line[some]], offsets[some], max_gap, read)
            pages.table[places[some]] = part.table
        return type(self)(version, token, recordings, layouts, pages, used)

    def _earlier(self, born: NDArray[Any]) -> tuple[Slots, Slots]:
        """Of each: the slot that its recording has here, and how many of each channel's pages it can take over."""
        if not len(self.recordings):
            return np.zeros(len(born), np.int64), np.zeros(len(born), np.int64)
        order = self.recordings["recording"].argsort()
        slots = order[np.searchsorted(self.recordings["recording"], born["recording"], sorter=order) % len(order)]
        usable = (self.recordings["recording"][slots] == born["recording"]) & ~_are_lone(born)
        held = self.recordings["length"][slots] * usable
        whole = np.where(held == born["length"], ceiling(held, PAGE_SAMPLES), held // PAGE_SAMPLES)
        return slots, np.maximum(whole - born["kept_from"] // PAGE_SAMPLES, 0)

    def _with_room(self, table: NDArray[Any], fresh: Slots) -> tuple[Pages, int]:
        """Pages in which the fresh ones have a place, and how many codes are then in use."""
        rooms = ceiling(table["size"], BLOCK) * BLOCK
        live, used = int(rooms.sum()), self.used + int(rooms[fresh].sum())
        if used <= len(self.pages.codes) and used <= _ROOM_TO_GROW * live:
            table["start"][fresh] = self.used + starts_of(rooms[fresh])
            return self.pages._replace(table=table), used
        moved = _allocate(int(_ROOM_TO_GROW * live), table.copy())
        moved.table["start"] = starts_of(rooms)
        table["size"][fresh] = 0
        move_pages(self.pages._replace(table=table), moved)
        return moved, live


def _page_counts(recordings: NDArray[Any]) -> Slots:
    return np.asarray(ceiling(recordings["length"], PAGE_SAMPLES) - recordings["kept_from"] // PAGE_SAMPLES)


def _are_lone(recordings: NDArray[Any]) -> NDArray[np.bool_]:
    """With one sample kept. A search reads that one's flags as its own, so they must not tell of the one before."""
    return np.asarray((recordings["kept_from"] > 0) & (recordings["kept_from"] == recordings["length"] - 1))


def _allocate(samples: int, table: NDArray[Any]) -> Pages:
    return Pages(np.zeros(samples, np.int16), np.zeros(samples // BLOCK, np.float32), table)


def _encode(
    pages: Pages, recordings: NDArray[Any], channels: Slots, offsets: Slots, max_gap: float, read: Read
) -> None:
    continued = offsets > recordings["kept_from"]
    starts, stops = offsets - continued, offsets + pages.table["size"]
    firsts = starts_of(stops - starts) + continued
    values = read(recordings, channels, starts, stops)
    jumps = np.zeros(len(values), np.bool_)
    if len(timed := np.flatnonzero(recordings["timed"])):
        is_new = np.diff(np.stack([recordings["key"], starts])[:, timed], prepend=-1).any(axis=0)
        distinct, source = timed[is_new], is_new.cumsum() - 1
        sizes = (stops - starts)[distinct]
        times, heads = read(recordings[distinct], None, starts[distinct], stops[distinct]), starts_of(sizes)
        pages.table["time"][timed] = times[heads[source] + continued[timed]]
        jumped = is_jump(np.diff(times, prepend=times[0]), recordings["step"][distinct].repeat(sizes), max_gap)
        jumped[heads] = False
        if jumped.any():
            page, place = members_of(sizes[source])
            jumps[(firsts - continued)[timed][page] + place] = jumped[heads[source][page] + place]
    if (lone := _are_lone(recordings)).any():
        sizes = stops - starts
        values[lone.repeat(sizes)] = values[sizes.cumsum()[lone] - 1].repeat(sizes[lone])
        jumps[lone.repeat(sizes)] = False
    encode_pages(values, jumps, firsts, continued, pages)
