"""Files that hold nothing but an array, such as a query."""

import csv
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from lookalike.model.arrays import as_array
from lookalike.model.errors import InvalidInputError


def read_numbers(path: Path) -> NDArray[Any]:
    """NumPy's .npy, a JSON array, or rows of numbers between spaces or commas. `-` is standard input."""
    try:
        if path.suffix.lower() == ".npy":
            return as_array(np.load(path, allow_pickle=False))
        text = (sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()).decode("utf-8-sig").strip()
        if not text:
            raise ValueError("it is empty")
        if text.startswith("["):
            return as_array(orjson.loads(text))
        return _rows_of_numbers(text)
    except OSError as error:
        raise InvalidInputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, EOFError) as error:
        raise InvalidInputError(
            f"{path} must be .npy, a JSON array, or UTF-8 rows of numbers with no header: {error}"
        ) from None


def _rows_of_numbers(text: str) -> NDArray[Any]:
    lines = text.splitlines()
    if len(lines) > 1 and all(re.fullmatch(r'"?-?\d+(,\d+)?"?', line.strip()) for line in lines) and "," in text:
        raise ValueError("its commas may be decimal ones. Write decimal points, or a space after each comma")
    rows = []
    for number, line in enumerate(lines, 1):
        cells = (
            next(csv.reader([line.rstrip().removesuffix(",")], skipinitialspace=True)) if "," in line else line.split()
        )
        try:
            rows.append([float(cell.strip('"')) for cell in cells or [""]])
        except ValueError:
            raise ValueError(f"line {number} is {line[:40]!r}. Use decimal points, and nan for a gap") from None
    values = as_array(rows)
    return values.ravel() if 1 in values.shape else values
