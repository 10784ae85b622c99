"""A table with a sample in each row: one recording, or in long form one for each id."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lookalike.formats.pieces import Json, Piece, Reading, Track, counted, distinct_names, listed
from lookalike.formats.tables.clock import is_absent
from lookalike.formats.tables.columns import Column, as_text
from lookalike.formats.tables.details import described
from lookalike.formats.tables.labels import Labels
from lookalike.formats.tables.layout import Plan
from lookalike.formats.tables.local_times import Midnights, Zone
from lookalike.formats.tables.ordering import Groups, Orderer
from lookalike.formats.tables.table import Batch, SurpriseError, Table, Wanted
from lookalike.formats.tables.values import ids_of, values_of, wanted_numbers
from lookalike.model.errors import InvalidInputError


def read_columns(table: Table, plan: Plan, reading: Reading, surprises: int) -> list[Piece]:
    clock = plan.clock
    counts = [column for column in (clock.columns if clock else ()) if column.kind == "number"]
    needed = [*plan.values, *plan.ids, *(clock.columns if clock else ())]
    wanted = Wanted(wanted_numbers([*plan.values, *counts]), 1 + max(column.number for column in needed))
    samples = _Samples(plan, reading, may_reconsider=not surprises and not reading.options.id_column)
    for batch in table.batches(wanted):
        if len(batch.cells):
            samples.add(batch)
    if samples.timeless:
        reading.leave_out(f"{counted(samples.timeless, 'row')} with no time, from {samples.first_timeless}")

    is_named = any(column.name for column in plan.values)
    channels = distinct_names(each.name or f"column {each.number + 1}" for each in plan.values) if is_named else []
    units = [each.unit or _bracketed(each.name) for each in plan.values]
    model = Track(reading.name, [], channels, {"units": units} if any(units) else {})
    model = described(model, len(plan.values), table.details, clock is not None, reading)
    orderer = Orderer(clock, samples.is_local, reading)
    tracks = []
    for code, blocks in samples.groups.blocks():
        track = replace(model, blocks=blocks, metadata=model.metadata | samples.metadata.get(code, {}))
        if plan.ids and not (reading.options.id and len(samples.ids) == 1):
            (track.id,) = reading.own_ids([samples.ids[code]])
        tracks.append(samples.labels.annotated(orderer.in_order(track), reading))
    orderer.report()
    if not tracks:
        raise InvalidInputError("none of its rows has a time")
    return list(tracks)


def _bracketed(name: str) -> str:
    found = re.search(r"\[([^]]+)]$", name)
    return found[1] if found else ""


class _Samples:
    """Takes in the rows, and holds them to what the first ones suggested."""

    def __init__(self, plan: Plan, reading: Reading, may_reconsider: bool) -> None:
        self._plan, self._reading, self._may_reconsider = plan, reading, may_reconsider
        self.groups, self.labels = Groups(reading), Labels(plan.labels)
        self.ids: list[str] = []
        self.metadata: dict[int, Json] = {}
        self.timeless, self.first_timeless, self.is_local = 0, "", False
        self._known = pa.array([], pa.string())
        self._constants: dict[tuple[int, int], Any] = {}
        is_wrapping = plan.clock and not plan.clock.is_dated and "clock" in plan.clock.parts and not plan.ids
        self._midnights, self._is_first = Midnights(plan.clock.period) if plan.clock and is_wrapping else None, True
        self._span = (np.inf, -np.inf)
        zone = reading.options.timezone
        self._zone = Zone(zone, plan.clock.sample()) if zone and plan.clock and plan.clock.is_dated else None

    def add(self, batch: Batch) -> None:
        plan = self._plan
        for column in plan.left_out:
            if column.kind == "blank" and (filled := self._filled(column, batch)).any():
                raise SurpriseError(batch, int(filled.argmax()))
        times, zoned, batch = self._timed(batch)
        if not len(batch.cells):
            return
        codes = self._codes(batch) if plan.ids else None
        if times is not None:
            times = self._in_utc(times, zoned, codes, batch)
            self._watch_for_repeats(times, batch)
        for column in plan.metadata:
            self._take_constant(column, batch, codes)
        self.groups.add(codes, self.labels.beside(values_of(batch, plan.values, self._reading), batch), times)
        self._is_first = False

    def _filled(self, column: Column, batch: Batch) -> NDArray[np.bool_]:
        return ~is_absent(batch.cells.column(column.number), column.missing)

    def _timed(self, batch: Batch) -> tuple[NDArray[np.float64] | None, Any, Batch]:
        """Without the rows that have no time."""
        if not (clock := self._plan.clock):
            return None, None, batch
        cells = [batch.cells.column(column.number) for column in clock.columns]
        times, zoned = clock.read(cells)
        if (known := np.isfinite(times)).all():
            return times, zoned, batch
        if (bad := ~known & ~np.all([is_absent(each) for each in cells], axis=0)).any():
            row = int(bad.argmax())
            written = (batch.as_written().column(column.number)[row] for column in clock.columns)
            raise InvalidInputError(f'{batch.place(row)}: "{listed(written)[:80]}" in {clock} is not a date or time')
        self.first_timeless = self.first_timeless or batch.place(int(known.argmin()))
        self.timeless += int((~known).sum())
        rows = np.flatnonzero(known)
        kept = Batch(batch.cells.take(rows), lambda row: batch.place(rows[row]), lambda: batch.as_written().take(rows))
        return times[rows], zoned[rows], kept

    def _in_utc(self, times: NDArray[Any], zoned: NDArray[Any], codes: Any, batch: Batch) -> NDArray[np.float64]:
        assert self._plan.clock
        if self._midnights:
            return self._midnights.unwrapped(times)
        if not self._plan.clock.is_dated or zoned.all():
            return times
        if not self._zone:
            self.is_local = True
            return times
        times = np.where(zoned, times, self._zone.to_utc(times, codes))
        if (skipped := np.isnan(times)).any():
            zone = self._reading.options.timezone
            raise self._plan.clock.columns[-1].refusal(batch, int(skipped.argmax()), f"a time that {zone} had")
        return times

    def _watch_for_repeats(self, times: NDArray[np.float64], batch: Batch) -> None:
        """Times that start again may be those of a second series, whose id the sample could not show."""
        low, high = self._span
        if self._may_reconsider and not self._plan.ids:
            again = (times >= low) & (times <= high)
            steps = np.diff(times)
            again[1:] |= steps < 0 if times[min(9, len(times) - 1)] >= times[0] else steps > 0
            if again.any() and not (self._is_first and again.argmax() < len(self._plan.values[0].cells)):
                raise SurpriseError(batch, int(again.argmax()))
        self._span = min(low, times.min()), max(high, times.max())

    def _codes(self, batch: Batch) -> NDArray[np.int32]:
        encoded = ids_of(batch, self._plan.ids).dictionary_encode()
        places = pc.index_in(encoded.dictionary, self._known)
        if places.null_count:
            new = encoded.dictionary.filter(places.is_null())
            self.ids += new.to_pylist()
            self._known = pa.concat_arrays([self._known, new])
            places = pc.index_in(encoded.dictionary, self._known)
        return np.asarray(places.to_numpy()[encoded.indices.to_numpy()])

    def _take_constant(self, column: Column, batch: Batch, codes: NDArray[np.int32] | None) -> None:
        cells = batch.cells.column(column.number)
        encoded = as_text(cells).dictionary_encode()
        own = np.zeros(len(cells), np.int64) if codes is None else codes.astype(np.int64)
        rows = np.sort(np.unique(own * len(cells) + encoded.indices.to_numpy(), return_index=True)[1])
        texts, values = encoded.take(rows).to_pylist(), column.json_in(cells.take(rows))
        for row, code, text, value in zip(rows.tolist(), own[rows].tolist(), texts, values, strict=True):
            if self._constants.setdefault((column.number, code), text) != text:
                self._plan.metadata = [each for each in self._plan.metadata if each is not column]
                if not self._plan.ids or column.distinct == 1:
                    raise SurpriseError(batch, row)
                self._plan.left_out[column] = "it changes within a series; --labels makes annotations of it"
                for fields in self.metadata.values():
                    fields.pop(column.name or f"column {column.number + 1}", None)
                return
            if value is not None:
                self.metadata.setdefault(code, {})[column.name or f"column {column.number + 1}"] = value
