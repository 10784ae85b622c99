"""Posting events to the addresses that the admin has allowed, signed as the Standard Webhooks specification says."""

import base64
import hmac
import logging
import secrets
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Self
from urllib.parse import unquote

import urllib3
from urllib3.util import Url, parse_url

from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError, UnavailableError
from lookalike.model.events import Event
from lookalike.model.json_bodies import to_json
from lookalike.storage import webhooks
from lookalike.storage.database import Database
from lookalike.storage.events import NEW_EVENTS, events_after, read_log
from lookalike.storage.notices import Notices
from lookalike.storage.webhooks import Delivery

_SECRET_PREFIX = "whsec_"
_TIMEOUT_SECONDS, _LEASE_SECONDS = 10, 30
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 0.5, 600
_POLL_SECONDS, _PAUSE_SECONDS = 0.25, 1
_EVENTS_A_READ = 100
_PORTS = {"http": 80, "https": 443}

logger = logging.getLogger(__name__)


def new_secret() -> str:
    return _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


class Allowed:
    """A URL is allowed if it has the scheme, host and port of an entry, and lies under its path."""

    def __init__(self, entries: Sequence[str]) -> None:
        self._entries = [_parse(entry) for entry in entries]

    def __bool__(self) -> bool:
        return bool(self._entries)

    def __contains__(self, url: str) -> bool:
        given = _parse(url)
        steps = (given.path or "").split("/")
        return any(
            given[:4] == entry[:4] and steps[: len(within := (entry.path or "").rstrip("/").split("/"))] == within
            for entry in self._entries
        )


def _parse(text: str) -> Url:
    with suppress(ValueError):
        url = parse_url(text)
        # The receiver may decode these into a way out of the allowed path.
        escapes = any(part in unquote(url.path or "") for part in ("..", "\\"))
        if url.scheme in _PORTS and url.host and url.auth is None and not escapes:
            return url._replace(port=url.port or _PORTS[url.scheme])
    raise InvalidInputError(f"{quoted(text.rpartition('@')[2])} is not a plain http or https URL, without a user name")


class Webhooks:
    """Each has a thread while it has events to deliver, so a slow receiver holds up no other."""

    def __init__(self, database: Database, notices: Notices, allowed: Allowed) -> None:
        self._database, self._notices, self.allowed = database, notices, allowed
        self._stopping = threading.Event()
        self._under_way: dict[str, threading.Thread] = {}
        self._thread = threading.Thread(target=self._dispatch, name="webhooks", daemon=True)

    def __enter__(self) -> Self:
        if self.allowed:
            self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        if self.allowed:
            self._thread.join()
        deadline = time.monotonic() + 1
        for thread in self._under_way.values():
            thread.join(max(0, deadline - time.monotonic()))

    def _dispatch(self) -> None:
        with self._notices.about(NEW_EVENTS) as notice:
            while not self._stopping.is_set():
                notice.clear()
                self._under_way = {hook: thread for hook, thread in self._under_way.items() if thread.is_alive()}
                try:
                    for hook, url in self._database.read(webhooks.due_webhooks):
                        if hook not in self._under_way and url in self.allowed:
                            (thread := threading.Thread(target=self._deliver, args=(hook,), daemon=True)).start()
                            self._under_way[hook] = thread
                except UnavailableError:
                    pass
                except Exception:
                    logger.exception("Looking for webhooks to post to failed")
                    self._stopping.wait(_PAUSE_SECONDS)
                notice.wait(_POLL_SECONDS)

    def _deliver(self, webhook: str) -> None:
        with suppress(UnavailableError), urllib3.PoolManager(retries=False) as pool:
            hook = self._database.read(lambda connection: webhooks.lease(connection, webhook, _LEASE_SECONDS))
            while hook:
                hook = self._deliver_page(pool, hook)

    def _deliver_page(self, pool: urllib3.PoolManager, leased: Delivery) -> Delivery | None:
        """The webhook as it then stands, if there is more to do now."""
        log = self._database.read(read_log)
        if leased.cursor < log.trimmed:
            logger.error(
                "Webhook %s never got events %d to %d, which have expired", leased.id, leased.cursor + 1, log.trimmed
            )
            return (
                leased._replace(cursor=log.trimmed) if self._record(leased, log.trimmed, None, _LEASE_SECONDS) else None
            )
        choice = (leased.collection, leased.monitor, _EVENTS_A_READ)
        page = self._database.read(lambda connection: events_after(connection, leased.cursor, log.latest, *choice))
        hook = leased
        for event in page.events:
            if self._stopping.is_set():
                self._record(hook, hook.cursor, None, 0)
                return None
            if error := _post(pool, hook, event):
                logger.warning("Webhook %s failed: %s", hook.id, error)
                self._record(
                    hook,
                    hook.cursor,
                    error,
                    min(_FIRST_RETRY_SECONDS * 2 ** min(hook.failures, 30), _LONGEST_RETRY_SECONDS),
                )
                return None
            if not self._record(hook, event.cursor, None, _LEASE_SECONDS):
                return None
            hook = hook._replace(cursor=event.cursor, failures=0)
        if page.more:
            return hook
        self._record(hook, page.cursor, None, 0)
        return None

    def _record(self, hook: Delivery, cursor: int, error: str | None, seconds: float) -> bool:
        return self._database.read(lambda connection: webhooks.record(connection, hook, cursor, error, seconds))


def _post(pool: urllib3.PoolManager, hook: Delivery, event: Event) -> str | None:
    """What went wrong, without the URL, which may hold a token."""
    body, message, now = to_json(event, packed=False), f"{hook.id}_{event.cursor}", str(int(time.time()))
    key = base64.b64decode(hook.secret.removeprefix(_SECRET_PREFIX))
    signature = base64.b64encode(hmac.digest(key, f"{message}.{now}.".encode() + body, "sha256")).decode()
    headers = {
        "Content-Type": "application/json",
        "webhook-id": message,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{signature}",
    }
    try:
        timeout = urllib3.Timeout(total=_TIMEOUT_SECONDS)
        reply = pool.request(
            "POST", hook.url, body, headers=headers, timeout=timeout, redirect=False, preload_content=False
        )
    except urllib3.exceptions.HTTPError as failure:
        return f"no answer ({type(failure).__name__})"
    reply.close()
    reply.release_conn()
    return None if 200 <= reply.status < 300 else f"the answer was {reply.status}"
