"""What every service is handed."""

from typing import NamedTuple

from lookalike.model.keys import KeyInfo
from lookalike.server.access import ADMIN
from lookalike.server.jobs.worker import Worker
from lookalike.server.keyring import Keyring
from lookalike.server.live.followers import Followers
from lookalike.server.live.webhooks import Webhooks
from lookalike.server.memory import IndexRoom
from lookalike.server.replicas import Replicas
from lookalike.storage.database import Database
from lookalike.storage.notices import Notices


class Context(NamedTuple):
    database: Database
    replicas: Replicas
    notices: Notices
    followers: Followers
    webhooks: Webhooks
    keyring: Keyring
    index_room: IndexRoom
    worker: Worker | None  # unless jobs are left to other processes
    caller: KeyInfo = ADMIN
