"""Which paths pass through a box in a period: the R*-trees name stretches, and raw values settle them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.index.paths.atlas import Atlas, read_points
from lookalike.index.recordings.shelf import Read, Shelf
from lookalike.index.sifters.paths import CoveredPaths
from lookalike.kernels.ragged import members_of
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots
from lookalike.model.gaps import is_jump


class Region(NamedTuple):
    low: Floats  # for each channel, and then for time
    high: Floats
    samples_only: bool
    max_gap: float


class Passes(NamedTuple):
    slots: Slots
    offsets: Slots  # the last sample at or before the first entry
    entered: Floats
    left: Floats


def find_passes(
    shelf: Shelf, atlas: Atlas, admitted: NDArray[np.bool_], region: Region, read: Read
) -> tuple[Passes, int, int]:
    """One for each path; and how many boxes and samples were read."""
    found = [Passes(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0), np.zeros(0))]
    boxes_read = samples_read = 0
    for _, paths, sheet_slots in atlas.sheets:
        boxes = _worth_reading(paths, np.sort(paths.tree.meeting(region.low[None], region.high[None])), region)
        slots = sheet_slots[paths.owners(boxes)]
        wanted = (slots >= 0) & admitted[slots]
        if not wanted.any():
            continue
        slots, (starts, stops) = slots[wanted], (paths.covers.spans[boxes[wanted]] + [0, 1]).T
        boxes_read, samples_read = boxes_read + len(slots), samples_read + int((stops - starts).sum())
        recordings = shelf.recordings[slots]
        for some, points in read_points(recordings, starts, stops, read):
            stretch, place = members_of((stops - starts)[some])
            hit, entered, left = _contacts(points, place > 0, recordings[some]["step"][stretch], region)
            found.append(
                _each_path(Passes(slots[some][stretch[hit]], (starts[some][stretch] + place)[hit], entered, left))
            )
    return _each_path(Passes(*map(np.concatenate, zip(*found, strict=True)))), boxes_read, samples_read


def _worth_reading(paths: CoveredPaths, boxes: Slots, region: Region) -> Slots:
    """Between two of a path's boxes that lie wholly in the region, none holds its first entry or its last exit."""
    within = ((paths.covers.lows[boxes] >= region.low) & (paths.covers.highs[boxes] <= region.high)).all(axis=1)
    counts, owners = np.append(0, within.cumsum()), paths.owners(boxes)
    none_before = counts[:-1] == counts[np.searchsorted(owners, owners)]
    none_after = counts[1:] == counts[np.searchsorted(owners, owners, "right")]
    return np.asarray(boxes[none_before | none_after])


def _contacts(
    points: Floats, continued: NDArray[np.bool_], usual_steps: Floats, region: Region
) -> tuple[Slots, Floats, Floats]:
    """The samples in the region and those whose line to the next meets it, with the times of entry and exit."""
    low, high, times = region.low, region.high, points[:, -1]
    inside = np.flatnonzero(((points >= low) & (points <= high)).all(axis=1))
    # NaN fails every comparison, so no line leads to a gap or from one.
    near = ((np.maximum(points[:-1], points[1:]) >= low) & (np.minimum(points[:-1], points[1:]) <= high)).all(axis=1)
    jumps = is_jump(np.diff(times), usual_steps[1:], region.max_gap)
    lines = np.flatnonzero(near & continued[1:] & ~jumps & (not region.samples_only))
    enters, leaves = _clip(points[lines], points[lines + 1] - points[lines], low, high)
    lines, shares = lines[enters <= leaves], np.stack([enters, leaves])[:, enters <= leaves]
    crossed = np.clip(times[lines] + shares * (times[lines + 1] - times[lines]), low[-1], high[-1])
    entered, left = (np.append(times[inside], each) for each in crossed)
    return np.append(inside, lines + (shares[0] == 1)), entered, left


def _clip(origins: Floats, moves: Floats, low: Floats, high: Floats) -> tuple[NDArray[Any], NDArray[Any]]:
    """The share of each move at which it enters the box, and leaves (Liang and Barsky, 1984).

    On an axis that it does not move along, it must be within the box already.
    """
    with np.errstate(all="ignore"):
        shares = np.sort([(low - origins) / moves, (high - origins) / moves], axis=0)
    return shares[0].max(axis=1, initial=0, where=moves != 0), shares[1].min(axis=1, initial=1, where=moves != 0)


def _each_path(contacts: Passes) -> Passes:
    order = contacts.slots.argsort()
    firsts = np.flatnonzero(np.diff(contacts.slots[order], prepend=-1))
    picks = (np.minimum, np.minimum, np.minimum, np.maximum)
    return Passes._make(pick.reduceat(column[order], firsts) for pick, column in zip(picks, contacts, strict=True))
