"""Keeping every monitor up with its series. Every server does so, and each event is stored by whichever is first."""

import logging
import threading
import time
from collections.abc import Container, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import groupby, islice
from typing import Any, Self

import psycopg
from numpy.typing import NDArray

from lookalike.kernels.threads import THREADS
from lookalike.model.errors import InvalidInputError, UnavailableError
from lookalike.server.live.follower import Follower, lookback
from lookalike.storage import monitors
from lookalike.storage.database import Connection, Database
from lookalike.storage.events import add_events, trim_events
from lookalike.storage.monitors import MonitorRow
from lookalike.storage.retention import discard_replayed
from lookalike.storage.values import read_cuts

LAST_CATCH_UP_SECONDS = 2

_POLL_SECONDS, _IDLE_POLL_SECONDS = 0.05, 1
_LOOK_AGAIN_SECONDS, _TRIM_SECONDS = 0.5, 60
# Monitors with less than this to do are advanced together. Others get a thread, and so hold up none of these.
_QUICK_SECONDS, _QUICK_SAMPLES = 0.005, 4096

logger = logging.getLogger(__name__)


class Followers:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_id: dict[str, Follower] = {}
        self._wake, self._stopping = threading.Event(), threading.Event()
        self._advanced = threading.Condition()
        self._slow = ThreadPoolExecutor(max(2, THREADS), "monitor")
        self._thread = threading.Thread(target=self._follow, name="monitors", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        self._thread.join()
        self._slow.shutdown()
        with suppress(UnavailableError):
            self._commit(list(self._by_id.values()), stopping=True)

    def stop(self) -> None:
        self._stopping.set()
        self._wake.set()

    def wake(self) -> None:
        self._wake.set()

    def of(self, row: MonitorRow) -> Follower | None:
        """Unless this server has yet to meet the monitor on the series as it now is."""
        follower = self._by_id.get(row.id)
        return follower if follower and row.header and follower.recording == row.header.recording else None

    def position_of(self, row: MonitorRow) -> int:
        follower = self.of(row)
        return 0 if row.is_replaced else max(row.position, follower.settled if follower else 0)

    def settle(self, rows: Sequence[MonitorRow], seconds: float) -> None:
        """Wait until these monitors have taken in what their series held when the rows were read."""

        def has_settled(row: MonitorRow) -> bool:
            if row.header is None or (row.error and not row.is_replaced):
                return True
            follower = self.of(row)
            return follower is not None and (follower.settled >= row.header.length or follower.error is not None)

        deadline, next_look = time.monotonic() + seconds, time.monotonic() + _LOOK_AGAIN_SECONDS
        while True:
            with self._advanced:
                rows = [row for row in rows if not has_settled(row)]
                if not rows or self._stopping.is_set() or time.monotonic() > deadline:
                    return
                self._wake.set()
                self._advanced.wait(_POLL_SECONDS)
            if time.monotonic() > next_look:
                rows, next_look = self._still_followed(rows), time.monotonic() + _LOOK_AGAIN_SECONDS

    def before_removing(self, collection: str, ids: Container[str] | None) -> None:
        """Let the monitors of these series, or of all, take in the last appends while those are still there."""

        def read(connection: Connection) -> list[MonitorRow]:
            return monitors.monitor_rows(connection, monitors.monitor_ids(connection, None, [collection]))

        rows = [row for row in self._database.read(read) if row.header and (ids is None or row.header.id in ids)]
        self.settle(rows, LAST_CATCH_UP_SECONDS)

    def _still_followed(self, rows: Sequence[MonitorRow]) -> list[MonitorRow]:
        """One that has been deleted or stopped, or whose series has gone, will never settle."""
        fresh = self._database.read(lambda connection: monitors.monitor_rows(connection, [row.id for row in rows]))
        now = {row.id: row.header.recording for row in fresh if row.header and (row.is_replaced or not row.error)}
        return [row for row in rows if row.header and now.get(row.id) == row.header.recording]

    def _follow(self) -> None:
        seen, next_trim = None, 0.0
        while not self._stopping.is_set():
            woken = self._wake.is_set()
            self._wake.clear()
            try:
                stamp = self._database.read(monitors.stamp)
                if woken or stamp != seen:
                    seen = None if self._take_turn() else stamp
                if time.monotonic() > next_trim:
                    next_trim = time.monotonic() + _TRIM_SECONDS
                    with self._database.transaction() as connection:
                        discard_replayed(connection)
                    with self._database.transaction() as connection:
                        trim_events(connection)
            except UnavailableError:
                seen = None
            except Exception:
                logger.exception("Following series failed")
                self._stopping.wait(_IDLE_POLL_SECONDS)
            self._wake.wait(_POLL_SECONDS if self._by_id else _IDLE_POLL_SECONDS)

    def _take_turn(self) -> bool:
        """Whether any monitor was behind."""
        rows = self._database.read(monitors.monitor_rows)
        known = {row.id: each for row in rows if (each := self._by_id.get(row.id)) and each.recording == row.recording}
        self._by_id = {row.id: known.get(row.id) or Follower(row) for row in rows}
        quick, behind = [], False
        # This can fail, so it comes before any follower is locked.
        for row in rows:
            if row.header and row.is_replaced:
                with self._database.transaction() as connection:
                    monitors.start_afresh(connection, row, row.header)
                behind = True
                self._wake.set()
        for row in rows:
            follower = self._by_id[row.id]
            if row.header and not row.is_replaced and not row.error and follower.settled < row.header.length:
                behind, samples = True, row.header.length - follower.position
                if not follower.lock.acquire(blocking=False):
                    continue
                if samples <= _QUICK_SAMPLES and (follower.seconds_a_sample or 1) * samples <= _QUICK_SECONDS:
                    quick.append(follower)
                else:
                    self._slow.submit(self._advance_alone, follower, row.header.length)
        if quick:
            self._advance(quick)
        return behind

    def _advance_alone(self, follower: Follower, length: int) -> None:
        """What has come since `length` waits for the next poll: chasing each append would slow the appends."""
        if self._stopping.is_set():
            follower.lock.release()
            return
        try:
            self._advance([follower])
            if follower.position < length:
                self._wake.set()
        except UnavailableError:
            pass
        except Exception:
            logger.exception("Monitor %s could not advance", follower.id)
            self._stopping.wait(_IDLE_POLL_SECONDS)

    def _advance(self, followers: list[Follower]) -> None:
        """By one piece each. They come locked, and are released."""
        try:
            for follower, piece in self._database.read_snapshot(lambda connection: _read(connection, followers)):
                with _stopping_at_a_fault(follower):
                    follower.feed(*piece)
            self._commit(followers)
        finally:
            for follower in followers:
                follower.lock.release()
        with self._advanced:
            self._advanced.notify_all()

    def _commit(self, followers: list[Follower], stopping: bool = False) -> None:
        """Events, and the state that raised them, in one transaction. If it fails, they stay pending."""
        checkpoints = {follower.id: follower.checkpoint(stopping) for follower in followers}
        if changed := [each for each in followers if each.pending or each.error or checkpoints[each.id]]:
            with self._database.transaction() as connection:
                stored = monitors.lock_monitors(connection, [each.id for each in changed])
                events, marks = [], []
                for follower in changed:
                    recording, delivered = stored.get(follower.id, (None, 0))
                    if recording != follower.recording:
                        continue
                    if new := [
                        (follower.id, details) for raised_at, details in follower.pending if raised_at > delivered
                    ]:
                        events += new
                        marks.append((follower.id, follower.pending[-1][0], len(new)))
                    if data := checkpoints[follower.id]:
                        needs_from = follower.position - lookback(follower.request)
                        monitors.save_checkpoint(connection, follower.id, follower.position, needs_from, data)
                    if follower.error:
                        monitors.stop_monitor(connection, follower.id, follower.error)
                if events:
                    monitors.mark_delivered(connection, marks)
                    add_events(connection, events)
        for follower in followers:
            follower.committed(checkpoints[follower.id] is not None)


@contextmanager
def _stopping_at_a_fault(follower: Follower) -> Iterator[None]:
    """A fault of its own stops it, and no other. One of the database or the machine may pass."""
    try:
        yield
    except psycopg.Error:
        raise
    except MemoryError:
        follower.unload()
        raise
    except InvalidInputError as error:
        follower.error = str(error)
    except Exception:
        logger.exception("Monitor %s failed", follower.id)
        follower.error = "it failed unexpectedly; the server's log has the details"


def _read(connection: Connection, followers: list[Follower]) -> list[tuple[Follower, list[NDArray[Any]]]]:
    """The next piece of each one that has any, in one statement or two for each collection."""
    rows = {row.id: row for row in monitors.monitor_rows(connection, [follower.id for follower in followers])}
    ready = []
    for follower in followers:
        row = rows.get(follower.id)
        if row and row.header and row.header.recording == row.recording == follower.recording and not follower.error:
            with _stopping_at_a_fault(follower):
                follower.prepare(connection, row, row.header)
                ready += [follower] * (follower.position < row.header.length)
    pieces = []
    for _, grouped in groupby(sorted(ready, key=lambda each: each.collection.id), lambda each: each.collection.id):
        group = list(grouped)
        cuts, settings = [follower.next_cuts() for follower in group], group[0].collection.settings
        values = read_cuts(connection, settings, [each[0] for each in cuts])
        times = iter(read_cuts(connection, settings, [each[1] for each in cuts if len(each) > 1]))
        pieces += [
            (follower, [own, *islice(times, len(each) - 1)])
            for follower, own, each in zip(group, values, cuts, strict=True)
        ]
    return pieces
