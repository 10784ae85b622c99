from google.protobuf import descriptor_pb2 as _descriptor_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
JSON_FIELD_NUMBER: _ClassVar[int]
json: _descriptor.FieldDescriptor

class Empty(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Array(_message.Message):
    __slots__ = ("values", "shape", "data", "dtype")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    DTYPE_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[float]
    shape: _containers.RepeatedScalarFieldContainer[int]
    data: bytes
    dtype: str
    def __init__(self, values: _Optional[_Iterable[float]] = ..., shape: _Optional[_Iterable[int]] = ..., data: _Optional[bytes] = ..., dtype: _Optional[str] = ...) -> None: ...

class CollectionRequest(_message.Message):
    __slots__ = ("collection",)
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    collection: str
    def __init__(self, collection: _Optional[str] = ...) -> None: ...

class CreateCollectionRequest(_message.Message):
    __slots__ = ("name", "length", "channels", "normalize", "detrend", "representation", "dimensions", "tree", "exist_ok")
    NAME_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    DETREND_FIELD_NUMBER: _ClassVar[int]
    REPRESENTATION_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    EXIST_OK_FIELD_NUMBER: _ClassVar[int]
    name: str
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    normalize: bool
    detrend: bool
    representation: str
    dimensions: int
    tree: str
    exist_ok: bool
    def __init__(self, name: _Optional[str] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., normalize: _Optional[bool] = ..., detrend: _Optional[bool] = ..., representation: _Optional[str] = ..., dimensions: _Optional[int] = ..., tree: _Optional[str] = ..., exist_ok: _Optional[bool] = ...) -> None: ...

class CollectionInfo(_message.Message):
    __slots__ = ("name", "length", "channels", "normalize", "detrend", "representation", "dimensions", "tree", "count", "version", "index")
    NAME_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    DETREND_FIELD_NUMBER: _ClassVar[int]
    REPRESENTATION_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    name: str
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    normalize: bool
    detrend: bool
    representation: str
    dimensions: int
    tree: str
    count: int
    version: int
    index: IndexInfo
    def __init__(self, name: _Optional[str] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., normalize: _Optional[bool] = ..., detrend: _Optional[bool] = ..., representation: _Optional[str] = ..., dimensions: _Optional[int] = ..., tree: _Optional[str] = ..., count: _Optional[int] = ..., version: _Optional[int] = ..., index: _Optional[_Union[IndexInfo, _Mapping]] = ...) -> None: ...

class IndexInfo(_message.Message):
    __slots__ = ("version", "segments", "bytes", "representation", "merging")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    SEGMENTS_FIELD_NUMBER: _ClassVar[int]
    BYTES_FIELD_NUMBER: _ClassVar[int]
    REPRESENTATION_FIELD_NUMBER: _ClassVar[int]
    MERGING_FIELD_NUMBER: _ClassVar[int]
    version: int
    segments: int
    bytes: int
    representation: str
    merging: bool
    def __init__(self, version: _Optional[int] = ..., segments: _Optional[int] = ..., bytes: _Optional[int] = ..., representation: _Optional[str] = ..., merging: _Optional[bool] = ...) -> None: ...

class CollectionList(_message.Message):
    __slots__ = ("collections",)
    COLLECTIONS_FIELD_NUMBER: _ClassVar[int]
    collections: _containers.RepeatedCompositeFieldContainer[CollectionInfo]
    def __init__(self, collections: _Optional[_Iterable[_Union[CollectionInfo, _Mapping]]] = ...) -> None: ...

class NewSeries(_message.Message):
    __slots__ = ("id", "values", "metadata")
    ID_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    id: str
    values: Array
    metadata: str
    def __init__(self, id: _Optional[str] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., metadata: _Optional[str] = ...) -> None: ...

class Batch(_message.Message):
    __slots__ = ("ids", "values", "metadata")
    IDS_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[str]
    values: Array
    metadata: str
    def __init__(self, ids: _Optional[_Iterable[str]] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., metadata: _Optional[str] = ...) -> None: ...

class UpsertRequest(_message.Message):
    __slots__ = ("collection", "series", "batch")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    SERIES_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    collection: str
    series: _containers.RepeatedCompositeFieldContainer[NewSeries]
    batch: Batch
    def __init__(self, collection: _Optional[str] = ..., series: _Optional[_Iterable[_Union[NewSeries, _Mapping]]] = ..., batch: _Optional[_Union[Batch, _Mapping]] = ...) -> None: ...

class LoadPart(_message.Message):
    __slots__ = ("collection", "series", "batch", "continuation", "last")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    SERIES_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    CONTINUATION_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    collection: str
    series: _containers.RepeatedCompositeFieldContainer[NewSeries]
    batch: Batch
    continuation: Array
    last: bool
    def __init__(self, collection: _Optional[str] = ..., series: _Optional[_Iterable[_Union[NewSeries, _Mapping]]] = ..., batch: _Optional[_Union[Batch, _Mapping]] = ..., continuation: _Optional[_Union[Array, _Mapping]] = ..., last: _Optional[bool] = ...) -> None: ...

class Stored(_message.Message):
    __slots__ = ("stored", "replaced", "version", "ids")
    STORED_FIELD_NUMBER: _ClassVar[int]
    REPLACED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    stored: int
    replaced: int
    version: int
    ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, stored: _Optional[int] = ..., replaced: _Optional[int] = ..., version: _Optional[int] = ..., ids: _Optional[_Iterable[str]] = ...) -> None: ...

class GetSeriesRequest(_message.Message):
    __slots__ = ("collection", "id", "packed")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    packed: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., packed: _Optional[bool] = ...) -> None: ...

class Series(_message.Message):
    __slots__ = ("id", "length", "metadata", "values")
    ID_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    id: str
    length: int
    metadata: str
    values: Array
    def __init__(self, id: _Optional[str] = ..., length: _Optional[int] = ..., metadata: _Optional[str] = ..., values: _Optional[_Union[Array, _Mapping]] = ...) -> None: ...

class ListSeriesRequest(_message.Message):
    __slots__ = ("collection", "filter", "cursor", "limit", "with_values", "packed")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    WITH_VALUES_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    collection: str
    filter: str
    cursor: str
    limit: int
    with_values: bool
    packed: bool
    def __init__(self, collection: _Optional[str] = ..., filter: _Optional[str] = ..., cursor: _Optional[str] = ..., limit: _Optional[int] = ..., with_values: _Optional[bool] = ..., packed: _Optional[bool] = ...) -> None: ...

class Page(_message.Message):
    __slots__ = ("series", "cursor")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    series: _containers.RepeatedCompositeFieldContainer[Series]
    cursor: str
    def __init__(self, series: _Optional[_Iterable[_Union[Series, _Mapping]]] = ..., cursor: _Optional[str] = ...) -> None: ...

class CountSeriesRequest(_message.Message):
    __slots__ = ("collection", "filter")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    collection: str
    filter: str
    def __init__(self, collection: _Optional[str] = ..., filter: _Optional[str] = ...) -> None: ...

class Count(_message.Message):
    __slots__ = ("count",)
    COUNT_FIELD_NUMBER: _ClassVar[int]
    count: int
    def __init__(self, count: _Optional[int] = ...) -> None: ...

class DeleteSeriesRequest(_message.Message):
    __slots__ = ("collection", "ids", "filter")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    collection: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    filter: str
    def __init__(self, collection: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., filter: _Optional[str] = ...) -> None: ...

class UpdateMetadataRequest(_message.Message):
    __slots__ = ("collection", "ids", "filter", "metadata", "replace")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    collection: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    filter: str
    metadata: str
    replace: bool
    def __init__(self, collection: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., filter: _Optional[str] = ..., metadata: _Optional[str] = ..., replace: _Optional[bool] = ...) -> None: ...

class Changed(_message.Message):
    __slots__ = ("count", "version")
    COUNT_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    count: int
    version: int
    def __init__(self, count: _Optional[int] = ..., version: _Optional[int] = ...) -> None: ...

class SearchRequest(_message.Message):
    __slots__ = ("collection", "query", "id", "k", "max_distance", "metric", "filter", "group_by", "per_group", "exclude_same", "with_values", "packed")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    MAX_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    GROUP_BY_FIELD_NUMBER: _ClassVar[int]
    PER_GROUP_FIELD_NUMBER: _ClassVar[int]
    EXCLUDE_SAME_FIELD_NUMBER: _ClassVar[int]
    WITH_VALUES_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    collection: str
    query: Array
    id: str
    k: int
    max_distance: float
    metric: str
    filter: str
    group_by: str
    per_group: int
    exclude_same: str
    with_values: bool
    packed: bool
    def __init__(self, collection: _Optional[str] = ..., query: _Optional[_Union[Array, _Mapping]] = ..., id: _Optional[str] = ..., k: _Optional[int] = ..., max_distance: _Optional[float] = ..., metric: _Optional[str] = ..., filter: _Optional[str] = ..., group_by: _Optional[str] = ..., per_group: _Optional[int] = ..., exclude_same: _Optional[str] = ..., with_values: _Optional[bool] = ..., packed: _Optional[bool] = ...) -> None: ...

class SearchManyRequest(_message.Message):
    __slots__ = ("collection", "queries", "ids", "k", "max_distance", "metric", "filter", "group_by", "per_group", "exclude_same", "with_values", "packed")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    QUERIES_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    MAX_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    GROUP_BY_FIELD_NUMBER: _ClassVar[int]
    PER_GROUP_FIELD_NUMBER: _ClassVar[int]
    EXCLUDE_SAME_FIELD_NUMBER: _ClassVar[int]
    WITH_VALUES_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    collection: str
    queries: Array
    ids: _containers.RepeatedScalarFieldContainer[str]
    k: int
    max_distance: float
    metric: str
    filter: str
    group_by: str
    per_group: int
    exclude_same: str
    with_values: bool
    packed: bool
    def __init__(self, collection: _Optional[str] = ..., queries: _Optional[_Union[Array, _Mapping]] = ..., ids: _Optional[_Iterable[str]] = ..., k: _Optional[int] = ..., max_distance: _Optional[float] = ..., metric: _Optional[str] = ..., filter: _Optional[str] = ..., group_by: _Optional[str] = ..., per_group: _Optional[int] = ..., exclude_same: _Optional[str] = ..., with_values: _Optional[bool] = ..., packed: _Optional[bool] = ...) -> None: ...

class Match(_message.Message):
    __slots__ = ("id", "distance", "metadata", "values")
    ID_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    id: str
    distance: float
    metadata: str
    values: Array
    def __init__(self, id: _Optional[str] = ..., distance: _Optional[float] = ..., metadata: _Optional[str] = ..., values: _Optional[_Union[Array, _Mapping]] = ...) -> None: ...

class SearchStats(_message.Message):
    __slots__ = ("series", "admitted", "leaves_read", "code_reads", "raw_reads", "index_ms", "fetch_ms", "verify_ms")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    ADMITTED_FIELD_NUMBER: _ClassVar[int]
    LEAVES_READ_FIELD_NUMBER: _ClassVar[int]
    CODE_READS_FIELD_NUMBER: _ClassVar[int]
    RAW_READS_FIELD_NUMBER: _ClassVar[int]
    INDEX_MS_FIELD_NUMBER: _ClassVar[int]
    FETCH_MS_FIELD_NUMBER: _ClassVar[int]
    VERIFY_MS_FIELD_NUMBER: _ClassVar[int]
    series: int
    admitted: int
    leaves_read: int
    code_reads: int
    raw_reads: int
    index_ms: float
    fetch_ms: float
    verify_ms: float
    def __init__(self, series: _Optional[int] = ..., admitted: _Optional[int] = ..., leaves_read: _Optional[int] = ..., code_reads: _Optional[int] = ..., raw_reads: _Optional[int] = ..., index_ms: _Optional[float] = ..., fetch_ms: _Optional[float] = ..., verify_ms: _Optional[float] = ...) -> None: ...

class SearchResult(_message.Message):
    __slots__ = ("matches", "truncated", "version", "stats")
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    STATS_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedCompositeFieldContainer[Match]
    truncated: bool
    version: int
    stats: SearchStats
    def __init__(self, matches: _Optional[_Iterable[_Union[Match, _Mapping]]] = ..., truncated: _Optional[bool] = ..., version: _Optional[int] = ..., stats: _Optional[_Union[SearchStats, _Mapping]] = ...) -> None: ...

class SearchResults(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[SearchResult]
    def __init__(self, results: _Optional[_Iterable[_Union[SearchResult, _Mapping]]] = ...) -> None: ...
