"""What the parts of a collection's client share."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

import numpy as np

from lookalike.clients.transport import Transport
from lookalike.model.operations import Answered, Asked, Operation

Json = dict[str, Any]
Ids = Iterable[str] | Iterable[int]
# Seconds, or a date, which is UTC unless it has an offset.
Time = float | datetime | np.datetime64 | str


class CollectionBase:
    def __init__(self, transport: Transport, name: str) -> None:
        self.name = name
        self._transport = transport

    def __repr__(self) -> str:
        return f"Collection({self.name!r})"

    def _ask(self, operation: Operation[Asked, Answered], arguments: Json) -> Answered:
        return self._transport.ask(operation, arguments | {"collection": self.name})
