"""Cutting an upsert into messages."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.model.arrays import as_array, without_pandas
from lookalike.model.documents import as_id, dump_json, quoted
from lookalike.model.errors import InvalidInputError
from lookalike.model.samples import Samples
from lookalike.model.series import LoadPart, NewSeries

PART_BYTES = 4 << 20
_PART_SERIES = 4096  # With the longest ids, 4 MB more.
_ANNOTATION_BYTES = 100


def as_ids(ids: Any) -> list[str]:
    """Any sequence of text or integers, as a list of text."""
    if isinstance(ids, str | bytes) or not hasattr(ids, "__iter__"):
        ids = [ids]
    given = ids.tolist() if hasattr(ids, "tolist") else list(ids)
    return list(given) if set(map(type, given)) <= {str} else list(map(as_id, given))


def load_parts(collection: str, values: Any, columns: dict[str, Any]) -> Iterator[LoadPart]:
    """Parts are made as they are asked for, so that a large or memory-mapped array is never copied whole.

    `columns` has the other arguments of `upsert`.
    """
    if hasattr(values, "iloc"):
        values = without_pandas(values)
    if not isinstance(values, np.ndarray | Sequence):
        values = (
            list(values) if isinstance(values, Iterable) and not hasattr(values, "__array__") else np.asarray(values)
        )
    if (isinstance(values, np.ndarray) and not values.ndim) or (len(values) and np.isscalar(values[0])):
        raise InvalidInputError("values must hold several series, as (series, length); for one, pass [values]")
    columns = {name: _column(name, given, len(values)) for name, given in columns.items() if given is not None}
    described = columns.keys() - {"ids", "metadata"}
    held: dict[str, Any] = {}
    for part in (
        _one_by_one(values, columns) if described else _by_column(values, columns.get("ids"), columns.get("metadata"))
    ):
        if held:
            yield LoadPart.parse(held | {"collection": collection})
        held = part
    yield LoadPart.parse(held | {"collection": collection, "last": True})


def in_pieces(samples: Samples) -> Iterator[dict[str, Any]]:
    """The samples' fields, a message at a time. Annotations come last, when all that they mark is there."""
    size = samples.values.nbytes + (0 if samples.timestamps is None else samples.timestamps.nbytes)
    step = max(1, PART_BYTES * len(samples.values) // size if size > PART_BYTES else len(samples.values))
    for start in range(0, max(1, len(samples.values)), step):
        yield {
            "values": samples.values[start : start + step],
            "timestamps": None if samples.timestamps is None else samples.timestamps[start : start + step],
            "annotations": samples.annotations if start + step >= len(samples.values) else [],
        }


def _column(name: str, given: Any, count: int) -> list[Any]:
    """One entry for each series, from as many or from one for all."""
    column: list[Any]
    if name == "ids":
        column = as_ids(given)
    elif isinstance(given, dict | str) or not isinstance(given, Iterable):
        column = [given] * count
    else:
        column = list(given)
        column = [column] * count if name == "channels" and all(isinstance(each, str) for each in column) else column
    if len(column) != count:
        raise InvalidInputError(f"{name} has {len(column)} entries, for {count} series")
    return column


def _one_by_one(values: Any, columns: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    waiting: list[NewSeries] = []
    size = 0
    for number, each in enumerate(values):
        fields = {
            "id" if name == "ids" else name: column[number]
            for name, column in columns.items()
            if column[number] is not None
        }
        try:
            series = NewSeries.parse(fields | {"values": each})
        except InvalidInputError as error:
            raise type(error)(f"series {quoted(str(fields['id'])) if 'id' in fields else number}: {error}") from None
        first, *rest = in_pieces(series)
        waiting.append(series.model_copy(update=first))
        size += 3 * first["values"].nbytes + _json_bytes(series.metadata) + _ANNOTATION_BYTES * len(series.annotations)
        if rest or size > PART_BYTES or len(waiting) == _PART_SERIES:
            yield {"series": waiting}
            yield from ({"continuation": piece} for piece in rest)
            waiting, size = [], 0
    if waiting:
        yield {"series": waiting}


def _by_column(values: Any, ids: list[str] | None, metadata: list[Any] | None) -> Iterator[dict[str, Any]]:
    def parts_of(block: NDArray[Any], start: int) -> Iterator[dict[str, Any]]:
        span = slice(start, start + len(block))
        rows: list[Any] | None = None if metadata is None else [{} if row is None else row for row in metadata[span]]
        if len(block) > 1 and _json_bytes(rows) > PART_BYTES:
            yield from parts_of(block[: len(block) // 2], start)
            yield from parts_of(block[len(block) // 2 :], start + len(block) // 2)
        elif block.nbytes > PART_BYTES and len(block) == 1:
            yield from _one_by_one(block, {"ids": ids[span] if ids else [None], "metadata": rows or [None]})
        else:
            yield {"batch": {"ids": ids[span] if ids else [], "values": block, "metadata": rows}}

    for start, block in _blocks(values, ids):
        yield from parts_of(block, start)


def _json_bytes(rows: Any) -> int:
    try:
        return len(dump_json(rows))
    except TypeError:
        return 0  # The request's own check names the cause.


def _blocks(values: Any, ids: list[str] | None) -> Iterator[tuple[int, NDArray[Any]]]:
    """Runs of series of one shape and dtype that fit a part, each with its first series' number."""

    def checked(given: Any, number: int) -> NDArray[Any]:
        try:
            return as_array(given)
        except ValueError as error:
            raise InvalidInputError(f"series {quoted(str(ids[number])) if ids else number}: {error}") from None

    def series_a_part(one: NDArray[Any]) -> int:
        return max(1, min(_PART_SERIES, PART_BYTES // max(1, one.nbytes)))

    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf" and len(values):
        step = series_a_part(as_array(values[0]))
        yield from ((start, as_array(values[start : start + step])) for start in range(0, len(values), step))
        return
    numbered = ((number, checked(each, number)) for number, each in enumerate(values))
    for _, run in groupby(numbered, lambda e: (e[1].shape, e[1].dtype, e[0] // series_a_part(e[1]))):
        numbers, arrays = zip(*run, strict=True)
        yield numbers[0], arrays[0][None] if len(arrays) == 1 else np.stack(arrays)
