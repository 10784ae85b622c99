"""What formats with named signals, each at its own rate, have in common."""

from collections.abc import Sequence

from lookalike.formats.pieces import Reading, listed
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError


def chosen_channels(names: Sequence[str], reading: Reading) -> list[int]:
    """The numbers of those that were asked for, in either case; or of all."""
    numbers = []
    for name in reading.options.channel:
        fitting = [number for number, own in enumerate(names) if own.casefold() == name.casefold()]
        if not fitting:
            raise InvalidInputError(f"there is no channel {quoted(name)}; the channels are {listed(names, 20)}")
        numbers.append(min(fitting, key=lambda number: names[number] != name))
    return list(dict.fromkeys(numbers or range(len(names))))


def id_at_rate(name: str, rate: float, rates: Sequence[float]) -> str:
    return name if len(rates) == 1 else f"{name}@{rate:g}"
