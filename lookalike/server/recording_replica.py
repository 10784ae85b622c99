"""The index that `match` uses. It is not saved, since building it takes little longer than reading it would."""

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.index.recordings.shelf import RECORDING, Arrivals, Read, Shelf
from lookalike.kernels.series import Floats
from lookalike.model.collections import IndexInfo
from lookalike.server.replica import Replica
from lookalike.storage.catalog import CollectionRow
from lookalike.storage.changes import Changes
from lookalike.storage.chunks import TIME_CHANNEL
from lookalike.storage.database import Connection
from lookalike.storage.headers import parse_axes
from lookalike.storage.keys import NO_KEYS, Keys, ranges_of_batches
from lookalike.storage.reads import keys_in_collection, keys_in_ranges, outlines_of_keys
from lookalike.storage.values import Spans, read_spans

_KEYS_A_READ = 50_000
# Under constant appends, the background spends at most one part in so many on catching up.
_REST_RATIO, _LONGEST_REST_SECONDS = 50, 60


class RecordingReplica(Replica[Shelf]):
    _resting_until = 0.0

    def catch_up(self) -> None:
        """For the background. A query catches up for itself."""
        if (began := time.monotonic()) >= self._resting_until:
            was_built = self.state is not None
            super().catch_up()
            rest = min(_REST_RATIO * (time.monotonic() - began), _LONGEST_REST_SECONDS)
            self._resting_until = began + rest * was_built

    def reader(self, connection: Connection) -> Read:
        def read(recordings: NDArray[Any], channels: Keys | None, starts: Keys, stops: Keys) -> Floats:
            channels = np.full(len(starts), TIME_CHANNEL) if channels is None else channels
            return read_spans(
                connection, self.settings, Spans(recordings["key"], recordings["recording"], channels, starts, stops)
            )

        return read

    def describe(self) -> IndexInfo | None:
        return IndexInfo(version=self.state.version, segments=1, bytes=self.state.nbytes) if self.state else None

    def _advanced(self, connection: Connection, collection: CollectionRow, state: Shelf, changes: Changes) -> Shelf:
        born = keys_in_ranges(connection, ranges_of_batches(changes.batches))
        return self._with(connection, collection, state, born, changes.died)

    def _built(self, connection: Connection, collection: CollectionRow) -> Shelf:
        return self._with(connection, collection, Shelf.empty(), keys_in_collection(connection, self.id), NO_KEYS)

    def _with(self, connection: Connection, collection: CollectionRow, shelf: Shelf, born: Keys, died: Keys) -> Shelf:
        layouts = {names: number for number, names in enumerate(shelf.layouts)}
        blocks = [np.zeros(0, RECORDING)]
        for start in range(0, len(born), _KEYS_A_READ):
            rows = []
            for key, recording, length, channels, text, kept_from in outlines_of_keys(
                connection, born[start : start + _KEYS_A_READ]
            ):
                axes = parse_axes(text)
                layout = layouts.setdefault(tuple(self.settings.channel_names(axes.names, channels)), len(layouts))
                rows.append(
                    (
                        key,
                        recording,
                        length,
                        channels,
                        layout,
                        axes.start or 0,
                        axes.rate or np.nan,
                        axes.step or np.nan,
                        axes.timed,
                        kept_from,
                    )
                )
            blocks.append(np.array(rows, RECORDING))
        arrivals = Arrivals(np.concatenate(blocks), tuple(layouts), self.settings.max_gap, self.reader(connection))
        return shelf.advanced(collection.version, collection.token, arrivals, died)
