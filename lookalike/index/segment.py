"""Segments: immutable sets of series, as codes, with or without a tree over them.

A series is known by its *key*, which storage never reuses for other values or metadata. Whatever is learned
about a segment's series therefore stays true, and only the mask of live slots ever changes.
"""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lookalike.index.representations.base import Coordinates
from lookalike.index.space import Recipe, Space
from lookalike.kernels.codes import Codes, encode_rows
from lookalike.kernels.lanes import LANES
from lookalike.kernels.tree import Axes, Slots, Tree

if TYPE_CHECKING:
    from lookalike.index.sifters.base import Sifter

Mask = NDArray[np.uint64]

# About what fits the processor's own cache as float64.
BLOCK_VALUES = 1 << 17


def pack_mask(chosen: NDArray[np.bool_]) -> Mask:
    """A bit for each slot, 64 to a word, so that one word covers one leaf."""
    mask = np.zeros(-(-len(chosen) // LANES) * 8, np.uint8)
    mask[: -(-len(chosen) // 8)] = np.packbits(chosen, bitorder="little")
    return mask.view(np.uint64)


def unpack_mask(mask: Mask, slots: int) -> NDArray[np.bool_]:
    return np.unpackbits(mask.view(np.uint8), count=slots, bitorder="little").view(np.bool_)


def mask_of_slots(slots: Slots, count: int) -> Mask:
    chosen = np.zeros(count, np.bool_)
    chosen[slots] = True
    return pack_mask(chosen)


def count_bits(mask: Mask) -> int:
    return int(np.bitwise_count(mask).sum())


class Packing(NamedTuple):
    representation: Coordinates
    axes: Axes
    tree: Tree

    @property
    def tree_name(self) -> str:
        return "packed"

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.tree)


class Packings(NamedTuple):
    """Two trees over one order of series."""

    points: "Packing | Sifter"  # in the collection's representation, which gives the order
    envelopes: Packing  # in segment means, the one representation that an envelope keeps its meaning in


@dataclass(frozen=True, eq=False)
class Roster:
    """Keys, each in a slot."""

    keys: Slots
    by_key: Slots  # the slots, in the order of their keys

    def __len__(self) -> int:
        return len(self.keys)

    def slots_of(self, keys: Slots) -> tuple[Slots, Slots]:
        """The slots of the keys that are here, and the positions of those keys."""
        within = np.flatnonzero((keys >= self.keys[self.by_key[0]]) & (keys <= self.keys[self.by_key[-1]]))
        slots = self.by_key[np.searchsorted(self.keys, keys[within], sorter=self.by_key)]
        here = self.keys[slots] == keys[within]
        return slots[here], within[here]

    def mask_of(self, keys: Slots) -> Mask:
        return mask_of_slots(self.slots_of(keys)[0], len(self))


@dataclass(frozen=True, eq=False)
class Segment(Roster):
    codes: Codes
    packings: Packings | None = None
    recipe: Recipe | None = None  # what the packings were built to
    name: str = field(default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def of(cls, keys: Slots, codes: Codes, packings: Packings | None = None, recipe: Recipe | None = None) -> Self:
        return cls(keys, np.argsort(keys), codes, packings, recipe)

    @property
    def nbytes(self) -> int:
        pieces = (self.keys, self.by_key, self.codes.values, self.codes.scales, *(self.packings or ()))
        return sum(piece.nbytes for piece in pieces)


class Part(NamedTuple):
    """A segment as one version of its collection sees it."""

    segment: Segment
    alive: Mask
    live: int

    @classmethod
    def whole(cls, segment: Segment) -> Self:
        return cls(segment, pack_mask(np.ones(len(segment), np.bool_)), len(segment))

    def without(self, keys: Slots) -> Self:
        if not len(keys):
            return self
        alive = self.alive & ~self.segment.mask_of(keys)
        return self._replace(alive=alive, live=count_bits(alive))


def encode(space: Space, keys: Slots, values: NDArray[Any]) -> Part:
    """New series, ready to be scanned."""
    step = max(1, BLOCK_VALUES // space.size)
    blocks = [encode_rows(space.prepare(values[start : start + step])) for start in range(0, len(keys), step)]
    return Part.whole(Segment.of(keys, _join_codes(blocks)))


def join(parts: Sequence[Part]) -> Part:
    """The live series of several parts, as one segment to be scanned."""
    if len(parts) == 1 and parts[0].live == len(parts[0].segment):
        return parts[0]
    keys, codes = [], []
    for segment, alive, live in parts:
        slots = slice(None) if live == len(segment) else unpack_mask(alive, len(segment))
        keys.append(segment.keys[slots])
        codes.append(take_codes(segment.codes, slots))
    return Part.whole(Segment.of(np.concatenate(keys), _join_codes(codes)))


def take_codes(codes: Codes, slots: slice | NDArray[Any]) -> Codes:
    return Codes(codes.values[slots], codes.scales[slots], codes.length)


def _join_codes(blocks: Sequence[Codes]) -> Codes:
    values, scales, lengths = zip(*blocks, strict=True)
    return Codes(np.concatenate(values), np.concatenate(scales), lengths[0])
