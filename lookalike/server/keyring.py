"""The named keys, in memory, so that checking one costs no round trip."""

import hashlib
import logging
import secrets
import threading
from typing import Self

from lookalike.model.errors import UnavailableError
from lookalike.model.keys import KeyInfo
from lookalike.storage.api_keys import KEYS_CHANGED, keys_by_digest
from lookalike.storage.database import Database
from lookalike.storage.notices import Notices

KEY_PREFIX = "lk_"

_RECHECK_SECONDS = 1

logger = logging.getLogger(__name__)


def new_key() -> str:
    return KEY_PREFIX + secrets.token_hex(24)


def digest_of(key: str) -> bytes:
    """A key has 192 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(key.encode(errors="replace")).digest()


class Keyring:
    def __init__(self, database: Database, notices: Notices) -> None:
        self._database, self._notices = database, notices
        self._refreshing = threading.Lock()
        self._thread = threading.Thread(target=self._follow, name="keys", daemon=True)

    def __enter__(self) -> Self:
        self.refresh()
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._notices.close()
        self._thread.join()

    def find(self, key: str) -> KeyInfo | None:
        return self._by_digest.get(digest_of(key))

    def refresh(self) -> list[KeyInfo]:
        # One at a time, so that an older reading cannot bring a revoked key back.
        with self._refreshing:
            self._by_digest = self._database.read(keys_by_digest)
            return list(self._by_digest.values())

    def _follow(self) -> None:
        with self._notices.about(KEYS_CHANGED) as notice:
            while not self._notices.closed:
                notice.clear()
                try:
                    self.refresh()
                except UnavailableError:
                    pass
                except Exception:
                    # Without this thread, no later revocation would reach this server.
                    logger.exception("Reading the keys failed")
                notice.wait(_RECHECK_SECONDS)
