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
from lookalike.kernels.ragged import ceiling, join_records, members_of, starts_of
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots
from lookalike.model.gaps import is_jump

# `recording` outlasts changes of `key`. `layout` numbers the channels' names. With `timed`, there is a timestamp
# for each sample, `step` is the usual one, and `rate` an estimate. NaN stands for what is not known.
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
        return ceiling(self.recordings["length"], PAGE_SAMPLES)

    @cached_property
    def _first_pages(self) -> Slots:
        return starts_of(self.pages_a_channel * self.recordings["channels"])

    def first_page(self, slots: Any, channels: Any) -> Slots:
        return np.asarray(self._first_pages[slots] + channels * self.pages_a_channel[slots])

    @property
    def nbytes(self) -> int:
        return int(self.used * (2 + 4 / BLOCK)) + self.pages.table.nbytes + self.recordings.nbytes

    def advanced(self, version: int, token: int, arrivals: Arrivals, died: Slots) -> Self:
        """Only the latest shelf may be advanced. A recording that is born under a new key keeps its full pages."""
        born, layouts, max_gap, read = arrivals
        surviving = ~np.isin(self.recordings["key"], died)
        kept_pages = surviving.repeat(self.pages_a_channel * self.recordings["channels"])

        owner, place = members_of(ceiling(born["length"], PAGE_SAMPLES) * born["channels"])
        channel, number = np.divmod(place, ceiling(born["length"], PAGE_SAMPLES)[owner])
        table = np.zeros(len(owner), PAGE)
        table["size"] = np.minimum(PAGE_SAMPLES, born["length"][owner] - number * PAGE_SAMPLES)
        fresh = np.ones(len(table), np.bool_)
        if len(self.recordings):
            order = self.recordings["recording"].argsort()
            slots = order[np.searchsorted(self.recordings["recording"], born["recording"], sorter=order) % len(order)]
            held = np.where(
                self.recordings["recording"][slots] == born["recording"], self.recordings["length"][slots], 0
            )
            fresh = number * PAGE_SAMPLES + table["size"] > held[owner]
            table[~fresh] = self.pages.table[(self.first_page(slots[owner], channel) + number)[~fresh]]

        whole = join_records([self.pages.table.compress(kept_pages), table], PAGE)
        places = len(whole) - len(table) + np.flatnonzero(fresh)
        pages, used = self._with_room(whole, places)
        for start in range(0, len(places), _PAGES_A_READ):
            some = places[start : start + _PAGES_A_READ]
            own = some - (len(whole) - len(table))
            part = pages._replace(table=pages.table[some])
            _encode(part, born[owner[own]], channel[own], number[own] * PAGE_SAMPLES, max_gap, read)
            pages.table[some] = part.table
        return type(self)(version, token, np.concatenate([self.recordings[surviving], born]), layouts, pages, used)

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


def _allocate(samples: int, table: NDArray[Any]) -> Pages:
    return Pages(np.zeros(samples, np.int16), np.zeros(samples // BLOCK, np.float32), table)


def _encode(
    pages: Pages, recordings: NDArray[Any], channels: Slots, offsets: Slots, max_gap: float, read: Read
) -> None:
    continued = offsets > 0
    starts, stops = offsets - continued, offsets + pages.table["size"]
    firsts = starts_of(stops - starts) + continued
    values = read(recordings, channels, starts, stops)
    jumps = np.zeros(len(values), np.bool_)
    if (timed := recordings["timed"]).any():
        sizes = (stops - starts)[timed]
        times = read(recordings[timed], None, starts[timed], stops[timed])
        pages.table["time"][timed] = times[starts_of(sizes) + continued[timed]]
        jumped = is_jump(np.diff(times, prepend=times[0]), recordings["step"][timed].repeat(sizes), max_gap)
        jumped[starts_of(sizes)] = False
        jumps[timed.repeat(stops - starts)] = jumped
    encode_pages(values, jumps, firsts, continued, pages)
