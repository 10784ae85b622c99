"""One look at all that a file gave: its size, gaps, uneven times, and values that look like codes for none."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.formats.pieces import Piece, Rows, Track
from lookalike.formats.resampling import MAX_GAP, usual_step
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError
from lookalike.model.ingesting import FileSummary, SeriesSummary
from lookalike.model.limits import MAX_MAGNITUDE

_SERIES_SHOWN = 10
_NINES = (99.9, 99.99, 999, 999.9, 999.99, 999.25, 9999, 9999.9, 9999.99, 99999, 999999, 9999999, 32767, 1e20, 1e30)
_LOW_CODES = np.array([-99, -127, -200, -32768, *(-each for each in _NINES)])
_HIGH_CODES = np.array([65535, *_NINES])
_FOLD = 64


def survey(pieces: list[Piece], summary: FileSummary) -> None:
    codes: Counter[str] = Counter()
    for piece in pieces:
        if len(summary.first_series) < _SERIES_SHOWN:
            tracks = zip(range(_SERIES_SHOWN - len(summary.first_series)), piece.tracks(), strict=False)
            summary.first_series += [_described(track) for _, track in tracks]
        if isinstance(piece, Rows):
            values = np.asarray(piece.values)
            summary.series += len(values)
            if _look_at(values.reshape(-1, piece.shape[1]), piece, codes, summary):
                absent = np.isnan(values).any(axis=2)
                summary.gaps += int(absent[:, 0].sum() + (absent[:, 1:] > absent[:, :-1]).sum())
        else:
            summary.series += 1
            summary.annotations += len(piece.annotations)
            _survey_track(piece, codes, summary)
    summary.missing_codes = dict(codes)


def _described(track: Track) -> SeriesSummary:
    rate = track.rate or 1 / usual_step(track) or None
    return SeriesSummary(
        id=track.id,
        length=track.length,
        channels=track.channels,
        rate=rate,
        start=track.time_at(0),
        end=track.time_at(-1),
    )


def _survey_track(track: Track, codes: Counter[str], summary: FileSummary) -> None:
    step, was_absent, is_uneven = usual_step(track), False, False
    before = np.empty(0)
    for values, times in track.read():
        if _look_at(values, track, codes, summary):
            absent = np.asarray(np.isnan(values).any(axis=1))
            summary.gaps += int((absent[0] and not was_absent) + (absent[1:] > absent[:-1]).sum())
        was_absent = bool(np.isnan(values[-1]).any())
        if times is not None and len(steps := np.diff(times, prepend=before)):
            if not 0.999 * step <= steps.min() <= steps.max() <= 1.001 * step:
                is_uneven = True
                summary.repeated_timestamps += int((steps == 0).sum())
                summary.gaps += int((steps > MAX_GAP * step).sum())
            before = times[-1:]
    summary.uneven_series += is_uneven


def _look_at(values: NDArray[Any], piece: Piece, codes: Counter[str], summary: FileSummary) -> bool:
    """Of (samples, channels). Return whether any is NaN."""
    summary.values += values.size
    low, high = _extremes(values, np.minimum), _extremes(values, np.maximum)
    if has_gaps := bool(np.isnan(low).any()):
        summary.missing_values += int(np.isnan(values).sum())
        low, high = _extremes(values, np.fmin), _extremes(values, np.fmax)
    if (np.abs([low, high], dtype=np.float64) > MAX_MAGNITUDE).any():
        for track in piece.tracks():
            offset = 0
            for own, _ in track.read():
                if (refused := (np.abs(own, dtype=np.float64) > MAX_MAGNITUDE).any(axis=1)).any():
                    raise InvalidInputError(
                        f"sample {offset + refused.argmax()} of series {quoted(track.id)} is infinite or past "
                        f"±{MAX_MAGNITUDE:g}. If infinity stands for a gap, give --missing inf --missing -inf"
                    )
                offset += len(own)
    for extremes, known in ((low, _LOW_CODES), (high, _HIGH_CODES)):
        for channel in np.flatnonzero((extremes[:, None] == known.astype(values.dtype)).any(axis=1)):
            own, code = values[:, channel], extremes[channel]
            rest = own[(own != code) & ~np.isnan(own)]
            # A code stands apart from the measurements.
            if not len(rest) or np.abs(rest - code).min() > max(2, np.ptp(rest) / 20):
                codes[f"{code:.7g}"] += int((own == code).sum())
    return has_gaps


def _extremes(values: NDArray[Any], pick: np.ufunc) -> NDArray[Any]:
    # NumPy is slow along the long axis of a narrow array, so rows are first laid side by side.
    whole = len(values) // _FOLD * _FOLD
    if whole > _FOLD and values.shape[1] > 1:
        folded = pick.reduce(values[:whole].reshape(-1, _FOLD * values.shape[1]))
        values = np.concatenate([folded.reshape(_FOLD, -1), values[whole:]])
    return np.asarray(pick.reduce(values))
