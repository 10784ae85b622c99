"""The limits that docs/limits.md states."""

import os

from lookalike.model.errors import InvalidInputError


def configured(name: str, default: int, most: int = 1 << 62) -> int:
    """From the variable LOOKALIKE_`name`, read once as the process starts."""
    text = os.environ.get(f"LOOKALIKE_{name}")
    if text and not (text.isdecimal() and 1 <= int(text) <= most):
        raise InvalidInputError(f"LOOKALIKE_{name} must be a whole number from 1 to {most}")
    return int(text) if text else default


MAX_MESSAGE_BYTES = configured("MAX_MESSAGE_BYTES", 64 << 20, 1 << 30)
# Requests that wait for a thread, in each lane; and the bytes of all that are under way over REST.
MAX_WAITING_REQUESTS = configured("MAX_WAITING_REQUESTS", 256)
MAX_ARRIVING_BYTES = configured("MAX_ARRIVING_BYTES", 4 * MAX_MESSAGE_BYTES)
# Of all the messages under way, by the estimate in parsing.py.
MAX_PARSED_BYTES = configured("MAX_PARSED_BYTES", max(3 << 29, 24 * MAX_MESSAGE_BYTES))
# 0 leaves it to the memory that there is.
MAX_INDEX_BYTES = configured("MAX_INDEX_BYTES", 0)
MAX_ID_BYTES = 1024
MAX_METADATA_BYTES = 1 << 20
# More than the largest metadata can have.
MAX_OBJECT_FIELDS = 250_000
# In metadata or a filter.
MAX_LIST_MEMBERS = 4_000_000
MAX_JSON_DEPTH = configured("MAX_JSON_DEPTH", 32, 100)

# In a collection with a length; the size is length × channels.
MAX_SERIES_SIZE = 1 << 18
MAX_SHARDS = 1024
MAX_DIMENSIONS = 256
# Squared distances must fit float64.
MAX_MAGNITUDE = 1e100

MAX_CHANNELS = 1024
MAX_RECORDING_SAMPLES = 1 << 31
MAX_APPENDS = 10_000

MAX_RESULTS = configured("MAX_RESULTS", 100_000, 10_000_000)
MAX_BATCH_QUERIES = 10_000
MAX_BATCH_RESULTS = configured("MAX_BATCH_RESULTS", 1_000_000)
MAX_REPLY_BYTES = configured("MAX_REPLY_BYTES", 1 << 30, 1 << 30)
MAX_PAGE_SERIES = 10_000
MAX_FILTER_TERMS = 1000

SHORTEST_QUERY = 3
MAX_QUERY_SIZE = configured("MAX_QUERY_SIZE", 1 << 20, 1 << 24)
MAX_ALIGNMENTS = 10_000
# For one pair: the cells in its band, and for a path, whose cells are all kept.
MAX_DTW_CELLS = 1 << 30
MAX_PATH_CELLS = 1 << 28

MAX_LABEL_CHARACTERS = 256
MAX_ANNOTATION_METADATA_BYTES = 4096
MAX_OVERVIEW_POINTS = 100_000
MAX_IDLE_SECONDS = 60
# For the requests that are under way when a server is told to stop.
MAX_STOP_SECONDS = configured("MAX_STOP_SECONDS", 20, 86_400)

MAX_WAIT_SECONDS = 60
MAX_JOBS_LISTED = 1000
MAX_QUEUED_JOBS = configured("MAX_QUEUED_JOBS", 1000)
# PostgreSQL holds no value above 1 GB.
MAX_JOB_RESULT_BYTES = 768 << 20
MAX_ASSIGNED_SERIES = 100_000
MAX_ASSIGNED_VALUES = 1 << 26
MAX_CONTRASTED_SERIES = 20_000

MAX_MONITORS = configured("MAX_MONITORS", 10_000)
MAX_WEBHOOKS = 100
MAX_EVENTS_LISTED = 10_000
MAX_BACKTEST_VALUES = 1 << 25
