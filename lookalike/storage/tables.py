"""The schema as it stands. A test holds that the migrations produce it."""

from sqlalchemy import (
    BigInteger,
    Column,
    DateTime,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Sequence,
    SmallInteger,
    Table,
    Text,
    Uuid,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

schema = MetaData()

# In UTF-8, the "C" collation is the order of code points.
_CodePointText = Text(collation="C")

collections = Table(
    "lookalike_collections",
    schema,
    Column("id", Integer, Identity(always=True), primary_key=True),
    Column("uuid", Uuid, nullable=False),
    Column("name", _CodePointText, nullable=False, unique=True),
    Column("settings", JSONB, nullable=False),
    Column("version", BigInteger, nullable=False),
    Column("token", BigInteger, nullable=False),  # random: a restored database reuses versions, but not these
    Column("count", BigInteger, nullable=False),
)

# Each write takes a batch number, which owns a range of keys.
batches = Sequence("lookalike_batches", metadata=schema)

# Ids are unique in a collection, but by its row lock, not by the index: a load writes its rows before it
# deletes those that they replace. A foreign key would cost a lookup for each row of a COPY.
series = Table(
    "lookalike_series",
    schema,
    Column("key", BigInteger, primary_key=True, autoincrement=False),  # new whenever the row changes
    Column("length", BigInteger, nullable=False),
    Column("collection", Integer, nullable=False),
    Column("channels", SmallInteger, nullable=False),
    Column("item_bytes", SmallInteger, nullable=False),  # 4 for float32, 8 for float64
    Column("id", _CodePointText, nullable=False),
    Column("metadata", JSONB, nullable=False),
    Column("axes", JSONB, nullable=False, server_default="{}"),  # see `Axes`
    Column("data", LargeBinary),  # in a collection with a length: little-endian, (length, channels)
    Column("recording", BigInteger),  # owns chunks and annotations: the first key, NULL while that is `key`
    Column("kept_from", BigInteger, nullable=False, server_default="0"),  # retention has dropped the samples before
    Index("lookalike_series_by_id", "collection", "id", postgresql_with={"deduplicate_items": "off"}),
)

chunks = Table(
    "lookalike_chunks",
    schema,
    Column("recording", BigInteger, primary_key=True),
    Column("channel", Integer, primary_key=True),  # -1 for timestamps
    Column("number", Integer, primary_key=True),
    Column("item_bytes", SmallInteger, nullable=False),  # float64 may follow float32 in one recording
    Column("data", LargeBinary, nullable=False),
)

annotations = Table(
    "lookalike_annotations",
    schema,
    Column("recording", BigInteger, primary_key=True),
    Column("start", BigInteger, primary_key=True),
    Column("length", BigInteger, primary_key=True),  # 0 for a point
    Column("label", _CodePointText, primary_key=True),
    Column("metadata", JSONB, nullable=False),
    # By order of magnitude, which says how far back a span that reaches a given sample can start.
    Index(
        "lookalike_annotations_spans",
        "recording",
        text("length(to_hex(length))"),
        "start",
        postgresql_where=text("length > 0"),
    ),
)

changes = Table(
    "lookalike_changes",
    schema,
    Column("collection", Integer, ForeignKey(collections.c.id, ondelete="CASCADE"), primary_key=True),
    Column("version", BigInteger, primary_key=True),
    Column("token", BigInteger, nullable=False),
    Column("batch", BigInteger),  # whose keys were born
    Column("died", LargeBinary, nullable=False),  # keys, as big-endian int64
    Column("at", DateTime(timezone=True), nullable=False, server_default=func.now()),
)
