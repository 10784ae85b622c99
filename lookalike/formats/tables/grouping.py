"""Which columns of a long table say what series a row belongs to."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.formats.tables.clock import Clock
from lookalike.formats.tables.columns import Column, as_text
from lookalike.formats.tables.names import is_id_name, is_plain_id_name, words_of
from lookalike.formats.tables.numbers import matching
from lookalike.model.errors import InvalidInputError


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
                raise InvalidInputError(
                    f"times repeat, but never with the same number in {column}. "
                    "If it names each row's series, give it to --id-column; if not, give --id-column none"
                )
    if clock and not ids and _turns(times[0], np.zeros(count, np.int64)):
        # Series that are sampled at uneven times, one after the other, never repeat a time.
        ids = [each for each in texts if each.distinct <= count / 3 and not _turns(times[0], each.codes)][:1]
    if insist and not ids:
        if len(options := texts or wholes[:1]) != 1:
            raise InvalidInputError("it is not plain which column names each row's series. Give --id-column")
        return options
    return ids


def is_set_by(column: Column, ids: Sequence[Column]) -> bool:
    """Whether it has one value for each series."""
    keys = [each.codes for each in ids]
    return _distinct([*keys, column.codes]) == (_distinct(keys) if keys else 1)


def _is_mostly_text(column: Column) -> bool:
    return column.kind == "text" and bool(matching(as_text(column.cells), ".").mean() > 0.9)


def _turns(times: NDArray[Any], series: NDArray[Any]) -> int:
    """How often time goes against its usual direction within a series."""
    order = np.argsort(series, kind="stable")
    steps = np.diff(times[order])[np.diff(series[order]) == 0]
    return int(min((steps > 0).sum(), (steps < 0).sum()))


def _rank(column: Column) -> tuple[bool, int]:
    return not is_id_name(column.name), column.number


def _distinct(codes: Sequence[NDArray[Any]]) -> int:
    together = codes[0]
    for own in codes[1:]:
        together = np.unique(together * (own.max() + 1) + own, return_inverse=True)[1]
    return len(np.unique(together))
