"""A collection's index as of one version. Views are immutable, so a query needs no lock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lookalike.index.packing import pack
from lookalike.index.segment import Part, Roster, join, unpack_mask
from lookalike.index.space import Recipe, Space
from lookalike.kernels.tree import Slots

# A segment is merged into smaller ones when it is at most this many times their size.
_MERGE_RATIO = 4
_LEAST_LIVE_SHARE = 0.75


@dataclass(frozen=True)
class Sizes:
    """In series."""

    tail: int  # fewer than this are quicker to scan than to pack
    largest_segment: int  # bounds the memory that a merge takes

    @classmethod
    def for_space(cls, space: Space) -> Self:
        return cls(
            tail=max(64, min(1024, (1 << 21) // space.size)),
            largest_segment=(1 << 30) // max(space.size, 256),
        )


@dataclass(frozen=True)
class View:
    version: int
    token: int
    sealed: tuple[Part, ...] = ()  # largest first: it gives the radius that prunes the others
    tail: Part | None = None  # takes in small writes; merges leave it alone

    @classmethod
    def of_all(cls, views: Sequence[Self]) -> Self:
        """Views of one version, with no series in common, to be searched as one."""
        return cls(views[0].version, views[0].token, _largest_first([part for view in views for part in view.parts]))

    @property
    def parts(self) -> tuple[Part, ...]:
        return (*self.sealed, self.tail) if self.tail else self.sealed

    @property
    def rosters(self) -> list[Roster]:
        return [part.segment for part in self.parts]

    @property
    def live(self) -> int:
        return sum([part.live for part in self.parts])

    def advanced(self, version: int, token: int, born: Sequence[Part], died: Slots, sizes: Sizes) -> Self:
        sealed, tail = [*self.sealed, *(part for part in born if part.live >= sizes.tail)], self.tail
        if small := [part for part in born if part.live < sizes.tail]:
            *full, tail = map(join, _runs([tail, *small] if tail else small, sizes.largest_segment))
            sealed += full
            # The remainder of a load is packed with the rest of it.
            if tail.live >= sizes.tail or len(small) < len(born):
                sealed, tail = [*sealed, tail], None
        tail = tail.without(died) if tail else None
        return type(self)(
            version,
            token,
            _largest_first([part.without(died) for part in sealed]),
            tail if tail and tail.live else None,
        )

    def due_for_merge(self, sizes: Sizes, recipe: Recipe) -> list[Part]:
        """Parts that lack this recipe's tree or are much thinned by deletes, with the parts of their size or less."""
        due = [
            part
            for part in reversed(self.sealed)
            if part.segment.recipe != recipe or part.live < _LEAST_LIVE_SHARE * len(part.segment)
        ]
        chosen = next(_runs(due, sizes.largest_segment), [])
        taken, total = {part.segment for part in chosen}, sum(part.live for part in chosen)
        for part in reversed(self.sealed):
            fits = part.live <= _MERGE_RATIO * total and total + part.live <= sizes.largest_segment
            if fits and part.segment not in taken:
                chosen.append(part)
                total += part.live
        return chosen

    def after_merge(self, inputs: Sequence[Part], merged: Part) -> Self:
        """Put `merged` in the place of `inputs`, less the series that have died since it was begun."""
        alive_now = {part.segment: part.alive for part in self.sealed}
        died = [
            segment.keys[unpack_mask(alive & ~alive_now.pop(segment, np.uint64(0)), len(segment))]
            for segment, alive, _ in inputs
        ]
        others = [part for part in self.sealed if part.segment in alive_now]
        return replace(self, sealed=_largest_first([*others, merged.without(np.concatenate(died))]))


def merge(space: Space, parts: Sequence[Part]) -> Part:
    return Part.whole(pack(space, join(parts).segment))


def _largest_first(parts: Sequence[Part]) -> tuple[Part, ...]:
    return tuple(sorted((part for part in parts if part.live), key=lambda part: -part.live))


def _runs(parts: Sequence[Part], most_series: int) -> Iterator[list[Part]]:
    run: list[Part] = []
    total = 0
    for part in parts:
        if run and total + part.live > most_series:
            yield run
            run, total = [], 0
        run.append(part)
        total += part.live
    if run:
        yield run
