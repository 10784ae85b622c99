"""Group commit. A collection's writers take turns, each through a flush to disk, so those that wait go together."""

import threading
from collections.abc import Callable, Hashable, Sequence, Set
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from lookalike.model.errors import UnavailableError

Asked = TypeVar("Asked")
Answered = TypeVar("Answered")


@dataclass(eq=False)
class _Ticket(Generic[Asked, Answered]):
    request: Asked
    touches: Set[str]
    called: threading.Event = field(default_factory=threading.Event)
    taken: bool = False
    outcome: Answered | UnavailableError | None = None


class Convoys(Generic[Asked, Answered]):
    """Nobody waits for company: the first in a queue takes along whoever came while the last convoy was under way."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, list[_Ticket[Asked, Answered]]] = {}
        self._lock = threading.Lock()

    def run(
        self, road: Hashable, request: Asked, touches: Set[str], commit: Callable[[Sequence[Asked]], list[Answered]]
    ) -> Answered:
        """`commit` is one transaction. Requests that touch the same thing never share it."""
        ticket: _Ticket[Asked, Answered] = _Ticket(request, touches)
        with self._lock:
            (queue := self._queues.setdefault(road, [])).append(ticket)
            is_first = len(queue) == 1
        if not is_first:
            ticket.called.wait()
        if not ticket.taken:
            self._lead(road, commit)
        if isinstance(ticket.outcome, UnavailableError):
            raise UnavailableError(str(ticket.outcome))
        return commit([request])[0] if ticket.outcome is None else ticket.outcome

    def _lead(self, road: Hashable, commit: Callable[[Sequence[Asked]], list[Answered]]) -> None:
        queue, convoy = self._queues[road], []
        touched: set[str] = set()
        for ticket in queue.copy():
            if touched.isdisjoint(ticket.touches):
                convoy.append(ticket)
                touched |= ticket.touches
        try:
            for ticket, outcome in zip(convoy, commit([each.request for each in convoy]), strict=True):
                ticket.outcome = outcome
        except UnavailableError as error:
            # It may have committed, so nobody may try again.
            for ticket in convoy:
                ticket.outcome = error
        except Exception:
            # It was rolled back. Each tries alone, and only the one at fault gets the error.
            if len(convoy) == 1:
                raise
        finally:
            with self._lock:
                for ticket in convoy:
                    queue.remove(ticket)
                    ticket.taken = True
                    ticket.called.set()
                if queue:
                    queue[0].called.set()
                else:
                    del self._queues[road]
