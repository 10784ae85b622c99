"""Printing. Users' text is shown as text: it is never markup, and never reaches the terminal as a control."""

import json
import sys
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lookalike.model.errors import InvalidInputError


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


def save_plot(result: Any, path: Path | None) -> None:
    try:
        if path:
            result.plot().write_html(path)
    except OSError as error:
        raise InvalidInputError(f"cannot write the plot to {path}: {error.strerror}") from None


def describe_metadata(metadata: dict[str, Any]) -> str:
    return "  ".join(
        f"{name}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in metadata.items()
    )


def describe_time(seconds: float) -> str:
    """As a date if it is past 1973, which no recording's own clock reaches; otherwise as hours, minutes and seconds."""
    if 1e8 <= seconds < 1e11:
        return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
    if 0 <= seconds < 1e8:
        minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
        return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
    return f"{seconds:g} s"


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Nothing is cut or wrapped, so ids can be copied, and lines can be searched."""
    from rich.cells import cell_len, set_cell_size

    lines = [list(headings), *([printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(set_cell_size, line, widths)).rstrip())
