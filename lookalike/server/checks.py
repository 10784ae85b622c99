"""Whether a request suits a collection."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from lookalike.model.arrays import format_position
from lookalike.model.collections import CollectionSettings
from lookalike.model.documents import dump_json, quoted
from lookalike.model.errors import InvalidInputError, LimitExceededError, NotFoundError
from lookalike.model.limits import (
    MAX_CHANNELS,
    MAX_MAGNITUDE,
    MAX_METADATA_BYTES,
    MAX_QUERY_SIZE,
    MAX_RECORDING_SAMPLES,
)
from lookalike.model.recordings import AppendPart
from lookalike.model.samples import DescribedSamples, NewAnnotation
from lookalike.model.series import LoadPart
from lookalike.storage.headers import Axes, Header

# Names the series in a row of a block, for an error message.
Naming = Callable[[int], str]
Part = TypeVar("Part", LoadPart, AppendPart)


def no_such_series(series_id: str, collection: str) -> NotFoundError:
    return NotFoundError(f"there is no series {quoted(series_id)} in collection {quoted(collection)}")


def no_such_channel(name: str, known: Sequence[str]) -> InvalidInputError:
    return InvalidInputError(f"there is no channel {quoted(name)}; the channels are {', '.join(map(quoted, known))}")


def no_such_field(series_id: str, field: str) -> InvalidInputError:
    return InvalidInputError(f"exclude_same: series {quoted(series_id)} has no field {quoted(field)}")


def encode_metadata(rows: Iterable[dict[str, Any]]) -> list[bytes]:
    encoded = list(map(dump_json, rows))
    if (size := max(map(len, encoded))) > MAX_METADATA_BYTES:
        raise LimitExceededError(f"a series has {size} bytes of metadata; the limit is {MAX_METADATA_BYTES}")
    return encoded


def axes_of(settings: CollectionSettings, series: DescribedSamples, name: str) -> Axes:
    count = series.values[0].size
    if series.channels and len(series.channels) != count:
        raise InvalidInputError(
            f"{name} has {count} channel{'s' * (count > 1)}, and {len(series.channels)} names for them"
        )
    if series.channels and settings.channels and series.channels != settings.channels:
        raise InvalidInputError(f"{name} has channels {series.channels}; its collection has {settings.channels}")
    axes = Axes(series.channels or None, series.rate, series.start)
    return axes if series.timestamps is None else axes.with_timestamps(series.timestamps, settings.max_gap)


def check_continues(header: Header, values: NDArray[Any], timestamps: NDArray[Any] | None, name: str) -> None:
    if values.shape[1] != header.channels:
        raise InvalidInputError(f"{name} has {header.channels} channels, and these samples have {values.shape[1]}")
    if header.axes.timed != (timestamps is not None):
        raise InvalidInputError(
            f"{name} has {'a' if header.axes.timed else 'no'} timestamp for each sample, unlike these"
        )
    if header.length + len(values) > MAX_RECORDING_SAMPLES:
        raise LimitExceededError(f"{name} would have more than {MAX_RECORDING_SAMPLES} samples, which is the limit")


def until_last(parts: Iterator[Part], *same: str) -> Iterator[Part]:
    """The parts of a stream, which agree on some fields. A client that dies can look like one that has finished."""
    first = next(parts, None)
    if first is None:
        raise InvalidInputError("the stream is empty")
    yield (latest := first)
    for part in parts:
        if latest.last or any(getattr(part, field) != getattr(first, field) for field in same):
            raise InvalidInputError(
                f'all parts of a stream have the same {" and ".join(same)}, and none follows "last"'
            )
        yield (latest := part)
    if not latest.last:
        raise InvalidInputError('the stream ended before a part with "last" set, so nothing was stored')


def check_annotations(annotations: Sequence[NewAnnotation], length: int, name: str) -> None:
    for annotation in annotations:
        if annotation.offset >= length:
            raise InvalidInputError(f"{name} has {length} samples, so no annotation can start at {annotation.offset}")


def checked_query(values: NDArray[Any], name: str, gaps: bool = False) -> NDArray[Any]:
    """A query of any shape, as (length, channels)."""
    if values.size > MAX_QUERY_SIZE:
        raise LimitExceededError(f"{name} has {values.size} values; the limit is {MAX_QUERY_SIZE}")
    if values.ndim > 2 or not values.size:
        raise InvalidInputError(f"{name} has shape {values.shape}; expected (length) or (length, channels)")
    _check_values(values[None], lambda _: name, gaps)
    return values.reshape(len(values), -1)


def check_dimensions(dimensions: int, size: int, what: str = "a series") -> None:
    if dimensions > size:
        raise InvalidInputError(f"dimensions is {dimensions}, but {what} has only {size} values")


def checked_weights(settings: CollectionSettings, weights: NDArray[Any]) -> NDArray[np.float64]:
    """As (channels, length). One weight for each sample serves all the channels."""
    if settings.length is None:
        raise InvalidInputError(f"weights are for a collection with a length, and {quoted(settings.name)} has none")
    shape = (settings.length, settings.channel_count)
    if weights.shape not in (shape, shape[:1]):
        raise InvalidInputError(
            f"weights has shape {weights.shape}; collection {quoted(settings.name)} needs one for each of "
            f"{settings.length} samples" + f", or the shape {shape}" * (shape[1] > 1)
        )
    weights = weights.astype(np.float64)
    if (refused := ~((weights >= 0) & (weights <= MAX_MAGNITUDE))).any():
        position = tuple(map(int, np.unravel_index(refused.argmax(), weights.shape)))
        raise InvalidInputError(
            f"weights has {weights[position]:g} at position {format_position(position)}; "
            f"each must be from 0 to {MAX_MAGNITUDE:g}"
        )
    if not weights.any():
        raise InvalidInputError("weights are all zero, which would put every series at distance 0")
    return np.broadcast_to(weights.reshape(shape[0], -1), shape).T.copy()


def checked_block(settings: CollectionSettings, block: NDArray[Any], name: Naming, advice: str = "") -> NDArray[Any]:
    """One or more series of one shape, as (series, length, channels), or an error that names the cause."""
    if block.ndim not in (2, 3):
        raise InvalidInputError(f"{name(0)} has shape {block.shape[1:]}; expected (length) or (length, channels)")
    shaped = block if block.ndim == 3 else block[:, :, None]
    _check_shape(settings, shaped, name(0), advice)
    _check_values(block, name, gaps=settings.length is None)
    return shaped


def _check_shape(settings: CollectionSettings, block: NDArray[Any], name: str, advice: str) -> None:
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
            + f". {advice}" * bool(advice)
        )
    if not length or not channels:
        raise InvalidInputError(f"{name} has no values")
    if channels > MAX_CHANNELS:
        raise LimitExceededError(f"{name} has {channels} channels; the limit is {MAX_CHANNELS}. Is it transposed?")


def _check_values(block: NDArray[Any], name: Naming, gaps: bool) -> None:
    # NaN passes through min and max, and fails both comparisons.
    if float(block.min()) >= -MAX_MAGNITUDE and float(block.max()) <= MAX_MAGNITUDE:
        return
    refused = np.isinf(block) if block.itemsize == 4 else np.abs(block) > MAX_MAGNITUDE
    if not gaps:
        refused |= np.isnan(block)
    if not refused.any():
        return
    row, *position = map(int, np.unravel_index(refused.argmax(), block.shape))
    value, place = block[(row, *position)], f"at position {format_position(tuple(position))}"
    if np.isnan(value):
        raise InvalidInputError(f"{name(row)} has NaN {place}; only a recording may hold gaps")
    if np.isinf(value):
        raise InvalidInputError(f"{name(row)} has infinity {place}")
    raise LimitExceededError(f"{name(row)} has {value:g} {place}; the limit is ±{MAX_MAGNITUDE:g}")
