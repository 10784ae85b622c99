"""Keeping every shard on some worker, and knowing which."""

import asyncio
import logging
import pickle
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from lookalike.server.cluster.errands import NotReadyError, ShardName, run_errand
from lookalike.server.cluster.link import POLL_SECONDS, Link
from lookalike.server.cluster.placement import Report, Status, place

# A worker that the scheduler still lists counts as lost after this long without an answer.
SILENT_SECONDS = 30

logger = logging.getLogger(__name__)

_place = lru_cache(256)(place)


class Keeper:
    """A shard that is moving answers from its old place until it is ready in the new."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.collections: Sequence[tuple[ShardName, ...]] = ()
        """The shards of each. Any thread may replace it."""
        self._reports: dict[str, Report] = {}
        self._heard_at: dict[str, float] = {}
        self._places: dict[ShardName, str] = {}

    async def keep(self) -> None:
        asking: dict[str, asyncio.Task[None]] = {}
        while True:
            workers, now = self.link.workers, time.monotonic()
            asking = {worker: task for worker, task in asking.items() if not task.done()}
            self._heard_at = {worker: self._heard_at.get(worker, now) for worker in workers}
            self._reports = {worker: report for worker, report in self._reports.items() if self._is_alive(worker)}
            fit = tuple(sorted(filter(self._is_fit, workers)))
            self._places = {name: worker for names in self.collections for name, worker in _place(names, fit).items()}
            for worker in workers.keys() - asking.keys():
                if self.collections or (worker in self._reports and self._reports[worker].held):
                    asking[worker] = asyncio.create_task(self._tend(worker))
                else:
                    self._heard_at[worker] = now
            await asyncio.sleep(POLL_SECONDS)

    def holders(self, names: Sequence[ShardName]) -> dict[ShardName, tuple[str, Status]]:
        """The best worker to ask for each shard that is loaded somewhere. From any thread."""
        wanted, places = set(names), self._places
        offers = [
            ((not status.trouble, status.is_settled, places.get(name) == worker), name, worker, status)
            for worker, report in self._reports.copy().items()
            for name, status in report.held.items()
            if name in wanted and status.is_ready
        ]
        return {name: (worker, status) for _, name, worker, status in sorted(offers, key=lambda offer: offer[0])}

    def why_missing(self, names: Sequence[ShardName]) -> str:
        reports = self._reports.copy()
        troubles = [
            status.trouble for report in reports.values() for name in names if (status := report.held.get(name))
        ]
        if trouble := self.link.trouble or next(filter(None, troubles), None):
            return trouble
        if reports and all(report.unfit for report in reports.values()):
            worker, report = reports.popitem()
            return f"no worker can hold a shard. On {worker}, {report.unfit}"
        return f"{len(names)} of its {names[0].of} shards {'is' if len(names) == 1 else 'are'} still being loaded"

    async def ask(self, worker: str, errand: str, *arguments: Any) -> Any:
        """It takes as long as it takes, while the worker lives."""
        if (client := self.link.client) is None:
            raise NotReadyError(self.link.trouble)
        call = asyncio.ensure_future(client.run(run_errand, errand, pickle.dumps(arguments), workers=[worker]))
        try:
            while not (await asyncio.wait([call], timeout=POLL_SECONDS))[0]:
                # Tending waits out a silence, since its answer is what ends one.
                if worker not in self.link.workers or not (errand == "tend" or self._is_alive(worker)):
                    raise ConnectionError("it is gone")
            answer = pickle.loads(call.result()[worker])
        except Exception as error:
            raise NotReadyError(f"the worker {worker} did not answer ({error!r})") from None
        finally:
            call.cancel()
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _is_alive(self, worker: str) -> bool:
        return worker in self.link.workers and time.monotonic() < self._heard_at.get(worker, 0) + SILENT_SECONDS

    def _is_fit(self, worker: str) -> bool:
        report = self._reports.get(worker)
        # One that has shards keeps them while the database is away.
        return report is not None and (not report.unfit or any(each.is_ready for each in report.held.values()))

    async def _tend(self, worker: str) -> None:
        held = self._reports[worker].held if worker in self._reports else {}
        take = [name for name, place in self._places.items() if place == worker and name not in held]
        drop = [name for name, status in held.items() if self._is_spare(name, worker, status)]
        try:
            report = await self.ask(worker, "tend", take, drop)
        except Exception as error:
            logger.debug("Tending shards failed: %s", error)
        else:
            self._reports[worker], self._heard_at[worker] = report, time.monotonic()

    def _is_spare(self, name: ShardName, worker: str, status: Status) -> bool:
        if (place := self._places.get(name)) is None:
            # Another server may know of a collection first, so the worker has to agree that it is gone.
            return not status.is_ready and bool(status.trouble)
        there = self._reports[place].held.get(name) if place in self._reports else None
        return place != worker and (not status.is_ready or bool(there and there.is_settled))
