"""Which columns of a long table say what series a row belongs to."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.formats.pieces import listed
from lookalike.formats.tables.clock import Clock
from lookalike.formats.tables.columns import Column, as_text
from lookalike.formats.tables.names import is_counter_name, is_id_name, is_plain_id_name, is_state_name, words_of
from lookalike.formats.tables.numbers import matching
from lookalike.model.errors import InvalidInputError

_COLUMNS_COMPARED = 12
_NO_NAME = r"(?i)^(true|false|yes|no|on|off|[ap]m|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)$"


def find_ids(columns: Sequence[Column], clock: Clock | None, spare: int, insist: bool) -> list[Column]:
    """Those that are named as ids, and those without which times would repeat.

    `spare` is how many columns of values there are besides these.
    """
    count = len(columns[0].cells) if columns else 0
    spare += sum(column.kind == "number" for column in columns)
    times = [np.unique(clock.sample(), return_inverse=True)[1]] if clock else []

    def repeats(ids: Sequence[Column]) -> int:
        return count - _distinct([*times, *(column.codes for column in ids)]) if clock else 0

    texts = [column for column in columns if column.kind == "text" and matching(as_text(column.cells), ".").all()]
    wholes = [column for column in columns if column.is_whole and spare > 1]
    ids: list[Column] = []
    for column in sorted(columns, key=lambda column: not is_plain_id_name(column.name)):
        is_sure = is_id_name(column.name) and (
            _is_mostly_text(column) or (column in wholes and (is_plain_id_name(column.name) or column.is_code))
        )
        is_sure |= not column.name and not column.number and column in texts and column.distinct > 1
        # A key of the rows also tells times apart. But the sample may be just the first time of very many series.
        is_shared = column.distinct < count or repeats([]) == count - 1
        if is_sure and is_shared and not ids:
            ids.append(column)
    if (before := repeats(ids)) > (count / 50 if count else 0):
        named = [each for each in wholes if is_id_name(each.name) or each.is_code or words_of(each.name) == "unit"]
        candidates = [each for each in sorted([*texts, *named], key=_rank) if not is_set_by(each, ids)]
        candidates = [each for each in candidates if each.distinct <= 0.8 * count]
        if candidates and (fewest := repeats([*ids, *candidates])) <= before / 2:
            for column in reversed(candidates.copy()):
                if repeats([*ids, *(each for each in candidates if each is not column)]) == fewest:
                    candidates.remove(column)
            return sorted([*ids, *candidates], key=lambda column: column.number)
        for column in wholes if before > count / 4 else ():
            if not repeats([*ids, column]) and column.distinct <= np.bincount(times[0]).max() * 1.25:
                raise _unclear("times repeat, but never with the same number in", column, ids)
    if insist and not ids and len(options := texts or wholes[:1]) == 1:
        return options
    # Series that are sampled at uneven times never repeat one.
    seconds = clock.sample() if clock else None
    for column in sorted([*texts, *wholes], key=_rank)[:_COLUMNS_COMPARED]:
        if column.distinct <= count / 3 and not is_set_by(column, ids) and _parts_series(column, ids, columns, seconds):
            ids = sorted([*ids, column], key=lambda column: column.number)
    if insist and not ids:
        raise InvalidInputError("it is not plain which column names each row's series. Give --id-column")
    return ids


def _parts_series(column: Column, ids: Sequence[Column], columns: Sequence[Column], times: NDArray[Any] | None) -> bool:
    """Whether it tells series apart that follow each other, or that take turns. It may be unclear."""
    is_text = column.kind == "text" or column.is_code
    counters = [each for each in columns if each.name and is_counter_name(each.name) and each.is_whole]
    if column in counters or (times is None and not is_text):
        return False
    if column.kind == "text" and matching(as_text(column.cells), _NO_NAME).all():
        return False
    rows = np.arange(len(column.cells))
    times = times if times is not None else counters[0].sample if counters else rows
    series, finer = (_together([rows * 0, *(each.codes for each in keys)]) for keys in (ids, [*ids, column]))
    if _turns(times, series) and not _turns(times, finer):
        if is_text or is_id_name(column.name):
            return True
        if _turns(column.codes, series) == 0:
            raise _unclear("time starts again with each new number in", column, ids)
    if 4 * np.count_nonzero(_steps(column.codes, series)) < len(rows) or len(rows) < 4 * (finer.max() + 1):
        return False  # It stays for long, as a label does.
    steps = np.abs(_steps(times, series))
    is_even = np.mean(np.abs(steps - np.median(steps)) <= np.median(steps) / 8) > 0.7
    # A logger that polls its sensors in a ring has even times too.
    is_even &= not (is_text and (column.codes[column.distinct :] == column.codes[: -column.distinct]).all())
    if is_text and is_id_name(column.name) and not is_even and not is_state_name(column.name):
        return True
    values = [each.sample for each in columns if each.kind == "number" and each not in (column, *ids, *counters)]
    is_zigzag = any(0 < _roughness(each, finer) < _roughness(each, series) / 4 for each in values[:_COLUMNS_COMPARED])
    is_suspect = not is_state_name(column.name) if is_text else is_id_name(column.name)
    if (is_zigzag and (is_text or not is_even) and not is_state_name(column.name)) or (is_suspect and not is_even):
        raise _unclear("its rows take turns, as those of several series would, in", column, ids)
    return False


def _unclear(sign: str, column: Column, ids: Sequence[Column]) -> InvalidInputError:
    choices = f" beside {listed(ids)}; if not, give only {listed(ids)}" if ids else "; if not, give --id-column none"
    return InvalidInputError(f"{sign} {column}. If it names each row's series, give it to --id-column{choices}")


def is_set_by(column: Column, ids: Sequence[Column]) -> bool:
    """Whether it has one value for each series."""
    keys = [each.codes for each in ids]
    return _distinct([*keys, column.codes]) == (_distinct(keys) if keys else 1)


def _is_mostly_text(column: Column) -> bool:
    return column.kind == "text" and bool(matching(as_text(column.cells), ".").mean() > 0.9)


def _steps(values: NDArray[Any], series: NDArray[Any]) -> NDArray[Any]:
    """From each row to the next of its series."""
    order = np.argsort(series, kind="stable")
    return np.asarray(np.diff(values[order])[np.diff(series[order]) == 0])


def _turns(times: NDArray[Any], series: NDArray[Any]) -> int:
    """How often time goes against its usual direction within a series."""
    steps = _steps(times, series)
    return int(min((steps > 0).sum(), (steps < 0).sum()))


def _roughness(values: NDArray[Any], series: NDArray[Any]) -> float:
    known = np.isfinite(values)
    return float(np.abs(_steps(values[known], series[known])).sum())


def _rank(column: Column) -> tuple[bool, int]:
    return not is_id_name(column.name), column.number


def _together(codes: Sequence[NDArray[Any]]) -> NDArray[Any]:
    together = codes[0]
    for own in codes[1:]:
        together = np.unique(together * (own.max() + 1) + own, return_inverse=True)[1]
    return together


def _distinct(codes: Sequence[NDArray[Any]]) -> int:
    return len(np.unique(_together(codes)))
