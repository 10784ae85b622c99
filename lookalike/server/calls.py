"""One request on its way through the server."""

import itertools
import re
import secrets
import time
from collections.abc import Callable
from typing import Any, Literal

from lookalike.model.errors import UnavailableError
from lookalike.model.keys import KeyInfo
from lookalike.model.operations import Operation

_GIVEN_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)
_PROCESS, _numbers = secrets.token_hex(4), itertools.count(1)


class AbandonedError(UnavailableError):
    """Nobody is left to receive this; it shows in the log and the metrics."""

    code = "abandoned"


class Call:
    key: KeyInfo | None = None

    def __init__(
        self,
        operation: Operation[Any, Any],
        transport: Literal["rest", "grpc"],
        authorization: str | None,
        given_id: str | None = None,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        self.operation, self.transport, self.authorization, self.is_wanted = (
            operation,
            transport,
            authorization,
            is_wanted,
        )
        self.id = given_id if given_id and _GIVEN_ID.fullmatch(given_id) else f"{_PROCESS}-{next(_numbers)}"
        self.began = time.perf_counter()

    def for_step(self, operation: Operation[Any, Any]) -> "Call":
        """Another operation that this request is carried out by. It is checked afresh."""
        return Call(operation, self.transport, self.authorization, self.id, self.is_wanted)

    def check_wanted(self) -> None:
        if not self.is_wanted():
            raise AbandonedError("the caller has left, or its deadline has passed")
