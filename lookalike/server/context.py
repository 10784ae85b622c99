"""What every service is handed."""

from typing import NamedTuple

from lookalike.server.replicas import Replicas
from lookalike.storage.database import Database


class Context(NamedTuple):
    database: Database
    replicas: Replicas
