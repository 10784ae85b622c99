"""Whether values suit a collection."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.model.arrays import format_position
from lookalike.model.collections import CollectionSettings
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError, LimitExceededError, NotFoundError
from lookalike.model.limits import MAX_CHANNELS, MAX_MAGNITUDE

# Names the series in a row of a block, for an error message.
Naming = Callable[[int], str]


def no_such_series(series_id: str, collection: str) -> NotFoundError:
    return NotFoundError(f"there is no series {quoted(series_id)} in collection {quoted(collection)}")


def checked_block(settings: CollectionSettings, block: NDArray[Any], name: Naming) -> NDArray[Any]:
    """One or more series of one shape, as (series, length, channels), or an error that names the cause."""
    if block.ndim not in (2, 3):
        raise InvalidInputError(f"{name(0)} has shape {block.shape[1:]}; expected (length) or (length, channels)")
    shaped = block if block.ndim == 3 else block[:, :, None]
    _check_shape(settings, shaped, name(0))
    # NaN passes through min and max, and fails both comparisons.
    if not float(block.min()) >= -MAX_MAGNITUDE or not float(block.max()) <= MAX_MAGNITUDE:
        _check_values(settings, block, name)
    return shaped


def _check_shape(settings: CollectionSettings, block: NDArray[Any], name: str) -> None:
    _, length, channels = block.shape
    wrong_channels = (settings.length or settings.channels) and channels != settings.channel_count
    if wrong_channels:
        raise InvalidInputError(
            f"{name} has {length} samples of {channels} channel{'s' * (channels != 1)}; collection "
            f"{quoted(settings.name)} holds series of {settings.channel_count}, shaped (length, channels)"
        )
    if settings.length and length != settings.length:
        raise InvalidInputError(
            f"{name} has {length} values; collection {quoted(settings.name)} holds series of {settings.length}"
        )
    if not length or not channels:
        raise InvalidInputError(f"{name} has no values")
    if channels > MAX_CHANNELS:
        raise LimitExceededError(f"{name} has {channels} channels; the limit is {MAX_CHANNELS}. Is it transposed?")


def _check_values(settings: CollectionSettings, block: NDArray[Any], name: Naming) -> None:
    refused = np.isinf(block) if block.itemsize == 4 else np.abs(block) > MAX_MAGNITUDE
    if settings.length:
        refused |= np.isnan(block)
    if not refused.any():
        return
    row, *position = map(int, np.unravel_index(refused.argmax(), block.shape))
    value, place = block[(row, *position)], f"at position {format_position(tuple(position))}"
    if np.isnan(value):
        raise InvalidInputError(f"{name(row)} has NaN {place}; a collection with a length holds no gaps")
    if np.isinf(value):
        raise InvalidInputError(f"{name(row)} has infinity {place}")
    raise LimitExceededError(f"{name(row)} has {value:g} {place}; the limit is ±{MAX_MAGNITUDE:g}")
