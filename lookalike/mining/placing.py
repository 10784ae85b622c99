"""Tasks that a card may do. Each decides in the process that runs it, and says what it did."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from lookalike.kernels.devices import noting_device
from lookalike.mining.execution import Result, Run


def map_on_any_device(
    run: Run, task: Callable[..., Result], arguments: Iterable[tuple[Any, ...]], count: int = 0
) -> Iterator[Result]:
    """As `Run.map`."""
    for result, card_used in run.map(noting_device, ((task, *each) for each in arguments), count):
        run.watch.card_used |= card_used
        yield result
