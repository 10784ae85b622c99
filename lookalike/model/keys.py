"""Named keys."""

from typing import Annotated, Literal

from pydantic import Field

from lookalike.model.base import CollectionName, Document, Handle, Request
from lookalike.model.views import Tabular

# Each includes those before it.
Permission = Literal["read", "write", "admin"]


class NamedKey(Request):
    name: Handle


class CreateKey(NamedKey):
    permission: Permission = "read"
    """`read` searches and runs jobs; `write` also changes series and monitors; `admin` also makes and drops
    collections and, if it is for all of them, keys and webhooks."""
    collections: Annotated[list[CollectionName], Field(max_length=1000)] = []
    """Only these, whether or not they exist yet. By default, all."""


class KeyInfo(Document):
    name: str
    permission: Permission
    collections: list[str] = []
    """Empty for all."""
    created: float = 0.0
    revoked: float | None = None
    key: str | None = None
    """Given only once, at creation."""

    def covers(self, collection: str) -> bool:
        return not self.collections or collection in self.collections


class KeyList(Tabular):
    rows_field = "keys"

    keys: list[KeyInfo] = []
