"""Columns of labels. They travel as numbers beside the values until the rows are in order, then become annotations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.formats.pieces import Json, Reading, Track
from lookalike.formats.tables.columns import Column, as_text
from lookalike.formats.tables.numbers import NULLS
from lookalike.formats.tables.table import Batch

_OFF, _ON = {"0", "false", "no"}, {"1", "true", "yes"}


class Labels:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns = columns
        self._codes: list[dict[str, int]] = [{"": 0} for _ in columns]

    def beside(self, values: NDArray[Any], batch: Batch) -> NDArray[Any]:
        coded = []
        for column, codes in zip(self._columns, self._codes, strict=True):
            encoded = as_text(batch.cells.column(column.number)).dictionary_encode()
            texts = (re.sub(r"^(-?\d+)[.,]0+$|^([-.\d]+)e0$", r"\1\2", text) for text in encoded.dictionary.to_pylist())
            own = [codes.setdefault("" if text in NULLS else text, len(codes)) for text in texts]
            coded.append(np.array(own, values.dtype)[encoded.indices.to_numpy()])
        return np.column_stack([values, *coded]) if coded else values

    def annotated(self, track: Track, reading: Reading) -> Track:
        if not self._columns:
            return track
        width, offset, blocks = track.shape[1] - len(self._columns), 0, []
        changes: list[list[tuple[int, int]]] = [[(0, 0)] for _ in self._columns]
        for values, times in track.read():
            for own, codes in zip(changes, values[:, width:].T.astype(np.int64), strict=True):
                rows = np.flatnonzero(np.diff(codes, prepend=own[-1][1]))
                own += zip((rows + offset).tolist(), codes[rows].tolist(), strict=True)
            blocks.append(reading.block(values[:, :width].copy(), times))
            offset += len(values)
        annotations = [each for number, own in enumerate(changes) for each in self._runs(number, own, offset)]
        return replace(track, blocks=blocks, annotations=annotations)

    def _runs(self, number: int, changes: list[tuple[int, int]], length: int) -> Iterator[Json]:
        """One row is a point, and more are a span. A column of flags lends its name to the rows where it is set."""
        name, labels = self._columns[number].name or "label", list(self._codes[number])
        if {label.lower() for label in labels[1:]} <= _OFF | _ON:
            labels = [name if label.lower() in _ON else "" for label in labels]
        for (start, code), (stop, _) in zip(changes, [*changes[1:], (length, 0)], strict=True):
            if labels[code]:
                size = stop - start if stop - start > 1 else 0
                yield {"offset": start, "length": size, "label": labels[code], "metadata": {"column": name}}
