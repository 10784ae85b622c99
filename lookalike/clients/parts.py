"""Cutting an upsert into messages."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.model.arrays import as_array
from lookalike.model.documents import dump_json, quoted
from lookalike.model.errors import InvalidInputError
from lookalike.model.series import LoadPart

PART_BYTES = 4 << 20
_PART_SERIES = 4096  # With the longest ids, 4 MB more.


def as_ids(ids: Any) -> list[str]:
    """Any sequence of text or integers, as a list of text."""
    if isinstance(ids, str | bytes) or not hasattr(ids, "__iter__"):
        ids = [ids]
    given = ids.tolist() if hasattr(ids, "tolist") else list(ids)
    if set(map(type, given)) <= {str}:
        return list(given)
    return [str(each) if isinstance(each, int | np.integer) else each for each in given]


def load_parts(collection: str, values: Any, ids: Any, metadata: Any) -> Iterator[LoadPart]:
    """Parts are made as they are asked for, so that a large or memory-mapped array is never copied whole."""
    if not isinstance(values, np.ndarray | Sequence):
        values = np.asarray(values) if hasattr(values, "__array__") else list(values)
    if (isinstance(values, np.ndarray) and not values.ndim) or (len(values) and np.isscalar(values[0])):
        raise InvalidInputError("values must hold several series, as (series, length); for one, pass [values]")
    ids = None if ids is None else as_ids(ids)
    if metadata is not None:
        metadata = [metadata] * len(values) if isinstance(metadata, dict) else list(metadata)
    for name, column in (("ids", ids), ("metadata", metadata)):
        if column is not None and len(column) != len(values):
            raise InvalidInputError(f"{name} has {len(column)} entries, for {len(values)} series")

    def parts_of(block: NDArray[Any], start: int) -> Iterator[dict[str, Any]]:
        span = slice(start, start + len(block))
        rows: list[Any] | None = None if metadata is None else [{} if row is None else row for row in metadata[span]]
        if len(block) > 1 and _json_bytes(rows) > PART_BYTES:
            yield from parts_of(block[: len(block) // 2], start)
            yield from parts_of(block[len(block) // 2 :], start + len(block) // 2)
            return
        # Only a recording can be this long. It goes in pieces.
        samples = max(1, PART_BYTES * block.shape[1] // block.nbytes if block.nbytes > PART_BYTES else block.shape[1])
        yield {"batch": {"ids": ids[span] if ids else [], "values": block[:, :samples], "metadata": rows}}
        for offset in range(samples, block.shape[1], samples):
            yield {"continuation": block[0, offset : offset + samples]}

    held: dict[str, Any] = {}
    for start, block in _blocks(values, ids):
        for part in parts_of(block, start):
            if held:
                yield LoadPart.parse(held | {"collection": collection})
            held = part
    yield LoadPart.parse(held | {"collection": collection, "last": True})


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
