"""Comparing representations on a sample of a collection."""

from lookalike.index.advising import compare, query_count, recommend
from lookalike.index.pruning import TRIAL_NEIGHBOURS
from lookalike.index.representations import REPRESENTATIONS
from lookalike.model.advice import MAX_ADVICE_VALUES, Advice, Advise, Outcome
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.server.checks import check_dimensions
from lookalike.server.context import Context
from lookalike.server.replicas import Indexes

_SIZES = (8, 16, 32, 64)
_SAMPLE_SERIES, _SAMPLE_VALUES, _LEAST_SAMPLE = 8192, 1 << 21, 64


def advise(context: Context, request: Advise) -> Advice:
    return context.replicas.run(request.collection, lambda indexes: _advise(indexes, request))


def _advise(indexes: Indexes, request: Advise) -> Advice:
    if (replica := indexes.series) is None:
        raise InvalidInputError(f"advise is for a collection with a length, and {quoted(request.collection)} has none")
    space, k = replica.space, request.k or TRIAL_NEIGHBOURS
    sizes = sorted(set(request.dimensions) or {min(size, space.size) for size in _SIZES})
    check_dimensions(sizes[-1], space.size)
    suitable = [name for name in REPRESENTATIONS if name != "boxes" or replica.settings.suits_boxes]
    if "boxes" in request.representations and "boxes" not in suitable:
        raise InvalidInputError("boxes are for paths: 2 or 3 channels, neither normalised nor detrended")
    wanted = request.sample or max(_LEAST_SAMPLE, min(_SAMPLE_SERIES, _SAMPLE_VALUES // space.size))
    if wanted * space.size > MAX_ADVICE_VALUES:
        raise LimitExceededError(
            f"the sample would have {wanted * space.size} values; the limit is {MAX_ADVICE_VALUES}"
        )
    values, version = replica.sample(wanted)
    if len(values) < 2:
        raise InvalidInputError(
            f"advise needs 2 series or more; collection {quoted(request.collection)} has {len(values)}"
        )

    names = [name for name in suitable if name in (request.representations or suitable)]
    outcomes, queries = compare(space, values, names, sizes, k), query_count(len(values))
    best, reason = recommend(outcomes, len(values) - queries, k)
    outcomes.sort(key=lambda each: (each.dimensions, each.candidates))
    return Advice(
        representation=best.representation,
        dimensions=best.dimensions,
        reason=reason,
        outcomes=[Outcome(**each._asdict()) for each in outcomes],
        series=len(values) - queries,
        queries=queries,
        version=version,
    )
