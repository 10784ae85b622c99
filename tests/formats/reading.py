"""Reads files as `ingest` does, with no server."""

from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np

from lookalike.formats.pieces import Reading, joined
from lookalike.formats.sources import Finder
from lookalike.formats.spool import Spool
from lookalike.formats.survey import survey
from lookalike.formats.transforms import transformed, windows_of
from lookalike.model.ingesting import FileSummary, ReadOptions, Summary


class Found(dict):
    """Series by id, and the file's summary."""

    @property
    def only(self):
        (series,) = self.values()
        return series

    @property
    def said(self):
        return "\n".join([*self.summary.notes, *self.summary.left_out])


def read(path, **options):
    chosen = ReadOptions.parse(options)
    with ExitStack() as cleanup:
        spool = cleanup.enter_context(Spool())
        (source,) = Finder(chosen, Summary(collection="c"), spool, cleanup).find([path])
        reading = Reading(chosen.id or source.name, chosen, spool, FileSummary(path=source.label))
        pieces = transformed(source.read(reading), reading)
        survey(pieces, reading.summary)
        pieces = windows_of(pieces, chosen.window, reading) if chosen.window else pieces
        found = Found((track.id, _loaded(track)) for piece in pieces for track in piece.tracks())
    found.summary = reading.summary
    return found


def _loaded(track):
    values, times = joined(track.blocks)
    if times is None and track.rate:
        times = (track.start or 0) + np.arange(len(values)) / track.rate
    fields = {name: getattr(track, name) for name in ("id", "channels", "metadata", "rate", "start", "annotations")}
    return SimpleNamespace(values=values[:, 0] if values.shape[1] == 1 else values, times=times, **fields)


def seconds(*dates):
    return (np.array(dates, "datetime64[us]").astype(np.int64) / 1e6).tolist()
