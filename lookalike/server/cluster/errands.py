"""What a server asks of the shards on a worker.

Errands go beside Dask's queue of tasks, so a search never waits behind a job. Dask unpickles them on the worker's
event loop, so this module imports little.
"""

import asyncio
import logging
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, NamedTuple
from uuid import UUID

from lookalike.model.errors import LookalikeError

# As many searches as a server sends at once.
SEARCHES_AT_ONCE = 6

logger = logging.getLogger(__name__)


class ShardName(NamedTuple):
    collection: str
    uuid: UUID
    number: int
    of: int


class NotReadyError(Exception):
    """Some shard cannot answer yet. The message says why."""


@cache
def _threads(errand: str) -> ThreadPoolExecutor:
    # Dask would log a line for each errand.
    logging.getLogger("distributed.worker").addFilter(_is_not_errand)
    return ThreadPoolExecutor(SEARCHES_AT_ONCE if errand == "search" else 1, f"lookalike-{errand}")


def _is_not_errand(record: logging.LogRecord) -> bool:
    return record.args != (run_errand.__name__,)


async def run_errand(errand: str, packed: bytes, dask_worker: Any) -> bytes:
    """Calls that method of the worker's `Holding`. Gives its result, or its error."""

    def run() -> bytes:
        from lookalike.server.cluster.holding import holding_of

        try:
            return pickle.dumps(getattr(holding_of(dask_worker), errand)(*pickle.loads(packed)))
        except (LookalikeError, NotReadyError) as error:
            return pickle.dumps(error)
        except Exception:
            logger.exception("An errand failed")
            return pickle.dumps(LookalikeError("a worker failed unexpectedly; its log has the details"))

    return await asyncio.get_running_loop().run_in_executor(_threads(errand), run)
