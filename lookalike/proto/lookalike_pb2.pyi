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
    __slots__ = ("name", "length", "channels", "normalize", "detrend", "representation", "dimensions", "tree", "exist_ok", "max_gap")
    NAME_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    DETREND_FIELD_NUMBER: _ClassVar[int]
    REPRESENTATION_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    EXIST_OK_FIELD_NUMBER: _ClassVar[int]
    MAX_GAP_FIELD_NUMBER: _ClassVar[int]
    name: str
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    normalize: bool
    detrend: bool
    representation: str
    dimensions: int
    tree: str
    exist_ok: bool
    max_gap: float
    def __init__(self, name: _Optional[str] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., normalize: _Optional[bool] = ..., detrend: _Optional[bool] = ..., representation: _Optional[str] = ..., dimensions: _Optional[int] = ..., tree: _Optional[str] = ..., exist_ok: _Optional[bool] = ..., max_gap: _Optional[float] = ...) -> None: ...

class CollectionInfo(_message.Message):
    __slots__ = ("name", "length", "channels", "normalize", "detrend", "representation", "dimensions", "tree", "count", "version", "index", "max_gap")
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
    MAX_GAP_FIELD_NUMBER: _ClassVar[int]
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
    max_gap: float
    def __init__(self, name: _Optional[str] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., normalize: _Optional[bool] = ..., detrend: _Optional[bool] = ..., representation: _Optional[str] = ..., dimensions: _Optional[int] = ..., tree: _Optional[str] = ..., count: _Optional[int] = ..., version: _Optional[int] = ..., index: _Optional[_Union[IndexInfo, _Mapping]] = ..., max_gap: _Optional[float] = ...) -> None: ...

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

class Annotation(_message.Message):
    __slots__ = ("offset", "length", "label", "metadata")
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    offset: int
    length: int
    label: str
    metadata: str
    def __init__(self, offset: _Optional[int] = ..., length: _Optional[int] = ..., label: _Optional[str] = ..., metadata: _Optional[str] = ...) -> None: ...

class Samples(_message.Message):
    __slots__ = ("values", "timestamps", "annotations")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMPS_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    values: Array
    timestamps: Array
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    def __init__(self, values: _Optional[_Union[Array, _Mapping]] = ..., timestamps: _Optional[_Union[Array, _Mapping]] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ...) -> None: ...

class NewSeries(_message.Message):
    __slots__ = ("id", "values", "metadata", "channels", "rate", "start", "timestamps", "annotations")
    ID_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMPS_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    id: str
    values: Array
    metadata: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    rate: float
    start: float
    timestamps: Array
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    def __init__(self, id: _Optional[str] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., metadata: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., rate: _Optional[float] = ..., start: _Optional[float] = ..., timestamps: _Optional[_Union[Array, _Mapping]] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ...) -> None: ...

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
    continuation: Samples
    last: bool
    def __init__(self, collection: _Optional[str] = ..., series: _Optional[_Iterable[_Union[NewSeries, _Mapping]]] = ..., batch: _Optional[_Union[Batch, _Mapping]] = ..., continuation: _Optional[_Union[Samples, _Mapping]] = ..., last: _Optional[bool] = ...) -> None: ...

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
    __slots__ = ("collection", "id", "packed", "offset", "length", "channels")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    packed: bool
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., packed: _Optional[bool] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ...) -> None: ...

class Series(_message.Message):
    __slots__ = ("id", "length", "metadata", "values", "offset", "channels", "rate", "start", "timestamps", "annotations")
    ID_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMPS_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    id: str
    length: int
    metadata: str
    values: Array
    offset: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    rate: float
    start: float
    timestamps: Array
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    def __init__(self, id: _Optional[str] = ..., length: _Optional[int] = ..., metadata: _Optional[str] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., offset: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., rate: _Optional[float] = ..., start: _Optional[float] = ..., timestamps: _Optional[_Union[Array, _Mapping]] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ...) -> None: ...

class ListSeriesRequest(_message.Message):
    __slots__ = ("collection", "filter", "cursor", "limit", "with_values", "packed", "only_ids")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    WITH_VALUES_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    ONLY_IDS_FIELD_NUMBER: _ClassVar[int]
    collection: str
    filter: str
    cursor: str
    limit: int
    with_values: bool
    packed: bool
    only_ids: bool
    def __init__(self, collection: _Optional[str] = ..., filter: _Optional[str] = ..., cursor: _Optional[str] = ..., limit: _Optional[int] = ..., with_values: _Optional[bool] = ..., packed: _Optional[bool] = ..., only_ids: _Optional[bool] = ...) -> None: ...

class Page(_message.Message):
    __slots__ = ("series", "cursor", "ids")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    series: _containers.RepeatedCompositeFieldContainer[Series]
    cursor: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, series: _Optional[_Iterable[_Union[Series, _Mapping]]] = ..., cursor: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ...) -> None: ...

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

class AppendRequest(_message.Message):
    __slots__ = ("collection", "id", "values", "offset", "metadata", "channels", "rate", "start", "timestamps", "annotations")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMPS_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    values: Array
    offset: int
    metadata: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    rate: float
    start: float
    timestamps: Array
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., offset: _Optional[int] = ..., metadata: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., rate: _Optional[float] = ..., start: _Optional[float] = ..., timestamps: _Optional[_Union[Array, _Mapping]] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ...) -> None: ...

class AppendPart(_message.Message):
    __slots__ = ("collection", "id", "values", "offset", "metadata", "channels", "rate", "start", "timestamps", "annotations", "last")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMPS_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    values: Array
    offset: int
    metadata: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    rate: float
    start: float
    timestamps: Array
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    last: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., offset: _Optional[int] = ..., metadata: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., rate: _Optional[float] = ..., start: _Optional[float] = ..., timestamps: _Optional[_Union[Array, _Mapping]] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ..., last: _Optional[bool] = ...) -> None: ...

class Appended(_message.Message):
    __slots__ = ("offset", "length", "version")
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    offset: int
    length: int
    version: int
    def __init__(self, offset: _Optional[int] = ..., length: _Optional[int] = ..., version: _Optional[int] = ...) -> None: ...

class AnnotateRequest(_message.Message):
    __slots__ = ("collection", "id", "annotations", "replace")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    replace: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ..., replace: _Optional[bool] = ...) -> None: ...

class GetOverviewRequest(_message.Message):
    __slots__ = ("collection", "id", "packed", "offset", "length", "channels", "points")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    packed: bool
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    points: int
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., packed: _Optional[bool] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., points: _Optional[int] = ...) -> None: ...

class Overview(_message.Message):
    __slots__ = ("offsets", "times", "channels", "minimum", "maximum")
    OFFSETS_FIELD_NUMBER: _ClassVar[int]
    TIMES_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    MINIMUM_FIELD_NUMBER: _ClassVar[int]
    MAXIMUM_FIELD_NUMBER: _ClassVar[int]
    offsets: _containers.RepeatedScalarFieldContainer[int]
    times: Array
    channels: _containers.RepeatedScalarFieldContainer[str]
    minimum: Array
    maximum: Array
    def __init__(self, offsets: _Optional[_Iterable[int]] = ..., times: _Optional[_Union[Array, _Mapping]] = ..., channels: _Optional[_Iterable[str]] = ..., minimum: _Optional[_Union[Array, _Mapping]] = ..., maximum: _Optional[_Union[Array, _Mapping]] = ...) -> None: ...

class SearchRequest(_message.Message):
    __slots__ = ("collection", "query", "id", "k", "max_distance", "metric", "filter", "group_by", "per_group", "exclude_same", "with_values", "packed", "band", "with_path", "align")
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
    BAND_FIELD_NUMBER: _ClassVar[int]
    WITH_PATH_FIELD_NUMBER: _ClassVar[int]
    ALIGN_FIELD_NUMBER: _ClassVar[int]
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
    band: int
    with_path: bool
    align: bool
    def __init__(self, collection: _Optional[str] = ..., query: _Optional[_Union[Array, _Mapping]] = ..., id: _Optional[str] = ..., k: _Optional[int] = ..., max_distance: _Optional[float] = ..., metric: _Optional[str] = ..., filter: _Optional[str] = ..., group_by: _Optional[str] = ..., per_group: _Optional[int] = ..., exclude_same: _Optional[str] = ..., with_values: _Optional[bool] = ..., packed: _Optional[bool] = ..., band: _Optional[int] = ..., with_path: _Optional[bool] = ..., align: _Optional[bool] = ...) -> None: ...

class SearchManyRequest(_message.Message):
    __slots__ = ("collection", "queries", "ids", "k", "max_distance", "metric", "filter", "group_by", "per_group", "exclude_same", "with_values", "packed", "band", "with_path", "align")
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
    BAND_FIELD_NUMBER: _ClassVar[int]
    WITH_PATH_FIELD_NUMBER: _ClassVar[int]
    ALIGN_FIELD_NUMBER: _ClassVar[int]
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
    band: int
    with_path: bool
    align: bool
    def __init__(self, collection: _Optional[str] = ..., queries: _Optional[_Union[Array, _Mapping]] = ..., ids: _Optional[_Iterable[str]] = ..., k: _Optional[int] = ..., max_distance: _Optional[float] = ..., metric: _Optional[str] = ..., filter: _Optional[str] = ..., group_by: _Optional[str] = ..., per_group: _Optional[int] = ..., exclude_same: _Optional[str] = ..., with_values: _Optional[bool] = ..., packed: _Optional[bool] = ..., band: _Optional[int] = ..., with_path: _Optional[bool] = ..., align: _Optional[bool] = ...) -> None: ...

class Match(_message.Message):
    __slots__ = ("id", "distance", "metadata", "values", "offset", "path")
    ID_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    id: str
    distance: float
    metadata: str
    values: Array
    offset: int
    path: str
    def __init__(self, id: _Optional[str] = ..., distance: _Optional[float] = ..., metadata: _Optional[str] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., offset: _Optional[int] = ..., path: _Optional[str] = ...) -> None: ...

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

class MatchRequest(_message.Message):
    __slots__ = ("collection", "query", "id", "k", "max_distance", "metric", "filter", "group_by", "per_group", "exclude_same", "with_values", "packed", "band", "with_path", "offset", "length", "channels", "rate", "normalize", "exclusion", "since", "until", "with_annotation", "without_annotation", "min_amplitude", "max_amplitude")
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
    BAND_FIELD_NUMBER: _ClassVar[int]
    WITH_PATH_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    EXCLUSION_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    WITH_ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    WITHOUT_ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    MIN_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
    MAX_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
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
    band: int
    with_path: bool
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    rate: float
    normalize: bool
    exclusion: int
    since: float
    until: float
    with_annotation: str
    without_annotation: str
    min_amplitude: float
    max_amplitude: float
    def __init__(self, collection: _Optional[str] = ..., query: _Optional[_Union[Array, _Mapping]] = ..., id: _Optional[str] = ..., k: _Optional[int] = ..., max_distance: _Optional[float] = ..., metric: _Optional[str] = ..., filter: _Optional[str] = ..., group_by: _Optional[str] = ..., per_group: _Optional[int] = ..., exclude_same: _Optional[str] = ..., with_values: _Optional[bool] = ..., packed: _Optional[bool] = ..., band: _Optional[int] = ..., with_path: _Optional[bool] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., rate: _Optional[float] = ..., normalize: _Optional[bool] = ..., exclusion: _Optional[int] = ..., since: _Optional[float] = ..., until: _Optional[float] = ..., with_annotation: _Optional[str] = ..., without_annotation: _Optional[str] = ..., min_amplitude: _Optional[float] = ..., max_amplitude: _Optional[float] = ...) -> None: ...

class Window(_message.Message):
    __slots__ = ("id", "distance", "metadata", "values", "offset", "path", "length", "channel", "time", "annotations")
    ID_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNEL_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    id: str
    distance: float
    metadata: str
    values: Array
    offset: int
    path: str
    length: int
    channel: str
    time: float
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    def __init__(self, id: _Optional[str] = ..., distance: _Optional[float] = ..., metadata: _Optional[str] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., offset: _Optional[int] = ..., path: _Optional[str] = ..., length: _Optional[int] = ..., channel: _Optional[str] = ..., time: _Optional[float] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ...) -> None: ...

class MatchStats(_message.Message):
    __slots__ = ("windows", "code_reads", "raw_reads", "index_ms", "fetch_ms", "verify_ms")
    WINDOWS_FIELD_NUMBER: _ClassVar[int]
    CODE_READS_FIELD_NUMBER: _ClassVar[int]
    RAW_READS_FIELD_NUMBER: _ClassVar[int]
    INDEX_MS_FIELD_NUMBER: _ClassVar[int]
    FETCH_MS_FIELD_NUMBER: _ClassVar[int]
    VERIFY_MS_FIELD_NUMBER: _ClassVar[int]
    windows: int
    code_reads: int
    raw_reads: int
    index_ms: float
    fetch_ms: float
    verify_ms: float
    def __init__(self, windows: _Optional[int] = ..., code_reads: _Optional[int] = ..., raw_reads: _Optional[int] = ..., index_ms: _Optional[float] = ..., fetch_ms: _Optional[float] = ..., verify_ms: _Optional[float] = ...) -> None: ...

class MatchResult(_message.Message):
    __slots__ = ("matches", "truncated", "version", "stats", "lacking_channels")
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    STATS_FIELD_NUMBER: _ClassVar[int]
    LACKING_CHANNELS_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedCompositeFieldContainer[Window]
    truncated: bool
    version: int
    stats: MatchStats
    lacking_channels: int
    def __init__(self, matches: _Optional[_Iterable[_Union[Window, _Mapping]]] = ..., truncated: _Optional[bool] = ..., version: _Optional[int] = ..., stats: _Optional[_Union[MatchStats, _Mapping]] = ..., lacking_channels: _Optional[int] = ...) -> None: ...

class ClassifyRequest(_message.Message):
    __slots__ = ("collection", "query", "id", "k", "max_distance", "metric", "filter", "group_by", "per_group", "exclude_same", "with_values", "packed", "band", "with_path", "align", "offset", "length", "channels", "rate", "normalize", "exclusion", "since", "until", "with_annotation", "without_annotation", "min_amplitude", "max_amplitude", "using", "field", "focus")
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
    BAND_FIELD_NUMBER: _ClassVar[int]
    WITH_PATH_FIELD_NUMBER: _ClassVar[int]
    ALIGN_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    EXCLUSION_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    WITH_ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    WITHOUT_ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    MIN_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
    MAX_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
    USING_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    FOCUS_FIELD_NUMBER: _ClassVar[int]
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
    band: int
    with_path: bool
    align: bool
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    rate: float
    normalize: bool
    exclusion: int
    since: float
    until: float
    with_annotation: str
    without_annotation: str
    min_amplitude: float
    max_amplitude: float
    using: str
    field: str
    focus: int
    def __init__(self, collection: _Optional[str] = ..., query: _Optional[_Union[Array, _Mapping]] = ..., id: _Optional[str] = ..., k: _Optional[int] = ..., max_distance: _Optional[float] = ..., metric: _Optional[str] = ..., filter: _Optional[str] = ..., group_by: _Optional[str] = ..., per_group: _Optional[int] = ..., exclude_same: _Optional[str] = ..., with_values: _Optional[bool] = ..., packed: _Optional[bool] = ..., band: _Optional[int] = ..., with_path: _Optional[bool] = ..., align: _Optional[bool] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., rate: _Optional[float] = ..., normalize: _Optional[bool] = ..., exclusion: _Optional[int] = ..., since: _Optional[float] = ..., until: _Optional[float] = ..., with_annotation: _Optional[str] = ..., without_annotation: _Optional[str] = ..., min_amplitude: _Optional[float] = ..., max_amplitude: _Optional[float] = ..., using: _Optional[str] = ..., field: _Optional[str] = ..., focus: _Optional[int] = ...) -> None: ...

class Vote(_message.Message):
    __slots__ = ("label", "count", "share")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    label: str
    count: int
    share: float
    def __init__(self, label: _Optional[str] = ..., count: _Optional[int] = ..., share: _Optional[float] = ...) -> None: ...

class Neighbour(_message.Message):
    __slots__ = ("id", "distance", "metadata", "values", "offset", "path", "length", "channel", "time", "annotations", "vote")
    ID_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNEL_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    VOTE_FIELD_NUMBER: _ClassVar[int]
    id: str
    distance: float
    metadata: str
    values: Array
    offset: int
    path: str
    length: int
    channel: str
    time: float
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    vote: str
    def __init__(self, id: _Optional[str] = ..., distance: _Optional[float] = ..., metadata: _Optional[str] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., offset: _Optional[int] = ..., path: _Optional[str] = ..., length: _Optional[int] = ..., channel: _Optional[str] = ..., time: _Optional[float] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ..., vote: _Optional[str] = ...) -> None: ...

class Classification(_message.Message):
    __slots__ = ("label", "votes", "matches", "version", "lacking_channels")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    VOTES_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    LACKING_CHANNELS_FIELD_NUMBER: _ClassVar[int]
    label: str
    votes: _containers.RepeatedCompositeFieldContainer[Vote]
    matches: _containers.RepeatedCompositeFieldContainer[Neighbour]
    version: int
    lacking_channels: int
    def __init__(self, label: _Optional[str] = ..., votes: _Optional[_Iterable[_Union[Vote, _Mapping]]] = ..., matches: _Optional[_Iterable[_Union[Neighbour, _Mapping]]] = ..., version: _Optional[int] = ..., lacking_channels: _Optional[int] = ...) -> None: ...
