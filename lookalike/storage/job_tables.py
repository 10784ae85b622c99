"""The part of the schema that holds jobs. Procrastinate declares its own tables."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    Text,
    func,
)

from lookalike.storage.tables import collections, schema

jobs = Table(
    "lookalike_jobs",
    schema,
    Column("id", Text(collation="C"), primary_key=True),
    Column("number", BigInteger, Identity(always=True), nullable=False, unique=True),
    Column("collection", Integer, ForeignKey(collections.c.id, ondelete="CASCADE"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("request", Text, nullable=False),  # JSON
    Column("options", Text, nullable=False),  # the request without its long lists
    Column("state", Text, nullable=False),
    Column("progress", Double, nullable=False, server_default="0"),
    Column("ticket", BigInteger),  # the queue's entry: only the worker that holds it may change the job
    Column("crashes", SmallInteger, nullable=False, server_default="0"),
    Column("wanted", Boolean, nullable=False, server_default="false"),  # a caller waits for the best result so far
    Column("created", DateTime(timezone=True), nullable=False, server_default=func.clock_timestamp()),
    Column("started", DateTime(timezone=True)),
    Column("seen", DateTime(timezone=True), nullable=False, server_default=func.clock_timestamp()),
    Column("finished", DateTime(timezone=True)),
    Column("error_code", Text),
    Column("error", Text),
    Column("result", LargeBinary),  # a JobResult message; partial unless the job has succeeded
    Column("owner", Text),  # the name of the key that submitted it
    Index("lookalike_jobs_by_collection", "collection", "number"),
    Index("lookalike_jobs_by_end", "finished"),
)

# What a job leaves besides its result: a clustering's model and vectors, as .npz.
attachments = Table(
    "lookalike_job_attachments",
    schema,
    Column("job", Text(collation="C"), ForeignKey(jobs.c.id, ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

profiles = Table(
    "lookalike_profiles",
    schema,
    Column("name", Text(collation="C"), primary_key=True),  # a digest of everything that decides its values
    Column("collection", Integer, ForeignKey(collections.c.id, ondelete="CASCADE"), nullable=False),
    Column("series", Text(collation="C"), nullable=False),
    Column("recording", BigInteger, nullable=False),
    Column("used", DateTime(timezone=True), nullable=False, server_default=func.clock_timestamp()),
    Column("data", LargeBinary, nullable=False),  # .npz
)
