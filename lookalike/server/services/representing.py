"""One series under a representation, as sliding words, or as straight lines."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.index import describing
from lookalike.index.describing import Description
from lookalike.index.space import Space
from lookalike.kernels.series import Floats
from lookalike.model.collections import DEFAULT_DIMENSIONS, CollectionSettings
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.gaps import is_jump
from lookalike.model.limits import MAX_QUERY_SIZE
from lookalike.model.paths import MAX_PATH_CHANNELS
from lookalike.model.representing import (
    DEFAULT_ALPHABET,
    DEFAULT_WORD_LENGTH,
    MAX_BASIS_VALUES,
    MAX_SLIDING_VALUES,
    FindSegments,
    FindWords,
    Represent,
    Represented,
    Segments,
    Source,
    Words,
)
from lookalike.server.checks import check_dimensions, checked_query
from lookalike.server.context import Context
from lookalike.server.cuts import find_cut
from lookalike.server.replicas import Indexes
from lookalike.server.replies import as_given
from lookalike.storage.catalog import find_collection
from lookalike.storage.chunks import TIME_CHANNEL
from lookalike.storage.database import Connection, snapshot
from lookalike.storage.values import read_cuts

_EIGENWAVE_SERIES, _EIGENWAVE_VALUES = 1024, 1 << 22


class _Series(NamedTuple):
    values: Floats  # (length, channels)
    joined: NDArray[np.bool_]  # whether no gap parts each sample from the next
    settings: CollectionSettings | None
    channel: int  # the first one's number in the stored series
    offset: int = 0


def represent(context: Context, request: Represent) -> Represented:
    name = request.representation
    series = _read(context, request, gaps=False, most_channels=MAX_PATH_CHANNELS if name == "boxes" else 1)
    (length, channels), settings = series.values.shape, series.settings
    dimensions = request.dimensions or min(
        DEFAULT_WORD_LENGTH if name == "sax" else DEFAULT_DIMENSIONS, length * channels
    )
    check_dimensions(dimensions, length * channels)
    _check_work(length * dimensions, "samples × dimensions", MAX_BASIS_VALUES)
    usual = settings.normalize if settings else name != "boxes"
    normalize = usual if request.normalize is None else request.normalize
    space = Space(length, channels, normalize, bool(settings and settings.detrend), name, dimensions)
    values = space.prepare(series.values)[0].T.copy()

    if name == "boxes":
        described = describing.in_boxes(values, dimensions)
    else:
        values = values[:, 0]
        described = _describe(context, request, series, values, space)
    error, norm = (float(np.linalg.norm(each)) for each in (values - described.reconstruction, values))
    kept = max(0.0, 1 - (error / norm) ** 2) if norm else 1.0
    if described.positions is not None and name != "dft-best":
        described = described._replace(positions=described.positions + series.offset)
    facts = {"representation": name, "values": values, "error": error, "energy_kept": kept, "offset": series.offset}
    return Represented.model_validate(facts | described._asdict())


def _describe(context: Context, request: Represent, series: _Series, values: Floats, space: Space) -> Description:
    match space.representation:
        case "sax":
            return describing.in_letters(values, space.dimensions, request.alphabet or DEFAULT_ALPHABET)
        case "apca":
            return describing.in_adaptive_segments(values, space.dimensions)
        case "dft-best":
            return describing.in_best_terms(values, space.dimensions)
        case "svd":
            if request.collection is None:
                raise InvalidInputError("svd uses a collection's eigenwaves: name one that has a length")
            sample = context.replicas.run(request.collection, lambda indexes: _sample(indexes, request, series))
            return describing.in_eigenwaves(values, space.prepare(sample)[:, 0], space.dimensions)
    return describing.in_fixed_basis(values, space.representation, space.dimensions)


def _sample(indexes: Indexes, request: Represent, series: _Series) -> Floats:
    """Of the series' channel."""
    replica, length = indexes.series, len(series.values)
    if replica is None or replica.space.length != length or (replica.space.channels > 1 and request.id is None):
        raise InvalidInputError(
            f"svd needs a collection whose series have {length} samples of one channel, or a whole stored series"
        )
    sample, _ = replica.sample(min(_EIGENWAVE_SERIES, _EIGENWAVE_VALUES // replica.space.size))
    if not len(sample):
        raise InvalidInputError(f"svd has no eigenwaves yet: collection {quoted(replica.settings.name)} is empty")
    return sample[:, :, series.channel]


def sax_words(context: Context, request: FindWords) -> Words:
    values, joined, *_, start = _read(context, request, gaps=True, most_channels=1)
    window = request.window
    if window > len(values):
        raise InvalidInputError(f"window is {window}, but the series has only {len(values)} samples")
    dimensions = request.dimensions or min(DEFAULT_WORD_LENGTH, window)
    check_dimensions(dimensions, window, "a window")
    _check_work(max(window, len(values) - window + 1) * dimensions, "letters or basis values", MAX_BASIS_VALUES)
    _check_work((len(values) - window + 1) * window, "windows × their samples", MAX_SLIDING_VALUES)
    offsets, words, windows = describing.sliding_words(
        values[:, 0], joined, window, dimensions, request.alphabet or DEFAULT_ALPHABET, not request.keep_repeats
    )
    return Words(
        words=words, offsets=offsets + start, windows=windows, window=window, values=as_given(values), offset=start
    )


def segments(context: Context, request: FindSegments) -> Segments:
    values, joined, *_, start = _read(context, request, gaps=True, most_channels=1)
    lines = describing.bottom_up(values[:, 0].copy(), joined, request.max_error)
    lines = lines._replace(starts=lines.starts + start, stops=lines.stops + start)
    error = float(np.nansum((values[:, 0] - lines.reconstruction) ** 2) ** 0.5)
    return Segments(**lines._asdict(), values=as_given(values), error=error, offset=start)


def _check_work(amount: int, what: str, limit: int) -> None:
    if amount > limit:
        raise LimitExceededError(f"that is {amount} {what}; the limit is {limit}. Take a shorter stretch")


def _read(context: Context, request: Source, gaps: bool, most_channels: int) -> _Series:
    def checked(values: NDArray[np.generic], name: str, settings: CollectionSettings | None, channel: int) -> _Series:
        shaped = checked_query(values, name, gaps).astype(np.float64)
        if shaped.shape[1] > most_channels:
            raise InvalidInputError(f"{name} has {shaped.shape[1]} channels; choose {most_channels} at most")
        known = np.isfinite(shaped.sum(axis=1))
        return _Series(shaped, known[:-1] & known[1:], settings, channel)

    def stored(connection: Connection) -> _Series:
        with snapshot(connection):
            collection, _, settings, *_ = find_collection(connection, request.collection or "")
            if request.values is not None:
                return checked(request.values, "values", settings, 0)
            place = (request.id or "", request.offset, request.length, request.channels)
            cut, _ = find_cut(connection, collection, settings, *place)
            _check_work((cut.stop - cut.start) * len(cut.channels), "values", MAX_QUERY_SIZE)
            (values,), step = read_cuts(connection, settings, [cut]), cut.header.axes.step
            series = checked(values, f"series {quoted(cut.header.id)}", settings, cut.channels[0])
            if gaps and cut.header.axes.timed and step:
                (times,) = read_cuts(connection, settings, [cut._replace(channels=[TIME_CHANNEL])])
                series.joined[is_jump(np.diff(times[:, 0]), step, settings.max_gap)] = False
            return series._replace(offset=cut.start)

    if request.collection is None and request.values is not None:
        return checked(request.values, "values", None, 0)
    return context.database.read(stored)
