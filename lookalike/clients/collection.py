"""A collection, as the Python client sees it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from numpy.typing import ArrayLike

from lookalike.clients.appending import Appending
from lookalike.clients.base import Ids, Json, Time
from lookalike.clients.clustering import Clustering
from lookalike.clients.files import Files
from lookalike.clients.frames import for_append, for_upsert
from lookalike.clients.monitors import Monitoring
from lookalike.clients.parts import PART_BYTES, as_ids, in_pieces, load_parts
from lookalike.clients.profiling import Profiling
from lookalike.clients.representing import Indexing
from lookalike.clients.transport import MessageTooLargeError, request_of
from lookalike.model import operations
from lookalike.model.arrays import as_array
from lookalike.model.collections import CollectionInfo
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.limits import MAX_PAGE_SERIES
from lookalike.model.matching import Classification, MatchResult
from lookalike.model.operations import Asked, Operation
from lookalike.model.recordings import Appended, AppendPart, Overview
from lookalike.model.samples import Annotation
from lookalike.model.search import SearchResult
from lookalike.model.series import Changed, Page, Series, Stored, Upsert

Annotations = Sequence[Json | Annotation]

_QUERIES_A_REQUEST = 256


class Collection(Appending, Files, Indexing, Profiling, Clustering, Monitoring):
    """From `Client.collection` or `Client.create_collection`. Arguments left as None take the server's defaults."""

    def info(self) -> CollectionInfo:
        """Its settings, size and version, and the state of this server's index."""
        return self._ask(operations.GET_COLLECTION, {})

    def upsert(
        self,
        values: ArrayLike | Iterable[ArrayLike],
        ids: Ids | None = None,
        metadata: Json | Iterable[Json | None] | None = None,
        *,
        channels: Sequence[str] | Sequence[Sequence[str]] | None = None,
        rate: float | Iterable[float] | None = None,
        start: Time | Iterable[Time] | None = None,
        timestamps: Iterable[ArrayLike] | None = None,
        annotations: Iterable[Annotations] | None = None,
    ) -> Stored:
        """Store series, replacing any with the same ids. However many there are, all are stored or none is.

        Args:
            values: An array (series, length[, channels]), or a list of arrays. A DataFrame has a series in each row.
            ids: One for each series. Without them, random ones are made and returned.
            metadata: An object for each series, or one for all. So too for `channels`, `rate` and `start`.
            channels: Their names.
            rate: Samples a second, from the time `start`.
            timestamps: In place of those, an array for each series.
            annotations: A list for each series, of objects such as `{"offset": 370, "label": "V"}`.
        """
        columns = {name: value for name, value in locals().items() if name not in ("self", "values")}
        parts = load_parts(self.name, values, for_upsert(values, columns))
        first = next(parts)
        if first.last:
            return self._transport.call(
                operations.UPSERT, Upsert(collection=self.name, series=first.series, batch=first.batch)
            )
        return self._transport.stream(operations.LOAD, first, parts)

    def append(
        self,
        id: str,
        values: ArrayLike,
        *,
        offset: int | None = None,
        timestamps: ArrayLike | None = None,
        annotations: Annotations | None = None,
        metadata: Json | None = None,
        channels: Sequence[str] | None = None,
        rate: float | None = None,
        start: Time | None = None,
    ) -> Appended:
        """Add samples to the end of a recording, making it if need be. The rest is as for `upsert`.

        Args:
            values: (samples) or (samples, channels). A pandas object brings its columns' names and its index of times.
            offset: Where they belong. With it a retry is safe: samples that are there already are passed over.
        """
        request = request_of(operations.APPEND, for_append(locals() | {"collection": self.name}))
        first, *rest = in_pieces(request)
        if not rest:
            return self._transport.call(operations.APPEND, request)
        parts = [
            AppendPart(**vars(request) | first),
            *(AppendPart(collection=self.name, id=id, **each) for each in rest),
        ]
        parts[-1].last = True
        return self._transport.stream(operations.APPEND_PARTS, parts[0], parts[1:])

    def annotate(self, id: str, annotations: Annotations, *, replace: bool | None = None) -> Changed:
        """Add points or spans, such as `{"offset": 0, "length": 900, "label": "AFIB"}`. `replace` drops others."""
        return self._ask(operations.ANNOTATE, locals())

    def get(
        self, id: str, offset: int | None = None, length: int | None = None, *, channels: Sequence[str] | None = None
    ) -> Series:
        """One series, or a stretch of it, with its values bit for bit, its times and its annotations."""
        return self._ask(operations.GET_SERIES, locals() | {"packed": True})

    def overview(
        self,
        id: str,
        offset: int | None = None,
        length: int | None = None,
        *,
        points: int | None = None,
        channels: Sequence[str] | None = None,
        with_annotations: bool | None = None,
    ) -> Overview:
        """A stretch cut into at most `points` buckets, with the minimum and maximum of each: enough to plot it."""
        return self._ask(operations.GET_OVERVIEW, locals() | {"packed": True})

    def page(
        self,
        filter: Json | None = None,
        *,
        cursor: str | None = None,
        limit: int | None = None,
        with_values: bool | None = None,
    ) -> Page:
        """Some series in the order of their ids. Pass the result's `cursor` to get the next."""
        return self._ask(operations.LIST_SERIES, locals() | {"packed": True})

    def series(self, filter: Json | None = None, *, with_values: bool | None = None) -> Iterator[Series]:
        """Every series that passes the filter, in the order of their ids, read a page at a time."""
        for page in self._pages({"filter": filter, "with_values": with_values, "packed": True}):
            yield from page.series

    def ids(self, filter: Json | None = None) -> list[str]:
        """The id of every series that passes the filter, in order."""
        return [series_id for page in self._pages({"filter": filter, "only_ids": True}) for series_id in page.ids]

    def count(self, filter: Json | None = None) -> int:
        return self._ask(operations.COUNT_SERIES, locals()).count

    def delete(self, ids: Ids | None = None, *, filter: Json | None = None) -> Changed:
        """Delete the series with these ids, passing over any that are not there, or those that pass a filter."""
        return self._change(operations.DELETE_SERIES, ids, {"filter": filter})

    def update_metadata(
        self,
        ids: Ids | None = None,
        metadata: Json | Sequence[Json] | None = None,
        *,
        filter: Json | None = None,
        replace: bool | None = None,
    ) -> Changed:
        """Set metadata fields of the series with these ids, or of those that pass a filter.

        Args:
            metadata: One object for all the series, or one for each id.
            replace: Drop the fields that are not given.
        """
        fields = {"metadata": metadata, "filter": filter, "replace": replace}
        return self._change(operations.UPDATE_METADATA, ids, fields)

    def search(
        self,
        query: ArrayLike | None = None,
        k: int | None = None,
        *,
        id: str | None = None,
        max_distance: float | None = None,
        metric: str | None = None,
        band: int | None = None,
        align: bool | None = None,
        weights: ArrayLike | None = None,
        filter: Json | None = None,
        group_by: str | None = None,
        per_group: int | None = None,
        exclude_same: str | None = None,
        with_values: bool | None = None,
        with_path: bool | None = None,
    ) -> SearchResult:
        """The series nearest to a query, exactly, by distance and then id.

        Args:
            query: (length) or (length, channels).
            k: How many: 10, unless `max_distance` is given.
            id: In place of `query`, a stored series. It is left out of its own results.
            max_distance: Everything this near, inclusive.
            metric: `euclidean` or `dtw`.
            band: How many samples DTW may warp by: a tenth of the query's length by default.
            align: The query is longer than the series, and each is compared with its best window.
            weights: How much each sample counts, from 0 up: (length) or (length, channels).
            filter: Such as `{"label": "V", "age": {"$gte": 60}}`.
            group_by: Keep only the best `per_group` for each value of this metadata field.
            exclude_same: Leave out the series that share the stored query's value of this field.
            with_values: Return each match's values too.
            with_path: Return each match's warping path.
        """
        return self._ask(operations.SEARCH, locals() | {"packed": True})

    def search_many(
        self,
        queries: ArrayLike | None = None,
        k: int | None = None,
        *,
        ids: Ids | None = None,
        max_distance: float | None = None,
        metric: str | None = None,
        band: int | None = None,
        align: bool | None = None,
        weights: ArrayLike | None = None,
        filter: Json | None = None,
        group_by: str | None = None,
        per_group: int | None = None,
        exclude_same: str | None = None,
        with_values: bool | None = None,
        with_path: bool | None = None,
    ) -> list[SearchResult]:
        """`search` for each of any number of queries (queries, length[, channels]), or of stored ids."""
        options = locals() | {"packed": True}
        if (queries is None) == (ids is None):
            raise InvalidInputError("give either queries or ids")
        try:
            name, asked = ("ids", as_ids(ids)) if queries is None else ("queries", as_array(queries))
        except ValueError as error:
            raise InvalidInputError(f"queries: {error}") from None

        def search_span(start: int, stop: int) -> list[SearchResult]:
            try:
                return self._ask(operations.SEARCH_MANY, options | {name: asked[start:stop]}).results
            except InvalidInputError as error:
                # The server counts queries from the start of its request.
                message, named = re.subn(r"^query (\d+)", lambda n: f"query {start + int(n[1])}", str(error))
                if named or stop - start == 1 or not isinstance(error, LimitExceededError):
                    raise type(error)(message) from None
            return search_span(start, (start + stop) // 2) + search_span((start + stop) // 2, stop)

        step = max(1, min(_QUERIES_A_REQUEST, PART_BYTES // (getattr(asked[:1], "nbytes", 0) or 1)))
        starts = range(0, len(asked), step)
        # With two requests under way, the server works on one while the other's reply is being read.
        with ThreadPoolExecutor(2) as senders:
            replies = senders.map(search_span, starts, [*starts[1:], len(asked)])
            return [result for reply in replies for result in reply]

    def match(
        self,
        query: ArrayLike | None = None,
        k: int | None = None,
        *,
        id: str | None = None,
        offset: int | None = None,
        length: int | None = None,
        channels: str | Sequence[str] | None = None,
        rate: float | None = None,
        max_distance: float | None = None,
        metric: str | None = None,
        band: int | None = None,
        normalize: bool | None = None,
        exclusion: int | None = None,
        filter: Json | None = None,
        with_annotation: str | Json | None = None,
        without_annotation: str | Json | None = None,
        since: Time | None = None,
        until: Time | None = None,
        min_amplitude: float | None = None,
        max_amplitude: float | None = None,
        group_by: str | None = None,
        per_group: int | None = None,
        exclude_same: str | None = None,
        with_values: bool | None = None,
        with_path: bool | None = None,
    ) -> MatchResult:
        """The windows nearest to a query, anywhere inside the series, exactly. The other options are those of `search`.

        Args:
            id: With `offset` and `length`, and in place of `query`: a stored stretch. It does not match itself.
            channels: With `id`, the channels to take. Otherwise, those to search.
            rate: The query's samples a second. It is then resampled to each recording's rate.
            normalize: In place of the collection's choice.
            exclusion: Matches start more than this far apart: a quarter of the query's length by default.
            with_annotation: Only windows that overlap an annotation with this label, or that passes this filter.
            since: With `until`: only windows that lie wholly in this time.
            min_amplitude: With `max_amplitude`: limits on a window's maximum less its minimum.
        """
        return self._ask(operations.MATCH, locals() | {"packed": True})

    def classify(
        self,
        query: ArrayLike | None = None,
        k: int | None = None,
        *,
        field: str | None = None,
        focus: int | None = None,
        using: str | None = None,
        **options: Any,
    ) -> Classification:
        """Let the nearest neighbours vote on a label. A vote is evidence, not a diagnosis.

        Args:
            field: The metadata field to vote on: "label" by default. Matches vote with an annotation instead.
            focus: Each match votes with its point annotation nearest this sample of the query: the centre by default.
            using: `search` (the default in a collection with a length) or `match`.
            options: Those of that call, such as `id`, `metric` and `exclude_same`.
        """
        own = {"query": query, "k": k, "field": field, "focus": focus, "using": using, "packed": True}
        return self._ask(operations.CLASSIFY, options | own)

    def _pages(self, fields: Json) -> Iterator[Page]:
        cursor = None
        while True:
            yield (page := self._ask(operations.LIST_SERIES, fields | {"cursor": cursor, "limit": MAX_PAGE_SERIES}))
            if (cursor := page.cursor) is None:
                return

    def _change(self, operation: Operation[Asked, Changed], ids: Ids | None, fields: Json) -> Changed:
        if ids is None:
            return self._ask(operation, fields)
        chosen = as_ids(ids)
        if not chosen and fields["filter"] is None:
            return Changed(version=self.info().version)
        try:
            return self._ask(operation, fields | {"ids": chosen})
        except MessageTooLargeError:
            if len(chosen) < 2:
                raise
        halves = []
        for half in (slice(len(chosen) // 2), slice(len(chosen) // 2, None)):
            rows = {"metadata": fields["metadata"][half]} if isinstance(fields.get("metadata"), Sequence) else {}
            halves.append(self._change(operation, chosen[half], fields | rows))
        return Changed(count=halves[0].count + halves[1].count, version=halves[1].version)
