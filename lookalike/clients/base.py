"""What the parts of a collection's client share."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

import numpy as np

from lookalike.clients.jobs import Job
from lookalike.clients.parts import as_ids
from lookalike.clients.transport import Transport
from lookalike.model.errors import InvalidInputError
from lookalike.model.job_results import SubmittedJob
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

    def _submit(self, operation: Operation[Any, SubmittedJob], arguments: Json) -> Job[Any]:
        return Job(self._transport, self._start(operation, arguments))

    def _start(self, operation: Operation[Any, SubmittedJob], arguments: Json) -> SubmittedJob:
        """From a method's `locals()`, which hold its `**options`."""
        return self._ask(operation, with_ids(arguments.pop("options", {}) | arguments | {"with_result": True}))


def with_ids(arguments: Json) -> Json:
    """An empty list would be taken for no choice at all, which means every series."""
    if arguments.get("ids") is None:
        return arguments
    if not (ids := as_ids(arguments["ids"])):
        raise InvalidInputError("ids is empty")
    return arguments | {"ids": ids}
