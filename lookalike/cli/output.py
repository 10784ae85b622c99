"""Printing. Users' text is shown as text: it is never markup, and never reaches the terminal as a control."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def complain(text: str) -> None:
    print("\n".join(map(printable, text.split("\n"))), file=sys.stderr)


def print_json(document: Any) -> None:
    from lookalike.model.json_bodies import to_json

    sys.stdout.buffer.write(to_json(document, packed=False) + b"\n")
    sys.stdout.buffer.flush()


def describe_metadata(metadata: dict[str, Any]) -> str:
    return "  ".join(
        f"{name}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in metadata.items()
    )


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Nothing is cut or wrapped, so ids can be copied, and lines can be searched."""
    from rich.cells import cell_len, set_cell_size

    lines = [list(headings), *([printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(set_cell_size, line, widths)).rstrip())
