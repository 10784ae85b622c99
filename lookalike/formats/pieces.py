"""What every reader is given, and what it gives: recordings, and batches of series of one shape."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.formats.spool import Kept, Spool
from lookalike.model.errors import InvalidInputError
from lookalike.model.ingesting import FileSummary, ReadOptions

Json = dict[str, Any]

BLOCK_BYTES = 4 << 20
# Storage keeps samples by the thousand, so whole thousands are the quickest to send.
_BLOCK_MULTIPLE = 1000
_NAMES_SHOWN = 5
# Export puts a quote before such text, so that a spreadsheet will not run it.
FORMULA_START = r"'* *[=+\-@\t\r]"


class NoSeriesError(InvalidInputError):
    """Nothing is wrong with the file, but it is something else."""


class Block(NamedTuple):
    values: Kept  # (samples, channels)
    times: Kept | None = None

    def cut(self, start: int, stop: int) -> "Block":
        return Block(self.values[start:stop], None if self.times is None else self.times[start:stop])


Loaded = tuple[NDArray[Any], NDArray[np.float64] | None]


@dataclass(slots=True)
class Track:
    """One series of any length."""

    id: str
    blocks: list[Block]
    channels: list[str] = field(default_factory=list)
    metadata: Json = field(default_factory=dict)
    rate: float | None = None
    start: float | None = None
    annotations: list[Json] = field(default_factory=list)

    @property
    def length(self) -> int:
        return sum(len(block.values) for block in self.blocks)

    @property
    def shape(self) -> tuple[int, int]:
        return self.length, self.blocks[0].values.shape[1]

    @property
    def timed(self) -> bool:
        return self.blocks[0].times is not None

    def time_at(self, end: int) -> float | None:
        """Of the first sample (0) or the last (-1)."""
        if (times := self.blocks[end].times) is not None:
            return float(np.asarray(times[end:][:1])[0])
        return (self.start or 0) - end * (self.length - 1) / self.rate if self.rate else None

    def read(self) -> Iterator[Loaded]:
        """Values and times, a few megabytes at once."""
        sample_bytes = self.shape[1] * self.blocks[0].values.dtype.itemsize + 8 * self.timed
        size = max(1, BLOCK_BYTES // sample_bytes // _BLOCK_MULTIPLE) * _BLOCK_MULTIPLE
        waiting: list[Block] = []
        room = size
        for block in self.blocks:
            while len(block.values) >= room:
                yield joined([*waiting, block.cut(0, room)])
                block, waiting, room = block.cut(room, len(block.values)), [], size
            if len(block.values):
                waiting.append(block)
                room -= len(block.values)
        if waiting:
            yield joined(waiting)

    def tracks(self) -> Iterator["Track"]:
        yield self


@dataclass(slots=True)
class Rows:
    """Series of one shape, which share a time axis if they have one."""

    values: Kept  # (series, length, channels)
    _names: Kept
    channels: list[str] = field(default_factory=list)
    times: NDArray[np.float64] | None = None
    rate: float | None = None
    start: float | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape[1], self.values.shape[2]

    def names(self) -> tuple[list[str], list[Json] | None]:
        """Ids and metadata."""
        ids, metadata = pickle.loads(np.asarray(self._names).data)
        return ids, metadata

    def tracks(self) -> Iterator[Track]:
        ids, metadata = self.names()
        for number, values in enumerate(np.asarray(self.values)):
            own = metadata[number] if metadata else {}
            yield Track(ids[number], [Block(values, self.times)], self.channels, own, self.rate, self.start)


Piece = Track | Rows


@dataclass
class Reading:
    """One file, while it is read."""

    name: str  # what ids are made from
    options: ReadOptions
    spool: Spool
    summary: FileSummary
    length: int | None = None  # of the series that the collection holds, which can settle a layout
    limit: int | None = None  # the most bytes that the file may unpack to
    bare_layout: str | None = None  # of a matrix with no names, where the caller has a convention
    progress: Callable[[float], None] = lambda share: None
    settings: Json = field(default_factory=dict)  # of the collection that the file was exported from

    def note(self, text: str) -> None:
        if text not in self.summary.notes:
            self.summary.notes.append(text)

    def leave_out(self, text: str) -> None:
        if text not in self.summary.left_out:
            self.summary.left_out.append(text)

    def block(self, values: NDArray[Any], times: NDArray[Any] | None = None) -> Block:
        return Block(self.spool.keep(values), None if times is None else self.spool.keep(times))

    def rows(self, ids: list[str], values: NDArray[Any], metadata: list[Json] | None = None, **axes: Any) -> Rows:
        names = np.frombuffer(pickle.dumps((ids, metadata if metadata and any(metadata) else None)), np.uint8)
        shaped = values if values.ndim == 3 else values[:, :, None]
        return Rows(self.spool.keep(shaped), self.spool.keep(names), **axes)

    def row_ids(self, first: int, count: int) -> list[str]:
        return [f"{self.name}:{row}" for row in range(first, first + count)]

    def own_ids(self, ids: list[str]) -> list[str]:
        """Those that the file gives, behind its name if the user has chosen that."""
        return [f"{self.name}/{each}" for each in ids] if self.options.id or self.options.path_ids else ids

    def gathered(self, tracks: Iterable[Track]) -> Iterator[Piece]:
        """Series that are in memory, put away. Those with nothing but values and metadata go in batches."""
        waiting: dict[Any, list[Track]] = {}
        size = 0
        for track in tracks:
            if track.timed or track.rate or track.annotations or len(track.blocks) > 1:
                track.blocks = [self.block(*joined([block])) for block in track.blocks]
                yield track
                continue
            values = np.asarray(track.blocks[0].values)
            waiting.setdefault((values.shape, values.dtype, *track.channels), []).append(track)
            if (size := size + values.nbytes + 1000) > BLOCK_BYTES:
                yield from map(self._stacked, waiting.values())
                waiting, size = {}, 0
        yield from map(self._stacked, waiting.values())

    def _stacked(self, tracks: list[Track]) -> Rows:
        values = np.stack([np.asarray(each.blocks[0].values) for each in tracks])
        ids, metadata = [each.id for each in tracks], [each.metadata for each in tracks]
        return self.rows(ids, values, metadata, channels=tracks[0].channels)


def joined(blocks: Sequence[Block]) -> Loaded:
    def join(arrays: list[Any]) -> NDArray[Any]:
        return np.concatenate(arrays) if len(arrays) > 1 else np.asarray(arrays[0])

    times = None if blocks[0].times is None else join([block.times for block in blocks])
    return join([block.values for block in blocks]), times


def distinct_names(names: Iterable[str]) -> list[str]:
    """A second "a" becomes "a (2)"."""
    taken: dict[str, int] = {}
    for name in names:
        own = name
        while own in taken:
            taken[name] += 1
            own = f"{name} ({taken[name]})"
        taken[own] = 1
    return list(taken)


def listed(names: Iterable[object], most: int = _NAMES_SHOWN) -> str:
    every = list(map(str, names))
    return ", ".join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def counted(count: int, thing: str) -> str:
    noun, of, rest = thing.partition(" of ")
    return f"{count:,} {noun}{'s' * (count != 1)}{of}{rest}"
