"""What every service is handed."""

from typing import NamedTuple

from lookalike.server.jobs.worker import Worker
from lookalike.server.live.followers import Followers
from lookalike.server.live.webhooks import Webhooks
from lookalike.server.replicas import Replicas
from lookalike.storage.database import Database
from lookalike.storage.notices import Notices


class Context(NamedTuple):
    database: Database
    replicas: Replicas
    notices: Notices
    followers: Followers
    webhooks: Webhooks
    worker: Worker | None  # unless jobs are left to other processes
