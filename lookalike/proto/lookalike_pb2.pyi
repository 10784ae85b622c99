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

class CreateKeyRequest(_message.Message):
    __slots__ = ("name", "permission", "collections")
    NAME_FIELD_NUMBER: _ClassVar[int]
    PERMISSION_FIELD_NUMBER: _ClassVar[int]
    COLLECTIONS_FIELD_NUMBER: _ClassVar[int]
    name: str
    permission: str
    collections: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., permission: _Optional[str] = ..., collections: _Optional[_Iterable[str]] = ...) -> None: ...

class KeyRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class KeyInfo(_message.Message):
    __slots__ = ("name", "permission", "collections", "created", "revoked", "key")
    NAME_FIELD_NUMBER: _ClassVar[int]
    PERMISSION_FIELD_NUMBER: _ClassVar[int]
    COLLECTIONS_FIELD_NUMBER: _ClassVar[int]
    CREATED_FIELD_NUMBER: _ClassVar[int]
    REVOKED_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    name: str
    permission: str
    collections: _containers.RepeatedScalarFieldContainer[str]
    created: float
    revoked: float
    key: str
    def __init__(self, name: _Optional[str] = ..., permission: _Optional[str] = ..., collections: _Optional[_Iterable[str]] = ..., created: _Optional[float] = ..., revoked: _Optional[float] = ..., key: _Optional[str] = ...) -> None: ...

class KeyList(_message.Message):
    __slots__ = ("keys",)
    KEYS_FIELD_NUMBER: _ClassVar[int]
    keys: _containers.RepeatedCompositeFieldContainer[KeyInfo]
    def __init__(self, keys: _Optional[_Iterable[_Union[KeyInfo, _Mapping]]] = ...) -> None: ...

class CollectionRequest(_message.Message):
    __slots__ = ("collection",)
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    collection: str
    def __init__(self, collection: _Optional[str] = ...) -> None: ...

class CreateCollectionRequest(_message.Message):
    __slots__ = ("name", "length", "channels", "normalize", "detrend", "representation", "dimensions", "tree", "exist_ok", "max_gap", "keep_samples", "keep_seconds", "shards")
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
    KEEP_SAMPLES_FIELD_NUMBER: _ClassVar[int]
    KEEP_SECONDS_FIELD_NUMBER: _ClassVar[int]
    SHARDS_FIELD_NUMBER: _ClassVar[int]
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
    keep_samples: int
    keep_seconds: float
    shards: int
    def __init__(self, name: _Optional[str] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., normalize: _Optional[bool] = ..., detrend: _Optional[bool] = ..., representation: _Optional[str] = ..., dimensions: _Optional[int] = ..., tree: _Optional[str] = ..., exist_ok: _Optional[bool] = ..., max_gap: _Optional[float] = ..., keep_samples: _Optional[int] = ..., keep_seconds: _Optional[float] = ..., shards: _Optional[int] = ...) -> None: ...

class CollectionInfo(_message.Message):
    __slots__ = ("name", "length", "channels", "normalize", "detrend", "representation", "dimensions", "tree", "count", "version", "index", "max_gap", "keep_samples", "keep_seconds", "shards")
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
    KEEP_SAMPLES_FIELD_NUMBER: _ClassVar[int]
    KEEP_SECONDS_FIELD_NUMBER: _ClassVar[int]
    SHARDS_FIELD_NUMBER: _ClassVar[int]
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
    keep_samples: int
    keep_seconds: float
    shards: int
    def __init__(self, name: _Optional[str] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., normalize: _Optional[bool] = ..., detrend: _Optional[bool] = ..., representation: _Optional[str] = ..., dimensions: _Optional[int] = ..., tree: _Optional[str] = ..., count: _Optional[int] = ..., version: _Optional[int] = ..., index: _Optional[_Union[IndexInfo, _Mapping]] = ..., max_gap: _Optional[float] = ..., keep_samples: _Optional[int] = ..., keep_seconds: _Optional[float] = ..., shards: _Optional[int] = ...) -> None: ...

class IndexInfo(_message.Message):
    __slots__ = ("version", "segments", "bytes", "representation", "merging", "tree")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    SEGMENTS_FIELD_NUMBER: _ClassVar[int]
    BYTES_FIELD_NUMBER: _ClassVar[int]
    REPRESENTATION_FIELD_NUMBER: _ClassVar[int]
    MERGING_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    version: int
    segments: int
    bytes: int
    representation: str
    merging: bool
    tree: str
    def __init__(self, version: _Optional[int] = ..., segments: _Optional[int] = ..., bytes: _Optional[int] = ..., representation: _Optional[str] = ..., merging: _Optional[bool] = ..., tree: _Optional[str] = ...) -> None: ...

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
    __slots__ = ("id", "length", "metadata", "values", "offset", "channels", "rate", "start", "timestamps", "annotations", "kept_from")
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
    KEPT_FROM_FIELD_NUMBER: _ClassVar[int]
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
    kept_from: int
    def __init__(self, id: _Optional[str] = ..., length: _Optional[int] = ..., metadata: _Optional[str] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., offset: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., rate: _Optional[float] = ..., start: _Optional[float] = ..., timestamps: _Optional[_Union[Array, _Mapping]] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ..., kept_from: _Optional[int] = ...) -> None: ...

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

class Addition(_message.Message):
    __slots__ = ("id", "values", "offset", "metadata", "channels", "rate", "start", "timestamps", "annotations")
    ID_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMPS_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    id: str
    values: Array
    offset: int
    metadata: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    rate: float
    start: float
    timestamps: Array
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    def __init__(self, id: _Optional[str] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., offset: _Optional[int] = ..., metadata: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., rate: _Optional[float] = ..., start: _Optional[float] = ..., timestamps: _Optional[_Union[Array, _Mapping]] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ...) -> None: ...

class AppendManyRequest(_message.Message):
    __slots__ = ("collection", "appends")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    APPENDS_FIELD_NUMBER: _ClassVar[int]
    collection: str
    appends: _containers.RepeatedCompositeFieldContainer[Addition]
    def __init__(self, collection: _Optional[str] = ..., appends: _Optional[_Iterable[_Union[Addition, _Mapping]]] = ...) -> None: ...

class AppendedMany(_message.Message):
    __slots__ = ("offsets", "lengths", "version")
    OFFSETS_FIELD_NUMBER: _ClassVar[int]
    LENGTHS_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    offsets: _containers.RepeatedScalarFieldContainer[int]
    lengths: _containers.RepeatedScalarFieldContainer[int]
    version: int
    def __init__(self, offsets: _Optional[_Iterable[int]] = ..., lengths: _Optional[_Iterable[int]] = ..., version: _Optional[int] = ...) -> None: ...

class SetRetentionRequest(_message.Message):
    __slots__ = ("collection", "keep_samples", "keep_seconds")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    KEEP_SAMPLES_FIELD_NUMBER: _ClassVar[int]
    KEEP_SECONDS_FIELD_NUMBER: _ClassVar[int]
    collection: str
    keep_samples: int
    keep_seconds: float
    def __init__(self, collection: _Optional[str] = ..., keep_samples: _Optional[int] = ..., keep_seconds: _Optional[float] = ...) -> None: ...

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
    __slots__ = ("collection", "id", "packed", "offset", "length", "channels", "points", "with_annotations")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    WITH_ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    packed: bool
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    points: int
    with_annotations: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., packed: _Optional[bool] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., points: _Optional[int] = ..., with_annotations: _Optional[bool] = ...) -> None: ...

class Overview(_message.Message):
    __slots__ = ("offsets", "times", "channels", "minimum", "maximum", "annotations")
    OFFSETS_FIELD_NUMBER: _ClassVar[int]
    TIMES_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    MINIMUM_FIELD_NUMBER: _ClassVar[int]
    MAXIMUM_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    offsets: _containers.RepeatedScalarFieldContainer[int]
    times: Array
    channels: _containers.RepeatedScalarFieldContainer[str]
    minimum: Array
    maximum: Array
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    def __init__(self, offsets: _Optional[_Iterable[int]] = ..., times: _Optional[_Union[Array, _Mapping]] = ..., channels: _Optional[_Iterable[str]] = ..., minimum: _Optional[_Union[Array, _Mapping]] = ..., maximum: _Optional[_Union[Array, _Mapping]] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ...) -> None: ...

class SearchRequest(_message.Message):
    __slots__ = ("collection", "query", "id", "k", "max_distance", "metric", "filter", "group_by", "per_group", "exclude_same", "with_values", "packed", "band", "with_path", "align", "weights")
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
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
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
    weights: Array
    def __init__(self, collection: _Optional[str] = ..., query: _Optional[_Union[Array, _Mapping]] = ..., id: _Optional[str] = ..., k: _Optional[int] = ..., max_distance: _Optional[float] = ..., metric: _Optional[str] = ..., filter: _Optional[str] = ..., group_by: _Optional[str] = ..., per_group: _Optional[int] = ..., exclude_same: _Optional[str] = ..., with_values: _Optional[bool] = ..., packed: _Optional[bool] = ..., band: _Optional[int] = ..., with_path: _Optional[bool] = ..., align: _Optional[bool] = ..., weights: _Optional[_Union[Array, _Mapping]] = ...) -> None: ...

class SearchManyRequest(_message.Message):
    __slots__ = ("collection", "queries", "ids", "k", "max_distance", "metric", "filter", "group_by", "per_group", "exclude_same", "with_values", "packed", "band", "with_path", "align", "weights")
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
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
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
    weights: Array
    def __init__(self, collection: _Optional[str] = ..., queries: _Optional[_Union[Array, _Mapping]] = ..., ids: _Optional[_Iterable[str]] = ..., k: _Optional[int] = ..., max_distance: _Optional[float] = ..., metric: _Optional[str] = ..., filter: _Optional[str] = ..., group_by: _Optional[str] = ..., per_group: _Optional[int] = ..., exclude_same: _Optional[str] = ..., with_values: _Optional[bool] = ..., packed: _Optional[bool] = ..., band: _Optional[int] = ..., with_path: _Optional[bool] = ..., align: _Optional[bool] = ..., weights: _Optional[_Union[Array, _Mapping]] = ...) -> None: ...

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
    __slots__ = ("series", "admitted", "leaves_read", "code_reads", "raw_reads", "index_ms", "fetch_ms", "verify_ms", "device")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    ADMITTED_FIELD_NUMBER: _ClassVar[int]
    LEAVES_READ_FIELD_NUMBER: _ClassVar[int]
    CODE_READS_FIELD_NUMBER: _ClassVar[int]
    RAW_READS_FIELD_NUMBER: _ClassVar[int]
    INDEX_MS_FIELD_NUMBER: _ClassVar[int]
    FETCH_MS_FIELD_NUMBER: _ClassVar[int]
    VERIFY_MS_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    series: int
    admitted: int
    leaves_read: int
    code_reads: int
    raw_reads: int
    index_ms: float
    fetch_ms: float
    verify_ms: float
    device: str
    def __init__(self, series: _Optional[int] = ..., admitted: _Optional[int] = ..., leaves_read: _Optional[int] = ..., code_reads: _Optional[int] = ..., raw_reads: _Optional[int] = ..., index_ms: _Optional[float] = ..., fetch_ms: _Optional[float] = ..., verify_ms: _Optional[float] = ..., device: _Optional[str] = ...) -> None: ...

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
    __slots__ = ("windows", "code_reads", "raw_reads", "index_ms", "fetch_ms", "verify_ms", "device")
    WINDOWS_FIELD_NUMBER: _ClassVar[int]
    CODE_READS_FIELD_NUMBER: _ClassVar[int]
    RAW_READS_FIELD_NUMBER: _ClassVar[int]
    INDEX_MS_FIELD_NUMBER: _ClassVar[int]
    FETCH_MS_FIELD_NUMBER: _ClassVar[int]
    VERIFY_MS_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    windows: int
    code_reads: int
    raw_reads: int
    index_ms: float
    fetch_ms: float
    verify_ms: float
    device: str
    def __init__(self, windows: _Optional[int] = ..., code_reads: _Optional[int] = ..., raw_reads: _Optional[int] = ..., index_ms: _Optional[float] = ..., fetch_ms: _Optional[float] = ..., verify_ms: _Optional[float] = ..., device: _Optional[str] = ...) -> None: ...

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

class FindPassingRequest(_message.Message):
    __slots__ = ("collection", "low", "high", "since", "until", "samples_only", "filter", "limit")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_ONLY_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    low: Array
    high: Array
    since: float
    until: float
    samples_only: bool
    filter: str
    limit: int
    def __init__(self, collection: _Optional[str] = ..., low: _Optional[_Union[Array, _Mapping]] = ..., high: _Optional[_Union[Array, _Mapping]] = ..., since: _Optional[float] = ..., until: _Optional[float] = ..., samples_only: _Optional[bool] = ..., filter: _Optional[str] = ..., limit: _Optional[int] = ...) -> None: ...

class Passage(_message.Message):
    __slots__ = ("id", "offset", "entered", "left", "metadata")
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    ENTERED_FIELD_NUMBER: _ClassVar[int]
    LEFT_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    id: str
    offset: int
    entered: float
    left: float
    metadata: str
    def __init__(self, id: _Optional[str] = ..., offset: _Optional[int] = ..., entered: _Optional[float] = ..., left: _Optional[float] = ..., metadata: _Optional[str] = ...) -> None: ...

class PassingStats(_message.Message):
    __slots__ = ("series", "boxes", "samples_read")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    BOXES_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_READ_FIELD_NUMBER: _ClassVar[int]
    series: int
    boxes: int
    samples_read: int
    def __init__(self, series: _Optional[int] = ..., boxes: _Optional[int] = ..., samples_read: _Optional[int] = ...) -> None: ...

class Passing(_message.Message):
    __slots__ = ("paths", "truncated", "version", "stats")
    PATHS_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    STATS_FIELD_NUMBER: _ClassVar[int]
    paths: _containers.RepeatedCompositeFieldContainer[Passage]
    truncated: bool
    version: int
    stats: PassingStats
    def __init__(self, paths: _Optional[_Iterable[_Union[Passage, _Mapping]]] = ..., truncated: _Optional[bool] = ..., version: _Optional[int] = ..., stats: _Optional[_Union[PassingStats, _Mapping]] = ...) -> None: ...

class ReindexRequest(_message.Message):
    __slots__ = ("collection", "representation", "dimensions", "tree", "shards")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    REPRESENTATION_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    SHARDS_FIELD_NUMBER: _ClassVar[int]
    collection: str
    representation: str
    dimensions: int
    tree: str
    shards: int
    def __init__(self, collection: _Optional[str] = ..., representation: _Optional[str] = ..., dimensions: _Optional[int] = ..., tree: _Optional[str] = ..., shards: _Optional[int] = ...) -> None: ...

class CheckIndexRequest(_message.Message):
    __slots__ = ("collection", "full")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    FULL_FIELD_NUMBER: _ClassVar[int]
    collection: str
    full: bool
    def __init__(self, collection: _Optional[str] = ..., full: _Optional[bool] = ...) -> None: ...

class IndexCheck(_message.Message):
    __slots__ = ("version", "series", "compared", "problems")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    SERIES_FIELD_NUMBER: _ClassVar[int]
    COMPARED_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    version: int
    series: int
    compared: int
    problems: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, version: _Optional[int] = ..., series: _Optional[int] = ..., compared: _Optional[int] = ..., problems: _Optional[_Iterable[str]] = ...) -> None: ...

class AdviseRequest(_message.Message):
    __slots__ = ("collection", "representations", "dimensions", "sample", "k")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    REPRESENTATIONS_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    collection: str
    representations: _containers.RepeatedScalarFieldContainer[str]
    dimensions: _containers.RepeatedScalarFieldContainer[int]
    sample: int
    k: int
    def __init__(self, collection: _Optional[str] = ..., representations: _Optional[_Iterable[str]] = ..., dimensions: _Optional[_Iterable[int]] = ..., sample: _Optional[int] = ..., k: _Optional[int] = ...) -> None: ...

class Outcome(_message.Message):
    __slots__ = ("representation", "dimensions", "tightness", "candidates", "raw_reads", "bytes", "query_ms")
    REPRESENTATION_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    TIGHTNESS_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    RAW_READS_FIELD_NUMBER: _ClassVar[int]
    BYTES_FIELD_NUMBER: _ClassVar[int]
    QUERY_MS_FIELD_NUMBER: _ClassVar[int]
    representation: str
    dimensions: int
    tightness: float
    candidates: float
    raw_reads: float
    bytes: float
    query_ms: float
    def __init__(self, representation: _Optional[str] = ..., dimensions: _Optional[int] = ..., tightness: _Optional[float] = ..., candidates: _Optional[float] = ..., raw_reads: _Optional[float] = ..., bytes: _Optional[float] = ..., query_ms: _Optional[float] = ...) -> None: ...

class Advice(_message.Message):
    __slots__ = ("representation", "dimensions", "reason", "outcomes", "series", "queries", "version")
    REPRESENTATION_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    SERIES_FIELD_NUMBER: _ClassVar[int]
    QUERIES_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    representation: str
    dimensions: int
    reason: str
    outcomes: _containers.RepeatedCompositeFieldContainer[Outcome]
    series: int
    queries: int
    version: int
    def __init__(self, representation: _Optional[str] = ..., dimensions: _Optional[int] = ..., reason: _Optional[str] = ..., outcomes: _Optional[_Iterable[_Union[Outcome, _Mapping]]] = ..., series: _Optional[int] = ..., queries: _Optional[int] = ..., version: _Optional[int] = ...) -> None: ...

class RepresentRequest(_message.Message):
    __slots__ = ("values", "collection", "id", "offset", "length", "channels", "packed", "representation", "dimensions", "alphabet", "normalize")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    REPRESENTATION_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    ALPHABET_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    values: Array
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    packed: bool
    representation: str
    dimensions: int
    alphabet: int
    normalize: bool
    def __init__(self, values: _Optional[_Union[Array, _Mapping]] = ..., collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., packed: _Optional[bool] = ..., representation: _Optional[str] = ..., dimensions: _Optional[int] = ..., alphabet: _Optional[int] = ..., normalize: _Optional[bool] = ...) -> None: ...

class Represented(_message.Message):
    __slots__ = ("representation", "coefficients", "word", "positions", "values", "reconstruction", "error", "energy_kept", "offset")
    REPRESENTATION_FIELD_NUMBER: _ClassVar[int]
    COEFFICIENTS_FIELD_NUMBER: _ClassVar[int]
    WORD_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    RECONSTRUCTION_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    ENERGY_KEPT_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    representation: str
    coefficients: Array
    word: str
    positions: Integers
    values: Array
    reconstruction: Array
    error: float
    energy_kept: float
    offset: int
    def __init__(self, representation: _Optional[str] = ..., coefficients: _Optional[_Union[Array, _Mapping]] = ..., word: _Optional[str] = ..., positions: _Optional[_Union[Integers, _Mapping]] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., reconstruction: _Optional[_Union[Array, _Mapping]] = ..., error: _Optional[float] = ..., energy_kept: _Optional[float] = ..., offset: _Optional[int] = ...) -> None: ...

class FindWordsRequest(_message.Message):
    __slots__ = ("values", "collection", "id", "offset", "length", "channels", "packed", "window", "dimensions", "alphabet", "keep_repeats")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    ALPHABET_FIELD_NUMBER: _ClassVar[int]
    KEEP_REPEATS_FIELD_NUMBER: _ClassVar[int]
    values: Array
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    packed: bool
    window: int
    dimensions: int
    alphabet: int
    keep_repeats: bool
    def __init__(self, values: _Optional[_Union[Array, _Mapping]] = ..., collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., packed: _Optional[bool] = ..., window: _Optional[int] = ..., dimensions: _Optional[int] = ..., alphabet: _Optional[int] = ..., keep_repeats: _Optional[bool] = ...) -> None: ...

class Words(_message.Message):
    __slots__ = ("words", "offsets", "windows", "window", "values", "offset")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    OFFSETS_FIELD_NUMBER: _ClassVar[int]
    WINDOWS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    offsets: Integers
    windows: int
    window: int
    values: Array
    offset: int
    def __init__(self, words: _Optional[_Iterable[str]] = ..., offsets: _Optional[_Union[Integers, _Mapping]] = ..., windows: _Optional[int] = ..., window: _Optional[int] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., offset: _Optional[int] = ...) -> None: ...

class FindSegmentsRequest(_message.Message):
    __slots__ = ("values", "collection", "id", "offset", "length", "channels", "packed", "max_error")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    MAX_ERROR_FIELD_NUMBER: _ClassVar[int]
    values: Array
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    packed: bool
    max_error: float
    def __init__(self, values: _Optional[_Union[Array, _Mapping]] = ..., collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., packed: _Optional[bool] = ..., max_error: _Optional[float] = ...) -> None: ...

class Segments(_message.Message):
    __slots__ = ("starts", "stops", "levels", "slopes", "values", "reconstruction", "error", "offset")
    STARTS_FIELD_NUMBER: _ClassVar[int]
    STOPS_FIELD_NUMBER: _ClassVar[int]
    LEVELS_FIELD_NUMBER: _ClassVar[int]
    SLOPES_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    RECONSTRUCTION_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    starts: Integers
    stops: Integers
    levels: Array
    slopes: Array
    values: Array
    reconstruction: Array
    error: float
    offset: int
    def __init__(self, starts: _Optional[_Union[Integers, _Mapping]] = ..., stops: _Optional[_Union[Integers, _Mapping]] = ..., levels: _Optional[_Union[Array, _Mapping]] = ..., slopes: _Optional[_Union[Array, _Mapping]] = ..., values: _Optional[_Union[Array, _Mapping]] = ..., reconstruction: _Optional[_Union[Array, _Mapping]] = ..., error: _Optional[float] = ..., offset: _Optional[int] = ...) -> None: ...

class Integers(_message.Message):
    __slots__ = ("values", "data")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[int]
    data: bytes
    def __init__(self, values: _Optional[_Iterable[int]] = ..., data: _Optional[bytes] = ...) -> None: ...

class ListJobsRequest(_message.Message):
    __slots__ = ("collection", "state", "limit", "cursor")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    collection: str
    state: str
    limit: int
    cursor: str
    def __init__(self, collection: _Optional[str] = ..., state: _Optional[str] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ...) -> None: ...

class JobList(_message.Message):
    __slots__ = ("jobs", "cursor")
    JOBS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    jobs: _containers.RepeatedCompositeFieldContainer[JobInfo]
    cursor: str
    def __init__(self, jobs: _Optional[_Iterable[_Union[JobInfo, _Mapping]]] = ..., cursor: _Optional[str] = ...) -> None: ...

class JobInfo(_message.Message):
    __slots__ = ("id", "kind", "collection", "state", "progress", "options", "created", "started", "finished", "error", "error_code")
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    CREATED_FIELD_NUMBER: _ClassVar[int]
    STARTED_FIELD_NUMBER: _ClassVar[int]
    FINISHED_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    ERROR_CODE_FIELD_NUMBER: _ClassVar[int]
    id: str
    kind: str
    collection: str
    state: str
    progress: float
    options: str
    created: float
    started: float
    finished: float
    error: str
    error_code: str
    def __init__(self, id: _Optional[str] = ..., kind: _Optional[str] = ..., collection: _Optional[str] = ..., state: _Optional[str] = ..., progress: _Optional[float] = ..., options: _Optional[str] = ..., created: _Optional[float] = ..., started: _Optional[float] = ..., finished: _Optional[float] = ..., error: _Optional[str] = ..., error_code: _Optional[str] = ...) -> None: ...

class SubmittedJob(_message.Message):
    __slots__ = ("id", "kind", "collection", "state", "progress", "options", "created", "started", "finished", "error", "error_code", "result")
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    CREATED_FIELD_NUMBER: _ClassVar[int]
    STARTED_FIELD_NUMBER: _ClassVar[int]
    FINISHED_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    ERROR_CODE_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    id: str
    kind: str
    collection: str
    state: str
    progress: float
    options: str
    created: float
    started: float
    finished: float
    error: str
    error_code: str
    result: JobResult
    def __init__(self, id: _Optional[str] = ..., kind: _Optional[str] = ..., collection: _Optional[str] = ..., state: _Optional[str] = ..., progress: _Optional[float] = ..., options: _Optional[str] = ..., created: _Optional[float] = ..., started: _Optional[float] = ..., finished: _Optional[float] = ..., error: _Optional[str] = ..., error_code: _Optional[str] = ..., result: _Optional[_Union[JobResult, _Mapping]] = ...) -> None: ...

class GetJobRequest(_message.Message):
    __slots__ = ("job", "wait")
    JOB_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    job: str
    wait: float
    def __init__(self, job: _Optional[str] = ..., wait: _Optional[float] = ...) -> None: ...

class GetJobResultRequest(_message.Message):
    __slots__ = ("job", "wait", "partial", "packed", "points")
    JOB_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    job: str
    wait: float
    partial: bool
    packed: bool
    points: int
    def __init__(self, job: _Optional[str] = ..., wait: _Optional[float] = ..., partial: _Optional[bool] = ..., packed: _Optional[bool] = ..., points: _Optional[int] = ...) -> None: ...

class JobResult(_message.Message):
    __slots__ = ("job", "profile", "motifs", "discords", "compare", "regimes", "chains", "snippets", "density", "rules", "shapelets", "consensus", "cluster", "distances", "diagnose", "backtest", "device")
    JOB_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    MOTIFS_FIELD_NUMBER: _ClassVar[int]
    DISCORDS_FIELD_NUMBER: _ClassVar[int]
    COMPARE_FIELD_NUMBER: _ClassVar[int]
    REGIMES_FIELD_NUMBER: _ClassVar[int]
    CHAINS_FIELD_NUMBER: _ClassVar[int]
    SNIPPETS_FIELD_NUMBER: _ClassVar[int]
    DENSITY_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    SHAPELETS_FIELD_NUMBER: _ClassVar[int]
    CONSENSUS_FIELD_NUMBER: _ClassVar[int]
    CLUSTER_FIELD_NUMBER: _ClassVar[int]
    DISTANCES_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSE_FIELD_NUMBER: _ClassVar[int]
    BACKTEST_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    job: JobInfo
    profile: Profile
    motifs: Motifs
    discords: Discords
    compare: Comparison
    regimes: Regimes
    chains: Chains
    snippets: Snippets
    density: Density
    rules: Rules
    shapelets: Shapelets
    consensus: Consensus
    cluster: Clusters
    distances: Distances
    diagnose: Diagnosis
    backtest: Backtest
    device: str
    def __init__(self, job: _Optional[_Union[JobInfo, _Mapping]] = ..., profile: _Optional[_Union[Profile, _Mapping]] = ..., motifs: _Optional[_Union[Motifs, _Mapping]] = ..., discords: _Optional[_Union[Discords, _Mapping]] = ..., compare: _Optional[_Union[Comparison, _Mapping]] = ..., regimes: _Optional[_Union[Regimes, _Mapping]] = ..., chains: _Optional[_Union[Chains, _Mapping]] = ..., snippets: _Optional[_Union[Snippets, _Mapping]] = ..., density: _Optional[_Union[Density, _Mapping]] = ..., rules: _Optional[_Union[Rules, _Mapping]] = ..., shapelets: _Optional[_Union[Shapelets, _Mapping]] = ..., consensus: _Optional[_Union[Consensus, _Mapping]] = ..., cluster: _Optional[_Union[Clusters, _Mapping]] = ..., distances: _Optional[_Union[Distances, _Mapping]] = ..., diagnose: _Optional[_Union[Diagnosis, _Mapping]] = ..., backtest: _Optional[_Union[Backtest, _Mapping]] = ..., device: _Optional[str] = ...) -> None: ...

class JobRequest(_message.Message):
    __slots__ = ("job",)
    JOB_FIELD_NUMBER: _ClassVar[int]
    job: str
    def __init__(self, job: _Optional[str] = ...) -> None: ...

class FindProfileRequest(_message.Message):
    __slots__ = ("collection", "id", "offset", "length", "channels", "other", "other_collection", "other_offset", "other_length", "other_channels", "window", "normalize", "reverse", "budget", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    OTHER_COLLECTION_FIELD_NUMBER: _ClassVar[int]
    OTHER_OFFSET_FIELD_NUMBER: _ClassVar[int]
    OTHER_LENGTH_FIELD_NUMBER: _ClassVar[int]
    OTHER_CHANNELS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    REVERSE_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    other: str
    other_collection: str
    other_offset: int
    other_length: int
    other_channels: _containers.RepeatedScalarFieldContainer[str]
    window: int
    normalize: bool
    reverse: bool
    budget: float
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., other: _Optional[str] = ..., other_collection: _Optional[str] = ..., other_offset: _Optional[int] = ..., other_length: _Optional[int] = ..., other_channels: _Optional[_Iterable[str]] = ..., window: _Optional[int] = ..., normalize: _Optional[bool] = ..., reverse: _Optional[bool] = ..., budget: _Optional[float] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Profile(_message.Message):
    __slots__ = ("series", "window", "tried", "normalize", "lost_to_gaps", "reused", "version", "timestamps", "distances", "indices", "left_distances", "left_indices", "right_distances", "right_indices", "partial", "done", "kept")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    TRIED_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    LOST_TO_GAPS_FIELD_NUMBER: _ClassVar[int]
    REUSED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMPS_FIELD_NUMBER: _ClassVar[int]
    DISTANCES_FIELD_NUMBER: _ClassVar[int]
    INDICES_FIELD_NUMBER: _ClassVar[int]
    LEFT_DISTANCES_FIELD_NUMBER: _ClassVar[int]
    LEFT_INDICES_FIELD_NUMBER: _ClassVar[int]
    RIGHT_DISTANCES_FIELD_NUMBER: _ClassVar[int]
    RIGHT_INDICES_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    KEPT_FIELD_NUMBER: _ClassVar[int]
    series: _containers.RepeatedCompositeFieldContainer[Stretch]
    window: int
    tried: _containers.RepeatedCompositeFieldContainer[WindowTrial]
    normalize: bool
    lost_to_gaps: float
    reused: bool
    version: int
    timestamps: Array
    distances: Array
    indices: Integers
    left_distances: Array
    left_indices: Integers
    right_distances: Array
    right_indices: Integers
    partial: bool
    done: float
    kept: Integers
    def __init__(self, series: _Optional[_Iterable[_Union[Stretch, _Mapping]]] = ..., window: _Optional[int] = ..., tried: _Optional[_Iterable[_Union[WindowTrial, _Mapping]]] = ..., normalize: _Optional[bool] = ..., lost_to_gaps: _Optional[float] = ..., reused: _Optional[bool] = ..., version: _Optional[int] = ..., timestamps: _Optional[_Union[Array, _Mapping]] = ..., distances: _Optional[_Union[Array, _Mapping]] = ..., indices: _Optional[_Union[Integers, _Mapping]] = ..., left_distances: _Optional[_Union[Array, _Mapping]] = ..., left_indices: _Optional[_Union[Integers, _Mapping]] = ..., right_distances: _Optional[_Union[Array, _Mapping]] = ..., right_indices: _Optional[_Union[Integers, _Mapping]] = ..., partial: _Optional[bool] = ..., done: _Optional[float] = ..., kept: _Optional[_Union[Integers, _Mapping]] = ...) -> None: ...

class Stretch(_message.Message):
    __slots__ = ("collection", "id", "offset", "length", "channels", "time", "rate")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    time: float
    rate: float
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., time: _Optional[float] = ..., rate: _Optional[float] = ...) -> None: ...

class WindowTrial(_message.Message):
    __slots__ = ("window", "score")
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    window: int
    score: float
    def __init__(self, window: _Optional[int] = ..., score: _Optional[float] = ...) -> None: ...

class FindMotifsRequest(_message.Message):
    __slots__ = ("collection", "id", "offset", "length", "channels", "window", "normalize", "min_amplitude", "k", "max_distance", "radius", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    MIN_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    MAX_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    window: int
    normalize: bool
    min_amplitude: float
    k: int
    max_distance: float
    radius: float
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., window: _Optional[int] = ..., normalize: _Optional[bool] = ..., min_amplitude: _Optional[float] = ..., k: _Optional[int] = ..., max_distance: _Optional[float] = ..., radius: _Optional[float] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Motifs(_message.Message):
    __slots__ = ("series", "window", "tried", "normalize", "lost_to_gaps", "reused", "version", "motifs")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    TRIED_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    LOST_TO_GAPS_FIELD_NUMBER: _ClassVar[int]
    REUSED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    MOTIFS_FIELD_NUMBER: _ClassVar[int]
    series: _containers.RepeatedCompositeFieldContainer[Stretch]
    window: int
    tried: _containers.RepeatedCompositeFieldContainer[WindowTrial]
    normalize: bool
    lost_to_gaps: float
    reused: bool
    version: int
    motifs: _containers.RepeatedCompositeFieldContainer[Motif]
    def __init__(self, series: _Optional[_Iterable[_Union[Stretch, _Mapping]]] = ..., window: _Optional[int] = ..., tried: _Optional[_Iterable[_Union[WindowTrial, _Mapping]]] = ..., normalize: _Optional[bool] = ..., lost_to_gaps: _Optional[float] = ..., reused: _Optional[bool] = ..., version: _Optional[int] = ..., motifs: _Optional[_Iterable[_Union[Motif, _Mapping]]] = ...) -> None: ...

class Motif(_message.Message):
    __slots__ = ("offsets", "distance", "radius", "occurrences")
    OFFSETS_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    OCCURRENCES_FIELD_NUMBER: _ClassVar[int]
    offsets: _containers.RepeatedScalarFieldContainer[int]
    distance: float
    radius: float
    occurrences: _containers.RepeatedCompositeFieldContainer[Occurrence]
    def __init__(self, offsets: _Optional[_Iterable[int]] = ..., distance: _Optional[float] = ..., radius: _Optional[float] = ..., occurrences: _Optional[_Iterable[_Union[Occurrence, _Mapping]]] = ...) -> None: ...

class Occurrence(_message.Message):
    __slots__ = ("id", "offset", "length", "time", "annotations", "distance")
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    id: str
    offset: int
    length: int
    time: float
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    distance: float
    def __init__(self, id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., time: _Optional[float] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ..., distance: _Optional[float] = ...) -> None: ...

class FindDiscordsRequest(_message.Message):
    __slots__ = ("collection", "id", "offset", "length", "channels", "window", "normalize", "min_amplitude", "k", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    MIN_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    window: int
    normalize: bool
    min_amplitude: float
    k: int
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., window: _Optional[int] = ..., normalize: _Optional[bool] = ..., min_amplitude: _Optional[float] = ..., k: _Optional[int] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Discords(_message.Message):
    __slots__ = ("series", "window", "tried", "normalize", "lost_to_gaps", "reused", "version", "discords")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    TRIED_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    LOST_TO_GAPS_FIELD_NUMBER: _ClassVar[int]
    REUSED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    DISCORDS_FIELD_NUMBER: _ClassVar[int]
    series: _containers.RepeatedCompositeFieldContainer[Stretch]
    window: int
    tried: _containers.RepeatedCompositeFieldContainer[WindowTrial]
    normalize: bool
    lost_to_gaps: float
    reused: bool
    version: int
    discords: _containers.RepeatedCompositeFieldContainer[Discord]
    def __init__(self, series: _Optional[_Iterable[_Union[Stretch, _Mapping]]] = ..., window: _Optional[int] = ..., tried: _Optional[_Iterable[_Union[WindowTrial, _Mapping]]] = ..., normalize: _Optional[bool] = ..., lost_to_gaps: _Optional[float] = ..., reused: _Optional[bool] = ..., version: _Optional[int] = ..., discords: _Optional[_Iterable[_Union[Discord, _Mapping]]] = ...) -> None: ...

class Discord(_message.Message):
    __slots__ = ("id", "offset", "length", "time", "annotations", "distance", "neighbour", "normalized", "both_kinds")
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    NEIGHBOUR_FIELD_NUMBER: _ClassVar[int]
    NORMALIZED_FIELD_NUMBER: _ClassVar[int]
    BOTH_KINDS_FIELD_NUMBER: _ClassVar[int]
    id: str
    offset: int
    length: int
    time: float
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    distance: float
    neighbour: Place
    normalized: bool
    both_kinds: bool
    def __init__(self, id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., time: _Optional[float] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ..., distance: _Optional[float] = ..., neighbour: _Optional[_Union[Place, _Mapping]] = ..., normalized: _Optional[bool] = ..., both_kinds: _Optional[bool] = ...) -> None: ...

class Place(_message.Message):
    __slots__ = ("id", "offset", "length", "time", "annotations")
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    id: str
    offset: int
    length: int
    time: float
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    def __init__(self, id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., time: _Optional[float] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ...) -> None: ...

class CompareRequest(_message.Message):
    __slots__ = ("collection", "id", "offset", "length", "channels", "other", "other_collection", "other_offset", "other_length", "other_channels", "window", "normalize", "min_amplitude", "k", "reverse", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    OTHER_COLLECTION_FIELD_NUMBER: _ClassVar[int]
    OTHER_OFFSET_FIELD_NUMBER: _ClassVar[int]
    OTHER_LENGTH_FIELD_NUMBER: _ClassVar[int]
    OTHER_CHANNELS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    MIN_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    REVERSE_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    other: str
    other_collection: str
    other_offset: int
    other_length: int
    other_channels: _containers.RepeatedScalarFieldContainer[str]
    window: int
    normalize: bool
    min_amplitude: float
    k: int
    reverse: bool
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., other: _Optional[str] = ..., other_collection: _Optional[str] = ..., other_offset: _Optional[int] = ..., other_length: _Optional[int] = ..., other_channels: _Optional[_Iterable[str]] = ..., window: _Optional[int] = ..., normalize: _Optional[bool] = ..., min_amplitude: _Optional[float] = ..., k: _Optional[int] = ..., reverse: _Optional[bool] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Comparison(_message.Message):
    __slots__ = ("series", "window", "tried", "normalize", "lost_to_gaps", "reused", "version", "reverse", "conserved", "different", "different_in_other")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    TRIED_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    LOST_TO_GAPS_FIELD_NUMBER: _ClassVar[int]
    REUSED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    REVERSE_FIELD_NUMBER: _ClassVar[int]
    CONSERVED_FIELD_NUMBER: _ClassVar[int]
    DIFFERENT_FIELD_NUMBER: _ClassVar[int]
    DIFFERENT_IN_OTHER_FIELD_NUMBER: _ClassVar[int]
    series: _containers.RepeatedCompositeFieldContainer[Stretch]
    window: int
    tried: _containers.RepeatedCompositeFieldContainer[WindowTrial]
    normalize: bool
    lost_to_gaps: float
    reused: bool
    version: int
    reverse: bool
    conserved: _containers.RepeatedCompositeFieldContainer[Pair]
    different: _containers.RepeatedCompositeFieldContainer[Pair]
    different_in_other: _containers.RepeatedCompositeFieldContainer[Pair]
    def __init__(self, series: _Optional[_Iterable[_Union[Stretch, _Mapping]]] = ..., window: _Optional[int] = ..., tried: _Optional[_Iterable[_Union[WindowTrial, _Mapping]]] = ..., normalize: _Optional[bool] = ..., lost_to_gaps: _Optional[float] = ..., reused: _Optional[bool] = ..., version: _Optional[int] = ..., reverse: _Optional[bool] = ..., conserved: _Optional[_Iterable[_Union[Pair, _Mapping]]] = ..., different: _Optional[_Iterable[_Union[Pair, _Mapping]]] = ..., different_in_other: _Optional[_Iterable[_Union[Pair, _Mapping]]] = ...) -> None: ...

class Pair(_message.Message):
    __slots__ = ("id", "offset", "length", "time", "annotations", "distance", "neighbour")
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    NEIGHBOUR_FIELD_NUMBER: _ClassVar[int]
    id: str
    offset: int
    length: int
    time: float
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    distance: float
    neighbour: Place
    def __init__(self, id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., time: _Optional[float] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ..., distance: _Optional[float] = ..., neighbour: _Optional[_Union[Place, _Mapping]] = ...) -> None: ...

class FindRegimesRequest(_message.Message):
    __slots__ = ("collection", "id", "offset", "length", "channels", "window", "normalize", "min_amplitude", "k", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    MIN_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    window: int
    normalize: bool
    min_amplitude: float
    k: int
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., window: _Optional[int] = ..., normalize: _Optional[bool] = ..., min_amplitude: _Optional[float] = ..., k: _Optional[int] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Regimes(_message.Message):
    __slots__ = ("series", "window", "tried", "normalize", "lost_to_gaps", "reused", "version", "timestamps", "boundaries", "changes", "arc_curve", "kept")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    TRIED_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    LOST_TO_GAPS_FIELD_NUMBER: _ClassVar[int]
    REUSED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMPS_FIELD_NUMBER: _ClassVar[int]
    BOUNDARIES_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    ARC_CURVE_FIELD_NUMBER: _ClassVar[int]
    KEPT_FIELD_NUMBER: _ClassVar[int]
    series: _containers.RepeatedCompositeFieldContainer[Stretch]
    window: int
    tried: _containers.RepeatedCompositeFieldContainer[WindowTrial]
    normalize: bool
    lost_to_gaps: float
    reused: bool
    version: int
    timestamps: Array
    boundaries: _containers.RepeatedScalarFieldContainer[int]
    changes: _containers.RepeatedCompositeFieldContainer[RegimeChange]
    arc_curve: Array
    kept: Integers
    def __init__(self, series: _Optional[_Iterable[_Union[Stretch, _Mapping]]] = ..., window: _Optional[int] = ..., tried: _Optional[_Iterable[_Union[WindowTrial, _Mapping]]] = ..., normalize: _Optional[bool] = ..., lost_to_gaps: _Optional[float] = ..., reused: _Optional[bool] = ..., version: _Optional[int] = ..., timestamps: _Optional[_Union[Array, _Mapping]] = ..., boundaries: _Optional[_Iterable[int]] = ..., changes: _Optional[_Iterable[_Union[RegimeChange, _Mapping]]] = ..., arc_curve: _Optional[_Union[Array, _Mapping]] = ..., kept: _Optional[_Union[Integers, _Mapping]] = ...) -> None: ...

class RegimeChange(_message.Message):
    __slots__ = ("id", "offset", "length", "time", "annotations", "score")
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    id: str
    offset: int
    length: int
    time: float
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    score: float
    def __init__(self, id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., time: _Optional[float] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ..., score: _Optional[float] = ...) -> None: ...

class FindChainsRequest(_message.Message):
    __slots__ = ("collection", "id", "offset", "length", "channels", "window", "normalize", "min_amplitude", "k", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    MIN_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    window: int
    normalize: bool
    min_amplitude: float
    k: int
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., window: _Optional[int] = ..., normalize: _Optional[bool] = ..., min_amplitude: _Optional[float] = ..., k: _Optional[int] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Chains(_message.Message):
    __slots__ = ("series", "window", "tried", "normalize", "lost_to_gaps", "reused", "version", "chains")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    TRIED_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    LOST_TO_GAPS_FIELD_NUMBER: _ClassVar[int]
    REUSED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    CHAINS_FIELD_NUMBER: _ClassVar[int]
    series: _containers.RepeatedCompositeFieldContainer[Stretch]
    window: int
    tried: _containers.RepeatedCompositeFieldContainer[WindowTrial]
    normalize: bool
    lost_to_gaps: float
    reused: bool
    version: int
    chains: _containers.RepeatedCompositeFieldContainer[Chain]
    def __init__(self, series: _Optional[_Iterable[_Union[Stretch, _Mapping]]] = ..., window: _Optional[int] = ..., tried: _Optional[_Iterable[_Union[WindowTrial, _Mapping]]] = ..., normalize: _Optional[bool] = ..., lost_to_gaps: _Optional[float] = ..., reused: _Optional[bool] = ..., version: _Optional[int] = ..., chains: _Optional[_Iterable[_Union[Chain, _Mapping]]] = ...) -> None: ...

class Chain(_message.Message):
    __slots__ = ("offsets", "drift", "links")
    OFFSETS_FIELD_NUMBER: _ClassVar[int]
    DRIFT_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    offsets: _containers.RepeatedScalarFieldContainer[int]
    drift: float
    links: _containers.RepeatedCompositeFieldContainer[Occurrence]
    def __init__(self, offsets: _Optional[_Iterable[int]] = ..., drift: _Optional[float] = ..., links: _Optional[_Iterable[_Union[Occurrence, _Mapping]]] = ...) -> None: ...

class FindSnippetsRequest(_message.Message):
    __slots__ = ("collection", "id", "offset", "length", "channels", "window", "normalize", "min_amplitude", "k", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    MIN_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    window: int
    normalize: bool
    min_amplitude: float
    k: int
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., window: _Optional[int] = ..., normalize: _Optional[bool] = ..., min_amplitude: _Optional[float] = ..., k: _Optional[int] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Snippets(_message.Message):
    __slots__ = ("series", "window", "tried", "normalize", "lost_to_gaps", "reused", "version", "snippets")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    TRIED_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    LOST_TO_GAPS_FIELD_NUMBER: _ClassVar[int]
    REUSED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    SNIPPETS_FIELD_NUMBER: _ClassVar[int]
    series: _containers.RepeatedCompositeFieldContainer[Stretch]
    window: int
    tried: _containers.RepeatedCompositeFieldContainer[WindowTrial]
    normalize: bool
    lost_to_gaps: float
    reused: bool
    version: int
    snippets: _containers.RepeatedCompositeFieldContainer[Snippet]
    def __init__(self, series: _Optional[_Iterable[_Union[Stretch, _Mapping]]] = ..., window: _Optional[int] = ..., tried: _Optional[_Iterable[_Union[WindowTrial, _Mapping]]] = ..., normalize: _Optional[bool] = ..., lost_to_gaps: _Optional[float] = ..., reused: _Optional[bool] = ..., version: _Optional[int] = ..., snippets: _Optional[_Iterable[_Union[Snippet, _Mapping]]] = ...) -> None: ...

class Snippet(_message.Message):
    __slots__ = ("id", "offset", "length", "time", "annotations", "share", "spans")
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    SPANS_FIELD_NUMBER: _ClassVar[int]
    id: str
    offset: int
    length: int
    time: float
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    share: float
    spans: str
    def __init__(self, id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., time: _Optional[float] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ..., share: _Optional[float] = ..., spans: _Optional[str] = ...) -> None: ...

class FindDensityRequest(_message.Message):
    __slots__ = ("collection", "id", "offset", "length", "channels", "window", "normalize", "min_amplitude", "radius", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    MIN_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    window: int
    normalize: bool
    min_amplitude: float
    radius: float
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., window: _Optional[int] = ..., normalize: _Optional[bool] = ..., min_amplitude: _Optional[float] = ..., radius: _Optional[float] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Density(_message.Message):
    __slots__ = ("series", "window", "tried", "normalize", "lost_to_gaps", "reused", "version", "timestamps", "counts", "radius", "densest", "kept")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    TRIED_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    LOST_TO_GAPS_FIELD_NUMBER: _ClassVar[int]
    REUSED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMPS_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    DENSEST_FIELD_NUMBER: _ClassVar[int]
    KEPT_FIELD_NUMBER: _ClassVar[int]
    series: _containers.RepeatedCompositeFieldContainer[Stretch]
    window: int
    tried: _containers.RepeatedCompositeFieldContainer[WindowTrial]
    normalize: bool
    lost_to_gaps: float
    reused: bool
    version: int
    timestamps: Array
    counts: Integers
    radius: float
    densest: Place
    kept: Integers
    def __init__(self, series: _Optional[_Iterable[_Union[Stretch, _Mapping]]] = ..., window: _Optional[int] = ..., tried: _Optional[_Iterable[_Union[WindowTrial, _Mapping]]] = ..., normalize: _Optional[bool] = ..., lost_to_gaps: _Optional[float] = ..., reused: _Optional[bool] = ..., version: _Optional[int] = ..., timestamps: _Optional[_Union[Array, _Mapping]] = ..., counts: _Optional[_Union[Integers, _Mapping]] = ..., radius: _Optional[float] = ..., densest: _Optional[_Union[Place, _Mapping]] = ..., kept: _Optional[_Union[Integers, _Mapping]] = ...) -> None: ...

class FindRulesRequest(_message.Message):
    __slots__ = ("collection", "id", "offset", "length", "channels", "window", "normalize", "min_amplitude", "k", "motifs", "radius", "max_lag", "min_support", "min_confidence", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    MIN_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    MOTIFS_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    MAX_LAG_FIELD_NUMBER: _ClassVar[int]
    MIN_SUPPORT_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    window: int
    normalize: bool
    min_amplitude: float
    k: int
    motifs: int
    radius: float
    max_lag: int
    min_support: int
    min_confidence: float
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., window: _Optional[int] = ..., normalize: _Optional[bool] = ..., min_amplitude: _Optional[float] = ..., k: _Optional[int] = ..., motifs: _Optional[int] = ..., radius: _Optional[float] = ..., max_lag: _Optional[int] = ..., min_support: _Optional[int] = ..., min_confidence: _Optional[float] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Rules(_message.Message):
    __slots__ = ("series", "window", "tried", "normalize", "lost_to_gaps", "reused", "version", "rules")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    TRIED_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    LOST_TO_GAPS_FIELD_NUMBER: _ClassVar[int]
    REUSED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    series: _containers.RepeatedCompositeFieldContainer[Stretch]
    window: int
    tried: _containers.RepeatedCompositeFieldContainer[WindowTrial]
    normalize: bool
    lost_to_gaps: float
    reused: bool
    version: int
    rules: _containers.RepeatedCompositeFieldContainer[Rule]
    def __init__(self, series: _Optional[_Iterable[_Union[Stretch, _Mapping]]] = ..., window: _Optional[int] = ..., tried: _Optional[_Iterable[_Union[WindowTrial, _Mapping]]] = ..., normalize: _Optional[bool] = ..., lost_to_gaps: _Optional[float] = ..., reused: _Optional[bool] = ..., version: _Optional[int] = ..., rules: _Optional[_Iterable[_Union[Rule, _Mapping]]] = ...) -> None: ...

class Rule(_message.Message):
    __slots__ = ("antecedent", "consequent", "support", "confidence", "lift", "lag", "antecedent_offsets", "consequent_offsets")
    ANTECEDENT_FIELD_NUMBER: _ClassVar[int]
    CONSEQUENT_FIELD_NUMBER: _ClassVar[int]
    SUPPORT_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    LIFT_FIELD_NUMBER: _ClassVar[int]
    LAG_FIELD_NUMBER: _ClassVar[int]
    ANTECEDENT_OFFSETS_FIELD_NUMBER: _ClassVar[int]
    CONSEQUENT_OFFSETS_FIELD_NUMBER: _ClassVar[int]
    antecedent: Place
    consequent: Place
    support: int
    confidence: float
    lift: float
    lag: float
    antecedent_offsets: _containers.RepeatedScalarFieldContainer[int]
    consequent_offsets: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, antecedent: _Optional[_Union[Place, _Mapping]] = ..., consequent: _Optional[_Union[Place, _Mapping]] = ..., support: _Optional[int] = ..., confidence: _Optional[float] = ..., lift: _Optional[float] = ..., lag: _Optional[float] = ..., antecedent_offsets: _Optional[_Iterable[int]] = ..., consequent_offsets: _Optional[_Iterable[int]] = ...) -> None: ...

class FindShapeletsRequest(_message.Message):
    __slots__ = ("collection", "ids", "filter", "channels", "window", "normalize", "min_amplitude", "k", "field", "labels", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    MIN_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    filter: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    window: int
    normalize: bool
    min_amplitude: float
    k: int
    field: str
    labels: str
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., filter: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., window: _Optional[int] = ..., normalize: _Optional[bool] = ..., min_amplitude: _Optional[float] = ..., k: _Optional[int] = ..., field: _Optional[str] = ..., labels: _Optional[str] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Shapelets(_message.Message):
    __slots__ = ("series", "window", "tried", "normalize", "lost_to_gaps", "reused", "version", "shapelets")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    TRIED_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    LOST_TO_GAPS_FIELD_NUMBER: _ClassVar[int]
    REUSED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    SHAPELETS_FIELD_NUMBER: _ClassVar[int]
    series: _containers.RepeatedCompositeFieldContainer[Stretch]
    window: int
    tried: _containers.RepeatedCompositeFieldContainer[WindowTrial]
    normalize: bool
    lost_to_gaps: float
    reused: bool
    version: int
    shapelets: _containers.RepeatedCompositeFieldContainer[Shapelet]
    def __init__(self, series: _Optional[_Iterable[_Union[Stretch, _Mapping]]] = ..., window: _Optional[int] = ..., tried: _Optional[_Iterable[_Union[WindowTrial, _Mapping]]] = ..., normalize: _Optional[bool] = ..., lost_to_gaps: _Optional[float] = ..., reused: _Optional[bool] = ..., version: _Optional[int] = ..., shapelets: _Optional[_Iterable[_Union[Shapelet, _Mapping]]] = ...) -> None: ...

class Shapelet(_message.Message):
    __slots__ = ("id", "offset", "length", "time", "annotations", "label", "threshold", "gain", "accuracy")
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    GAIN_FIELD_NUMBER: _ClassVar[int]
    ACCURACY_FIELD_NUMBER: _ClassVar[int]
    id: str
    offset: int
    length: int
    time: float
    annotations: _containers.RepeatedCompositeFieldContainer[Annotation]
    label: str
    threshold: float
    gain: float
    accuracy: float
    def __init__(self, id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., time: _Optional[float] = ..., annotations: _Optional[_Iterable[_Union[Annotation, _Mapping]]] = ..., label: _Optional[str] = ..., threshold: _Optional[float] = ..., gain: _Optional[float] = ..., accuracy: _Optional[float] = ...) -> None: ...

class FindConsensusRequest(_message.Message):
    __slots__ = ("collection", "ids", "filter", "channels", "window", "normalize", "min_amplitude", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    MIN_AMPLITUDE_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    filter: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    window: int
    normalize: bool
    min_amplitude: float
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., filter: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., window: _Optional[int] = ..., normalize: _Optional[bool] = ..., min_amplitude: _Optional[float] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Consensus(_message.Message):
    __slots__ = ("series", "window", "tried", "normalize", "lost_to_gaps", "reused", "version", "motif", "radius", "occurrences")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    TRIED_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    LOST_TO_GAPS_FIELD_NUMBER: _ClassVar[int]
    REUSED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    MOTIF_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    OCCURRENCES_FIELD_NUMBER: _ClassVar[int]
    series: _containers.RepeatedCompositeFieldContainer[Stretch]
    window: int
    tried: _containers.RepeatedCompositeFieldContainer[WindowTrial]
    normalize: bool
    lost_to_gaps: float
    reused: bool
    version: int
    motif: Place
    radius: float
    occurrences: _containers.RepeatedCompositeFieldContainer[Occurrence]
    def __init__(self, series: _Optional[_Iterable[_Union[Stretch, _Mapping]]] = ..., window: _Optional[int] = ..., tried: _Optional[_Iterable[_Union[WindowTrial, _Mapping]]] = ..., normalize: _Optional[bool] = ..., lost_to_gaps: _Optional[float] = ..., reused: _Optional[bool] = ..., version: _Optional[int] = ..., motif: _Optional[_Union[Place, _Mapping]] = ..., radius: _Optional[float] = ..., occurrences: _Optional[_Iterable[_Union[Occurrence, _Mapping]]] = ...) -> None: ...

class FindClustersRequest(_message.Message):
    __slots__ = ("collection", "ids", "filter", "channels", "normalize", "band", "k", "max_k", "method", "metric", "cost", "neighbours", "dimensions", "sample", "seed", "against", "store_as", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    BAND_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    MAX_K_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    NEIGHBOURS_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    AGAINST_FIELD_NUMBER: _ClassVar[int]
    STORE_AS_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    filter: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    normalize: bool
    band: int
    k: int
    max_k: int
    method: str
    metric: str
    cost: float
    neighbours: int
    dimensions: int
    sample: int
    seed: int
    against: str
    store_as: str
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., filter: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., normalize: _Optional[bool] = ..., band: _Optional[int] = ..., k: _Optional[int] = ..., max_k: _Optional[int] = ..., method: _Optional[str] = ..., metric: _Optional[str] = ..., cost: _Optional[float] = ..., neighbours: _Optional[int] = ..., dimensions: _Optional[int] = ..., sample: _Optional[int] = ..., seed: _Optional[int] = ..., against: _Optional[str] = ..., store_as: _Optional[str] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Clusters(_message.Message):
    __slots__ = ("collection", "channels", "method", "normalize", "band", "k", "labels", "sizes", "clusters", "left_out", "silhouette", "scores", "nmi", "adjusted_rand", "sampled", "fitted", "stored", "version")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    BAND_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    SIZES_FIELD_NUMBER: _ClassVar[int]
    CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    LEFT_OUT_FIELD_NUMBER: _ClassVar[int]
    SILHOUETTE_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    NMI_FIELD_NUMBER: _ClassVar[int]
    ADJUSTED_RAND_FIELD_NUMBER: _ClassVar[int]
    SAMPLED_FIELD_NUMBER: _ClassVar[int]
    FITTED_FIELD_NUMBER: _ClassVar[int]
    STORED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    collection: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    method: str
    normalize: bool
    band: int
    k: int
    labels: str
    sizes: _containers.RepeatedScalarFieldContainer[int]
    clusters: _containers.RepeatedCompositeFieldContainer[Cluster]
    left_out: _containers.RepeatedScalarFieldContainer[str]
    silhouette: float
    scores: _containers.RepeatedCompositeFieldContainer[ClusterScore]
    nmi: float
    adjusted_rand: float
    sampled: bool
    fitted: int
    stored: int
    version: int
    def __init__(self, collection: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., method: _Optional[str] = ..., normalize: _Optional[bool] = ..., band: _Optional[int] = ..., k: _Optional[int] = ..., labels: _Optional[str] = ..., sizes: _Optional[_Iterable[int]] = ..., clusters: _Optional[_Iterable[_Union[Cluster, _Mapping]]] = ..., left_out: _Optional[_Iterable[str]] = ..., silhouette: _Optional[float] = ..., scores: _Optional[_Iterable[_Union[ClusterScore, _Mapping]]] = ..., nmi: _Optional[float] = ..., adjusted_rand: _Optional[float] = ..., sampled: _Optional[bool] = ..., fitted: _Optional[int] = ..., stored: _Optional[int] = ..., version: _Optional[int] = ...) -> None: ...

class Cluster(_message.Message):
    __slots__ = ("number", "size", "representative", "typical")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    REPRESENTATIVE_FIELD_NUMBER: _ClassVar[int]
    TYPICAL_FIELD_NUMBER: _ClassVar[int]
    number: int
    size: int
    representative: str
    typical: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, number: _Optional[int] = ..., size: _Optional[int] = ..., representative: _Optional[str] = ..., typical: _Optional[_Iterable[str]] = ...) -> None: ...

class ClusterScore(_message.Message):
    __slots__ = ("k", "silhouette")
    K_FIELD_NUMBER: _ClassVar[int]
    SILHOUETTE_FIELD_NUMBER: _ClassVar[int]
    k: int
    silhouette: float
    def __init__(self, k: _Optional[int] = ..., silhouette: _Optional[float] = ...) -> None: ...

class FindDistancesRequest(_message.Message):
    __slots__ = ("collection", "ids", "filter", "channels", "normalize", "band", "metric", "cost", "p", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    BAND_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    P_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    filter: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    normalize: bool
    band: int
    metric: str
    cost: float
    p: float
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., filter: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., normalize: _Optional[bool] = ..., band: _Optional[int] = ..., metric: _Optional[str] = ..., cost: _Optional[float] = ..., p: _Optional[float] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Distances(_message.Message):
    __slots__ = ("ids", "metric", "matrix", "version")
    IDS_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[str]
    metric: str
    matrix: Array
    version: int
    def __init__(self, ids: _Optional[_Iterable[str]] = ..., metric: _Optional[str] = ..., matrix: _Optional[_Union[Array, _Mapping]] = ..., version: _Optional[int] = ...) -> None: ...

class DiagnoseRequest(_message.Message):
    __slots__ = ("collection", "ids", "filter", "channels", "normalize", "band", "sample", "seed", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    BAND_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    filter: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    normalize: bool
    band: int
    sample: int
    seed: int
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., filter: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., normalize: _Optional[bool] = ..., band: _Optional[int] = ..., sample: _Optional[int] = ..., seed: _Optional[int] = ..., with_result: _Optional[bool] = ...) -> None: ...

class Diagnosis(_message.Message):
    __slots__ = ("sampled", "band", "spreads", "advice", "version")
    SAMPLED_FIELD_NUMBER: _ClassVar[int]
    BAND_FIELD_NUMBER: _ClassVar[int]
    SPREADS_FIELD_NUMBER: _ClassVar[int]
    ADVICE_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    sampled: int
    band: int
    spreads: _containers.RepeatedCompositeFieldContainer[Spread]
    advice: str
    version: int
    def __init__(self, sampled: _Optional[int] = ..., band: _Optional[int] = ..., spreads: _Optional[_Iterable[_Union[Spread, _Mapping]]] = ..., advice: _Optional[str] = ..., version: _Optional[int] = ...) -> None: ...

class Spread(_message.Message):
    __slots__ = ("measure", "mean", "deviation", "nearest", "relative_spread", "contrast", "useful", "edges", "counts")
    MEASURE_FIELD_NUMBER: _ClassVar[int]
    MEAN_FIELD_NUMBER: _ClassVar[int]
    DEVIATION_FIELD_NUMBER: _ClassVar[int]
    NEAREST_FIELD_NUMBER: _ClassVar[int]
    RELATIVE_SPREAD_FIELD_NUMBER: _ClassVar[int]
    CONTRAST_FIELD_NUMBER: _ClassVar[int]
    USEFUL_FIELD_NUMBER: _ClassVar[int]
    EDGES_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    measure: str
    mean: float
    deviation: float
    nearest: float
    relative_spread: float
    contrast: float
    useful: bool
    edges: _containers.RepeatedScalarFieldContainer[float]
    counts: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, measure: _Optional[str] = ..., mean: _Optional[float] = ..., deviation: _Optional[float] = ..., nearest: _Optional[float] = ..., relative_spread: _Optional[float] = ..., contrast: _Optional[float] = ..., useful: _Optional[bool] = ..., edges: _Optional[_Iterable[float]] = ..., counts: _Optional[_Iterable[int]] = ...) -> None: ...

class GetVectorsRequest(_message.Message):
    __slots__ = ("job", "packed")
    JOB_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    job: str
    packed: bool
    def __init__(self, job: _Optional[str] = ..., packed: _Optional[bool] = ...) -> None: ...

class Vectors(_message.Message):
    __slots__ = ("ids", "names", "values")
    IDS_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[str]
    names: _containers.RepeatedScalarFieldContainer[str]
    values: Array
    def __init__(self, ids: _Optional[_Iterable[str]] = ..., names: _Optional[_Iterable[str]] = ..., values: _Optional[_Union[Array, _Mapping]] = ...) -> None: ...

class AssignRequest(_message.Message):
    __slots__ = ("job", "series", "ids", "filter", "store_as")
    JOB_FIELD_NUMBER: _ClassVar[int]
    SERIES_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    STORE_AS_FIELD_NUMBER: _ClassVar[int]
    job: str
    series: _containers.RepeatedCompositeFieldContainer[GivenSeries]
    ids: _containers.RepeatedScalarFieldContainer[str]
    filter: str
    store_as: str
    def __init__(self, job: _Optional[str] = ..., series: _Optional[_Iterable[_Union[GivenSeries, _Mapping]]] = ..., ids: _Optional[_Iterable[str]] = ..., filter: _Optional[str] = ..., store_as: _Optional[str] = ...) -> None: ...

class GivenSeries(_message.Message):
    __slots__ = ("values",)
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: Array
    def __init__(self, values: _Optional[_Union[Array, _Mapping]] = ...) -> None: ...

class Assigned(_message.Message):
    __slots__ = ("clusters", "ids")
    CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    clusters: _containers.RepeatedScalarFieldContainer[int]
    ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, clusters: _Optional[_Iterable[int]] = ..., ids: _Optional[_Iterable[str]] = ...) -> None: ...

class CreateWatchRequest(_message.Message):
    __slots__ = ("collection", "id", "channels", "offset", "events_from", "query", "max_distance", "metric", "band", "normalize", "exclusion")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FROM_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    MAX_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    BAND_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    EXCLUSION_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    offset: int
    events_from: int
    query: Array
    max_distance: float
    metric: str
    band: int
    normalize: bool
    exclusion: int
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., offset: _Optional[int] = ..., events_from: _Optional[int] = ..., query: _Optional[_Union[Array, _Mapping]] = ..., max_distance: _Optional[float] = ..., metric: _Optional[str] = ..., band: _Optional[int] = ..., normalize: _Optional[bool] = ..., exclusion: _Optional[int] = ...) -> None: ...

class MonitorInfo(_message.Message):
    __slots__ = ("id", "kind", "collection", "series", "options", "position", "behind", "events", "created", "error")
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    SERIES_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    BEHIND_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    CREATED_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    id: str
    kind: str
    collection: str
    series: str
    options: str
    position: int
    behind: int
    events: int
    created: float
    error: str
    def __init__(self, id: _Optional[str] = ..., kind: _Optional[str] = ..., collection: _Optional[str] = ..., series: _Optional[str] = ..., options: _Optional[str] = ..., position: _Optional[int] = ..., behind: _Optional[int] = ..., events: _Optional[int] = ..., created: _Optional[float] = ..., error: _Optional[str] = ...) -> None: ...

class CreateLiveProfileRequest(_message.Message):
    __slots__ = ("collection", "id", "channels", "offset", "events_from", "window", "normalize", "history", "threshold", "warmup", "quiet")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FROM_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    WARMUP_FIELD_NUMBER: _ClassVar[int]
    QUIET_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    offset: int
    events_from: int
    window: int
    normalize: bool
    history: int
    threshold: float
    warmup: int
    quiet: int
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., offset: _Optional[int] = ..., events_from: _Optional[int] = ..., window: _Optional[int] = ..., normalize: _Optional[bool] = ..., history: _Optional[int] = ..., threshold: _Optional[float] = ..., warmup: _Optional[int] = ..., quiet: _Optional[int] = ...) -> None: ...

class CreateSketchRequest(_message.Message):
    __slots__ = ("collection", "id", "channels", "offset", "events_from", "last", "last_seconds", "method", "epsilon", "window", "components", "reference", "threshold", "smoothing", "quiet", "seed")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FROM_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    LAST_SECONDS_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    EPSILON_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    COMPONENTS_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    SMOOTHING_FIELD_NUMBER: _ClassVar[int]
    QUIET_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    offset: int
    events_from: int
    last: int
    last_seconds: float
    method: str
    epsilon: float
    window: int
    components: int
    reference: int
    threshold: float
    smoothing: int
    quiet: int
    seed: int
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., offset: _Optional[int] = ..., events_from: _Optional[int] = ..., last: _Optional[int] = ..., last_seconds: _Optional[float] = ..., method: _Optional[str] = ..., epsilon: _Optional[float] = ..., window: _Optional[int] = ..., components: _Optional[int] = ..., reference: _Optional[int] = ..., threshold: _Optional[float] = ..., smoothing: _Optional[int] = ..., quiet: _Optional[int] = ..., seed: _Optional[int] = ...) -> None: ...

class ListMonitorsRequest(_message.Message):
    __slots__ = ("collection",)
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    collection: str
    def __init__(self, collection: _Optional[str] = ...) -> None: ...

class MonitorList(_message.Message):
    __slots__ = ("monitors",)
    MONITORS_FIELD_NUMBER: _ClassVar[int]
    monitors: _containers.RepeatedCompositeFieldContainer[MonitorInfo]
    def __init__(self, monitors: _Optional[_Iterable[_Union[MonitorInfo, _Mapping]]] = ...) -> None: ...

class MonitorRequest(_message.Message):
    __slots__ = ("monitor",)
    MONITOR_FIELD_NUMBER: _ClassVar[int]
    monitor: str
    def __init__(self, monitor: _Optional[str] = ...) -> None: ...

class GetMonitorStateRequest(_message.Message):
    __slots__ = ("monitor", "k", "packed")
    MONITOR_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    monitor: str
    k: int
    packed: bool
    def __init__(self, monitor: _Optional[str] = ..., k: _Optional[int] = ..., packed: _Optional[bool] = ...) -> None: ...

class MonitorState(_message.Message):
    __slots__ = ("monitor", "profile", "sketch")
    MONITOR_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    SKETCH_FIELD_NUMBER: _ClassVar[int]
    monitor: MonitorInfo
    profile: LiveProfile
    sketch: Sketch
    def __init__(self, monitor: _Optional[_Union[MonitorInfo, _Mapping]] = ..., profile: _Optional[_Union[LiveProfile, _Mapping]] = ..., sketch: _Optional[_Union[Sketch, _Mapping]] = ...) -> None: ...

class LiveProfile(_message.Message):
    __slots__ = ("series", "window", "distances", "indices", "motifs", "discords", "arc_curve")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    DISTANCES_FIELD_NUMBER: _ClassVar[int]
    INDICES_FIELD_NUMBER: _ClassVar[int]
    MOTIFS_FIELD_NUMBER: _ClassVar[int]
    DISCORDS_FIELD_NUMBER: _ClassVar[int]
    ARC_CURVE_FIELD_NUMBER: _ClassVar[int]
    series: Stretch
    window: int
    distances: Array
    indices: Integers
    motifs: _containers.RepeatedCompositeFieldContainer[Motif]
    discords: _containers.RepeatedCompositeFieldContainer[Discord]
    arc_curve: Array
    def __init__(self, series: _Optional[_Union[Stretch, _Mapping]] = ..., window: _Optional[int] = ..., distances: _Optional[_Union[Array, _Mapping]] = ..., indices: _Optional[_Union[Integers, _Mapping]] = ..., motifs: _Optional[_Iterable[_Union[Motif, _Mapping]]] = ..., discords: _Optional[_Iterable[_Union[Discord, _Mapping]]] = ..., arc_curve: _Optional[_Union[Array, _Mapping]] = ...) -> None: ...

class Sketch(_message.Message):
    __slots__ = ("matrix", "components", "explained", "score", "angle", "rows", "bytes", "channels", "centres", "scales")
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    COMPONENTS_FIELD_NUMBER: _ClassVar[int]
    EXPLAINED_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    ANGLE_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    BYTES_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    CENTRES_FIELD_NUMBER: _ClassVar[int]
    SCALES_FIELD_NUMBER: _ClassVar[int]
    matrix: Array
    components: Array
    explained: _containers.RepeatedScalarFieldContainer[float]
    score: float
    angle: float
    rows: int
    bytes: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    centres: _containers.RepeatedScalarFieldContainer[float]
    scales: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, matrix: _Optional[_Union[Array, _Mapping]] = ..., components: _Optional[_Union[Array, _Mapping]] = ..., explained: _Optional[_Iterable[float]] = ..., score: _Optional[float] = ..., angle: _Optional[float] = ..., rows: _Optional[int] = ..., bytes: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., centres: _Optional[_Iterable[float]] = ..., scales: _Optional[_Iterable[float]] = ...) -> None: ...

class ListEventsRequest(_message.Message):
    __slots__ = ("collection", "monitor", "cursor", "only_new", "limit", "wait")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    MONITOR_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    ONLY_NEW_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    monitor: str
    cursor: int
    only_new: bool
    limit: int
    wait: float
    def __init__(self, collection: _Optional[str] = ..., monitor: _Optional[str] = ..., cursor: _Optional[int] = ..., only_new: _Optional[bool] = ..., limit: _Optional[int] = ..., wait: _Optional[float] = ...) -> None: ...

class EventPage(_message.Message):
    __slots__ = ("events", "cursor", "more")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[Event]
    cursor: int
    more: bool
    def __init__(self, events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., cursor: _Optional[int] = ..., more: _Optional[bool] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("offset", "length", "time", "score", "neighbour", "channels", "cursor", "kind", "monitor", "collection", "series", "raised")
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    NEIGHBOUR_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    MONITOR_FIELD_NUMBER: _ClassVar[int]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    SERIES_FIELD_NUMBER: _ClassVar[int]
    RAISED_FIELD_NUMBER: _ClassVar[int]
    offset: int
    length: int
    time: float
    score: float
    neighbour: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    cursor: int
    kind: str
    monitor: str
    collection: str
    series: str
    raised: float
    def __init__(self, offset: _Optional[int] = ..., length: _Optional[int] = ..., time: _Optional[float] = ..., score: _Optional[float] = ..., neighbour: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., cursor: _Optional[int] = ..., kind: _Optional[str] = ..., monitor: _Optional[str] = ..., collection: _Optional[str] = ..., series: _Optional[str] = ..., raised: _Optional[float] = ...) -> None: ...

class CreateWebhookRequest(_message.Message):
    __slots__ = ("collection", "monitor", "url", "cursor")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    MONITOR_FIELD_NUMBER: _ClassVar[int]
    URL_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    collection: str
    monitor: str
    url: str
    cursor: int
    def __init__(self, collection: _Optional[str] = ..., monitor: _Optional[str] = ..., url: _Optional[str] = ..., cursor: _Optional[int] = ...) -> None: ...

class Webhook(_message.Message):
    __slots__ = ("id", "url", "collection", "monitor", "cursor", "failures", "error", "secret")
    ID_FIELD_NUMBER: _ClassVar[int]
    URL_FIELD_NUMBER: _ClassVar[int]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    MONITOR_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    FAILURES_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    SECRET_FIELD_NUMBER: _ClassVar[int]
    id: str
    url: str
    collection: str
    monitor: str
    cursor: int
    failures: int
    error: str
    secret: str
    def __init__(self, id: _Optional[str] = ..., url: _Optional[str] = ..., collection: _Optional[str] = ..., monitor: _Optional[str] = ..., cursor: _Optional[int] = ..., failures: _Optional[int] = ..., error: _Optional[str] = ..., secret: _Optional[str] = ...) -> None: ...

class WebhookList(_message.Message):
    __slots__ = ("webhooks",)
    WEBHOOKS_FIELD_NUMBER: _ClassVar[int]
    webhooks: _containers.RepeatedCompositeFieldContainer[Webhook]
    def __init__(self, webhooks: _Optional[_Iterable[_Union[Webhook, _Mapping]]] = ...) -> None: ...

class WebhookRequest(_message.Message):
    __slots__ = ("webhook",)
    WEBHOOK_FIELD_NUMBER: _ClassVar[int]
    webhook: str
    def __init__(self, webhook: _Optional[str] = ...) -> None: ...

class FollowEventsRequest(_message.Message):
    __slots__ = ("collection", "monitor", "cursor", "only_new")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    MONITOR_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    ONLY_NEW_FIELD_NUMBER: _ClassVar[int]
    collection: str
    monitor: str
    cursor: int
    only_new: bool
    def __init__(self, collection: _Optional[str] = ..., monitor: _Optional[str] = ..., cursor: _Optional[int] = ..., only_new: _Optional[bool] = ...) -> None: ...

class RunBacktestRequest(_message.Message):
    __slots__ = ("collection", "id", "offset", "length", "channels", "events", "margin", "watch", "profile", "sketch", "with_result")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    MARGIN_FIELD_NUMBER: _ClassVar[int]
    WATCH_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    SKETCH_FIELD_NUMBER: _ClassVar[int]
    WITH_RESULT_FIELD_NUMBER: _ClassVar[int]
    collection: str
    id: str
    offset: int
    length: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    events: int
    margin: float
    watch: WatchOptions
    profile: LiveProfileOptions
    sketch: SketchOptions
    with_result: bool
    def __init__(self, collection: _Optional[str] = ..., id: _Optional[str] = ..., offset: _Optional[int] = ..., length: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ..., events: _Optional[int] = ..., margin: _Optional[float] = ..., watch: _Optional[_Union[WatchOptions, _Mapping]] = ..., profile: _Optional[_Union[LiveProfileOptions, _Mapping]] = ..., sketch: _Optional[_Union[SketchOptions, _Mapping]] = ..., with_result: _Optional[bool] = ...) -> None: ...

class WatchOptions(_message.Message):
    __slots__ = ("query", "max_distance", "metric", "band", "normalize", "exclusion")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    MAX_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    BAND_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    EXCLUSION_FIELD_NUMBER: _ClassVar[int]
    query: Array
    max_distance: float
    metric: str
    band: int
    normalize: bool
    exclusion: int
    def __init__(self, query: _Optional[_Union[Array, _Mapping]] = ..., max_distance: _Optional[float] = ..., metric: _Optional[str] = ..., band: _Optional[int] = ..., normalize: _Optional[bool] = ..., exclusion: _Optional[int] = ...) -> None: ...

class LiveProfileOptions(_message.Message):
    __slots__ = ("window", "normalize", "history", "threshold", "warmup", "quiet")
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    WARMUP_FIELD_NUMBER: _ClassVar[int]
    QUIET_FIELD_NUMBER: _ClassVar[int]
    window: int
    normalize: bool
    history: int
    threshold: float
    warmup: int
    quiet: int
    def __init__(self, window: _Optional[int] = ..., normalize: _Optional[bool] = ..., history: _Optional[int] = ..., threshold: _Optional[float] = ..., warmup: _Optional[int] = ..., quiet: _Optional[int] = ...) -> None: ...

class SketchOptions(_message.Message):
    __slots__ = ("last", "last_seconds", "method", "epsilon", "window", "components", "reference", "threshold", "smoothing", "quiet", "seed")
    LAST_FIELD_NUMBER: _ClassVar[int]
    LAST_SECONDS_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    EPSILON_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    COMPONENTS_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    SMOOTHING_FIELD_NUMBER: _ClassVar[int]
    QUIET_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    last: int
    last_seconds: float
    method: str
    epsilon: float
    window: int
    components: int
    reference: int
    threshold: float
    smoothing: int
    quiet: int
    seed: int
    def __init__(self, last: _Optional[int] = ..., last_seconds: _Optional[float] = ..., method: _Optional[str] = ..., epsilon: _Optional[float] = ..., window: _Optional[int] = ..., components: _Optional[int] = ..., reference: _Optional[int] = ..., threshold: _Optional[float] = ..., smoothing: _Optional[int] = ..., quiet: _Optional[int] = ..., seed: _Optional[int] = ...) -> None: ...

class Backtest(_message.Message):
    __slots__ = ("series", "threshold", "calibrated", "events", "scores", "version")
    SERIES_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    CALIBRATED_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    series: Stretch
    threshold: float
    calibrated: bool
    events: _containers.RepeatedCompositeFieldContainer[Episode]
    scores: Array
    version: int
    def __init__(self, series: _Optional[_Union[Stretch, _Mapping]] = ..., threshold: _Optional[float] = ..., calibrated: _Optional[bool] = ..., events: _Optional[_Iterable[_Union[Episode, _Mapping]]] = ..., scores: _Optional[_Union[Array, _Mapping]] = ..., version: _Optional[int] = ...) -> None: ...

class Episode(_message.Message):
    __slots__ = ("offset", "length", "time", "score", "neighbour", "channels")
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    NEIGHBOUR_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    offset: int
    length: int
    time: float
    score: float
    neighbour: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, offset: _Optional[int] = ..., length: _Optional[int] = ..., time: _Optional[float] = ..., score: _Optional[float] = ..., neighbour: _Optional[int] = ..., channels: _Optional[_Iterable[str]] = ...) -> None: ...
