"""A file may replace what an earlier version of it stored. It may not replace other data, unless that is asked for."""

from itertools import islice

import numpy as np

from lookalike.formats.pieces import Piece, Reading, Track
from lookalike.formats.storing import Target
from lookalike.model import operations
from lookalike.model.documents import quoted
from lookalike.model.errors import ConflictError
from lookalike.model.series import Series

_SERIES_COMPARED = 20
_SAMPLES_COMPARED = 1000
_CHANNELS_COMPARED = 4
# An earlier time is on a recording's own clock, and not a date.
_FIRST_DATE = 1e8


def check_replacing(target: Target, pieces: list[Piece], reading: Reading) -> None:
    resample = reading.options.resample
    # Tomorrow's export, given without --append, must not take the place of all the days before it.
    dated = {each.id: each for each in pieces if isinstance(each, Track) and (each.time_at(0) or 0) > _FIRST_DATE}
    for series in target.stored(dated):
        track, first, last = dated[series.id], target.time_at(series, 0), target.time_at(series, series.length - 1)
        slack = 1e-3 + (1 / resample if resample else 0)
        if first and last and (first < (track.time_at(0) or 0) - slack or last > (track.time_at(-1) or 0) + slack):
            raise ConflictError(
                f"series {quoted(series.id)} is stored with dates that this file lacks. "
                "Give --append to extend it, or --replace to drop them"
            )
    firsts = (track for piece in pieces for track in piece.tracks())
    tracks = {track.id: track for track in islice(firsts, 0 if resample else _SERIES_COMPARED)}
    stored = list(target.stored(tracks))
    others = [series for series in stored if not _is_version_of(target, series, tracks[series.id])]
    if 2 * len(others) > len(stored):
        raise ConflictError(
            f"it would take the id {quoted(others[0].id)}, which holds other data. "
            "Give --id to store it under another, --append if it continues that series, or --replace"
        )


def _is_version_of(target: Target, series: Series, track: Track) -> bool:
    """Whether some channel begins with mostly the same values. Its commonest one, such as a flag's 0, shows nothing."""
    values = next(track.read())[0][: min(series.length, _SAMPLES_COMPARED)]
    stored = target.ask(operations.GET_SERIES, id=series.id, length=len(values), packed=True).values
    theirs = np.reshape(np.asarray(stored), (len(values), -1))
    if values.shape == theirs.shape and ((values == theirs) | np.isnan(values) | np.isnan(theirs)).all():
        return True
    for own in values.T[:_CHANNELS_COMPARED, :, None]:
        levels, counts = np.unique(own, return_counts=True, equal_nan=False)
        usual = levels[counts.argmax()] if counts.max() > 1 else np.nan
        compared = ~np.isnan(theirs) & ~np.isnan(own) & ((theirs != usual) | (own != usual))
        if (2 * (compared & (theirs == own)).sum(axis=0) > compared.sum(axis=0)).any():
            return True
    return bool(np.isnan(values).all())
