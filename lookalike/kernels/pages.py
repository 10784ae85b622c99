"""Recordings in memory: for each channel, pages of 14-bit codes and the means of their blocks of 8.

A page is rounded to `origin + step * code`, so a spike or a change of level costs precision on its own page
alone. The two low bits of each int16 hold what rounding would lose: whether the sample differs from the one
before, which tells flat windows exactly, and whether a gap lies between them.

A sample costs 2 bytes for its code and half a byte for its block.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.codes import NEGLIGIBLE
from lookalike.kernels.jit import helper, inline, kernel, minus
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Singles, Slots

PAGE_SAMPLES = 1000
BLOCK = 8
CHANGED, BROKEN = 1, 2

# `start` is the page's place in the codes, a multiple of BLOCK; `time` is its first timestamp, if it has any.
PAGE = np.dtype([("start", "i8"), ("size", "i8"), ("origin", "f8"), ("step", "f8"), ("time", "f8")])

# What float32 may lose in decoding, in a frame's unit.
DECODING_ERROR = 6e-7

_TOP_CODE = 8191


class Pages(NamedTuple):
    codes: NDArray[np.int16]
    means: Singles  # of each block's codes
    table: NDArray[Any]  # of PAGE; a channel's pages are consecutive


class Frame(NamedTuple):
    """Decoded values lie within ±1, and each stands for `centre + unit * (value ± error)`."""

    centre: float
    unit: float
    error: float


@kernel
def encode_pages(
    values: Floats, jumps: NDArray[np.bool_], firsts: Slots, continued: NDArray[np.bool_], pages: Pages
) -> None:
    """Fill the pages of a table whose starts and sizes are set. Page i's samples begin at `values[firsts[i]]`.

    Where a page continues its channel, the sample before it is there too. `jumps` marks gaps in time.
    """
    for number in range(pages.table.size):
        page, first = pages.table[number], firsts[number]
        samples, codes = values[first : first + page.size], pages.codes[page.start : page.start + page.size]
        low, high = np.inf, -np.inf
        for value in samples:
            low, high = value if value < low else low, value if value > high else high
        if low > high:
            low = high = 0.0
        origin = minus(high, minus(high, low) / 2)
        step = max(minus(high, origin) / _TOP_CODE, minus(origin, low) / _TOP_CODE, NEGLIGIBLE)
        page.origin, page.step = origin, step
        before, per_step = values[first - 1] if continued[number] else samples[0], 1 / step
        for i in range(samples.size):
            value = samples[i]
            code = np.int32(np.rint(minus(value, origin) * per_step)) if value == value else 0
            broken = value != value or before != before or jumps[first + i]
            codes[i], before = 4 * code + BROKEN * broken + CHANGED * (value != before), value
        for block in range(samples.size // BLOCK):
            total = 0
            for i in range(BLOCK):
                total += codes[block * BLOCK + i] >> 2
            pages.means[page.start // BLOCK + block] = total / BLOCK


@kernel
def move_pages(source: Pages, target: Pages) -> None:
    """Copy each page's data from its start in one table to its start in the other."""
    for number in range(source.table.size):
        size, old, new = source.table[number].size, source.table[number].start, target.table[number].start
        codes, means = target.codes[new : new + size], target.means[new // BLOCK : (new + size) // BLOCK]
        for i in range(codes.size):
            codes[i] = source.codes[np.uintp(old + i)]
        for i in range(means.size):
            means[i] = source.means[np.uintp(old // BLOCK + i)]


@inline
def frame_of(pages: Pages, first_page: int, start: int, stop: int, near: tuple[float, float]) -> Frame:
    """For a stretch of samples. `near` is a level and a spread to cover too; a level of NaN asks for nothing."""
    centre, unit, step = pages.table[first_page + start // PAGE_SAMPLES].origin, 0.0, 0.0
    for number in range(start // PAGE_SAMPLES, (stop - 1) // PAGE_SAMPLES + 1):
        page = pages.table[first_page + number]
        unit, step = max(unit, abs(minus(page.origin, centre)) + _TOP_CODE * page.step), max(step, page.step)
    if near[0] == near[0]:
        unit = max(unit, abs(minus(near[0], centre)) + near[1])
    return Frame(centre, unit, 0.500001 * step / unit + DECODING_ERROR)


@helper
def decode(
    pages: Pages, first_page: int, start: int, stop: int, by_block: bool, near: tuple[float, float], out: Singles
) -> Frame:
    """Decode a channel's samples, or the means of its blocks, from `start` to `stop` in those terms."""
    size = BLOCK if by_block else 1
    frame, per_page = frame_of(pages, first_page, start * size, stop * size, near), PAGE_SAMPLES // size
    centre, unit, error = frame
    for number in range(start // per_page, (stop - 1) // per_page + 1):
        page, begin = pages.table[first_page + number], max(start, number * per_page)
        shift, scale = np.float32(minus(page.origin, centre) / unit), np.float32(page.step / unit)
        target, skip = out[begin - start : min(stop, (number + 1) * per_page) - start], begin - number * per_page
        if by_block:
            means = pages.means[page.start // BLOCK + skip :]
            for i in range(target.size):
                target[i] = shift + scale * means[i]
        else:
            codes = pages.codes[page.start + skip :]
            for i in range(target.size):
                target[i] = shift + scale * np.float32(np.int32(codes[i] >> 2))
    return Frame(centre, unit, error)


@helper
def count_flags(pages: Pages, first_page: int, start: int, stop: int, counts: Slots) -> None:
    """Running counts of CHANGED, and of BROKEN in the upper 32 bits. `counts[i]` includes sample `start + i`."""
    total = 0
    for number in range(start // PAGE_SAMPLES, (stop - 1) // PAGE_SAMPLES + 1):
        begin = max(start, number * PAGE_SAMPLES)
        codes = pages.codes[pages.table[first_page + number].start + begin - number * PAGE_SAMPLES :]
        target = counts[begin - start : min(stop, (number + 1) * PAGE_SAMPLES) - start]
        for i in range(target.size):
            total += (codes[i] & CHANGED) + (np.int64(codes[i] & BROKEN) << 31)
            target[i] = total


@kernel
def decode_rows(pages: Pages, first_pages: Slots, starts: Slots, stops: Slots, rows: Singles) -> None:
    """Decode stretches of samples, one to a row, each in the frame that `decode` gives it unasked."""
    for row in range(rows.shape[0]):
        decode(pages, first_pages[row], starts[row], stops[row], False, (np.nan, 0.0), rows[row])
