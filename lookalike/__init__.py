"""Exact time-series similarity search over PostgreSQL.

>>> beats = lookalike.connect().collection("beats")
>>> beats.search(query, k=10).matches[0].id
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lookalike.model.errors import (
    AlreadyExistsError,
    AuthenticationError,
    ConflictError,
    InvalidInputError,
    LimitExceededError,
    LookalikeError,
    NotFoundError,
    OverloadedError,
    PermissionDeniedError,
    UnavailableError,
)

if TYPE_CHECKING:
    from lookalike.clients.client import Client
    from lookalike.clients.collection import Collection
    from lookalike.clients.connection import connect
    from lookalike.clients.jobs import Job

__all__ = [
    "AlreadyExistsError",
    "AuthenticationError",
    "Client",
    "Collection",
    "ConflictError",
    "InvalidInputError",
    "Job",
    "LimitExceededError",
    "LookalikeError",
    "NotFoundError",
    "OverloadedError",
    "PermissionDeniedError",
    "UnavailableError",
    "connect",
]

# Loaded on first use, so that importing the package, or its kernels, needs nothing heavy.
_CLIENT_MODULES = {"Client": "client", "Collection": "collection", "Job": "jobs", "connect": "connection"}


def __getattr__(name: str) -> Any:
    if name not in _CLIENT_MODULES:
        raise AttributeError(f"module 'lookalike' has no attribute {name!r}")
    return getattr(import_module(f"lookalike.clients.{_CLIENT_MODULES[name]}"), name)
