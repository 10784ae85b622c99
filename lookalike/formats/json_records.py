"""JSON Lines and JSON: records that are whole series, records that are samples, or bare arrays."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from lookalike.formats.arrays import read_array
from lookalike.formats.listed_series import list_fields, read_records
from lookalike.formats.pieces import Json, NoSeriesError, Piece, Reading
from lookalike.formats.tables.heading import Heading, Row
from lookalike.formats.tables.reading import read_table
from lookalike.formats.tables.records import batches_of, cell_text
from lookalike.formats.tables.table import Batch, Table, Wanted
from lookalike.formats.text import blocks_of, lines_of
from lookalike.model.arrays import as_array
from lookalike.model.errors import InvalidInputError, LimitExceededError

# A document that is not in lines must be parsed whole.
MAX_DOCUMENT_BYTES = 64 << 20

Records = Callable[[], Iterator[tuple[int, Any]]]


def read_json(path: Path, reading: Reading) -> list[Piece]:
    def lines() -> Iterator[tuple[int, Any]]:
        return ((number, _parsed(text, number)) for number, text in lines_of(path, reading))

    texts = lines_of(path, reading)
    if not (line := next(texts, None)):
        raise InvalidInputError("it is empty")
    try:
        first = _parsed(line[1], 1)
    except InvalidInputError:
        return _read_document(_parsed(_whole(path, reading), 1), reading)
    return _read_records(lines, "line", reading) if next(texts, None) else _read_document(first, reading)


def _parsed(text: str, line: int) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        import json  # Python's own writes NaN for a gap, and reads it.

        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            raise InvalidInputError(f"line {line + error.lineno - 1} is not valid JSON: {error.msg}") from None


def _whole(path: Path, reading: Reading) -> str:
    data = bytearray()
    for block in blocks_of(path, reading):
        data += block.data
        if len(data) > MAX_DOCUMENT_BYTES:
            raise LimitExceededError(
                f"its first line is not valid JSON, and the limit for one document is {MAX_DOCUMENT_BYTES} bytes. "
                "Write a record on each line"
            )
    return data.decode()


def _read_document(document: Any, reading: Reading) -> list[Piece]:
    match document:
        case {"data": {"resultType": "matrix", "result": list(results)}}:
            document = list(map(_from_prometheus, results))
    if isinstance(document, dict):
        lists = [each for each in document.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
        if list_fields(document, reading) and not any(
            isinstance(each, list) and each and _is_deep_text(each) for each in document.values()
        ):
            document = [document]
        elif len(lists) == 1:
            document = lists[0]
    if not isinstance(document, list) or not document or _is_deep_text(document[:1]):
        raise NoSeriesError("it holds neither a list of numbers nor one of records")
    if isinstance(document[0], dict) or len({len(each) for each in document if isinstance(each, list)}) > 1:
        return _read_records(lambda: enumerate(document, 1), "record", reading)
    return read_array(as_array(document), reading)


def _from_prometheus(result: Json) -> Json:
    """A series of a range query, named as Prometheus names it."""
    labels = dict(result["metric"])
    name = labels.pop("__name__", "")
    inside = ",".join(f'{label}="{value}"' for label, value in sorted(labels.items()))
    return {
        "id": name if name and not labels else f"{name}{{{inside}}}",
        "metadata": labels,
        "timestamps": [time for time, _ in result["values"]],
        "values": [float(value) for _, value in result["values"]],
    }


def _is_deep_text(values: list[Any]) -> bool:
    """Lists of lists of text, or a bare list of it in a document's place."""
    return isinstance(values[0], list) and bool(values[0]) and all(isinstance(each, str) for each in values[0])


def _read_records(given: Records, unit: str, reading: Reading) -> list[Piece]:
    def records() -> Iterator[tuple[int, Json]]:
        for number, record in given():
            yield number, record if isinstance(record, dict) else {"values" if isinstance(record, list) else "": record}

    if (reading.options.layout or "rows") == "rows" and (names := list_fields(next(records())[1], reading)):
        placed = ((f"{unit} {number}", row, record) for row, (number, record) in enumerate(records()))
        return read_records(placed, names, reading)
    names = list(dict.fromkeys(chain.from_iterable(_flat(record) for _, record in records())))
    if not names:
        raise NoSeriesError("its records are empty")

    # A record of nulls is a gap, and no blank row.
    keeping_blanks = replace(reading, options=reading.options.model_copy(update={"missing": [""]}))

    def batches(wanted: Wanted) -> Iterator[Batch]:
        flat = ((number, _flat(record)) for number, record in records())
        rows = (Row(number, [cell_text(fields.get(name)) for name in names]) for number, fields in flat)
        return batches_of(rows, Heading(1, names), wanted, keeping_blanks)

    return read_table(Table(names, batches), reading)


def _flat(record: Json, prefix: str = "") -> Json:
    flat: Json = {}
    for name, value in record.items():
        flat |= _flat(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
    return flat
