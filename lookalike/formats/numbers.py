"""A file as one array: a query, or the values of one series."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.formats.pieces import Json, Reading, joined, listed
from lookalike.formats.readers import plainly_failing
from lookalike.formats.sources import Finder
from lookalike.formats.spool import Spool
from lookalike.formats.transforms import transformed
from lookalike.model.arrays import as_array
from lookalike.model.errors import InvalidInputError
from lookalike.model.ingesting import FileSummary, ReadOptions, Summary


class Values(NamedTuple):
    array: NDArray[Any]
    channels: list[str]  # if the file names them


def read_numbers(path: Path) -> NDArray[Any]:
    return read_values(path).array


def read_values(path: Path, many: bool = False, given: Json | None = None) -> Values:
    """(length[, channels]), with a row for each sample; or with `many`, (series, length[, channels])."""
    options = ReadOptions.parse({name: value for name, value in (given or {}).items() if value})
    if path.suffix.lower() == ".npy" and path.is_file() and not options.model_fields_set:
        try:  # This spares a search the loading of the table readers.
            with plainly_failing():
                return Values(as_array(np.load(path, allow_pickle=False)), [])
        except InvalidInputError as error:
            raise InvalidInputError(f"{path}: {error}") from None
    summary = Summary(collection="")
    with ExitStack() as cleanup:
        spool = cleanup.enter_context(Spool())
        finder = Finder(options, summary, spool, cleanup)
        sources = finder.find([os.fspath(path)])
        if len(sources) != 1:
            raise InvalidInputError(next(iter(summary.failed.values()), f"{path} is not one file or record"))
        reading = Reading(sources[0].name, options, spool, FileSummary(path=sources[0].label))
        reading.bare_layout = "rows" if many else "columns"
        try:
            with plainly_failing():
                tracks = [track for piece in transformed(sources[0].read(reading), reading) for track in piece.tracks()]
                arrays = [joined(track.blocks)[0] for track in tracks]
            if len(tracks) > 1 and not many:
                raise InvalidInputError(
                    f"it holds {len(tracks):,} series ({listed(each.id for each in tracks)}), not one"
                )
            if len({each.shape for each in arrays}) != 1:
                raise InvalidInputError("its rows are ragged" if arrays else "it has no values")
            if blank := next((each for each in reading.summary.left_out if "they are gaps" in each), None):
                raise InvalidInputError(f"it has {blank.partition('.')[0]}. Remove it, or write nan for a gap")
        except InvalidInputError as error:
            raise type(error)(f"{sources[0].label}: {finder.shown(error)}") from None
    values = np.stack(arrays)
    values = values[:, :, 0] if values.shape[2] == 1 else values
    return Values(values if many else values[0], tracks[0].channels)
