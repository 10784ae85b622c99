"""Files that hold nothing but an array, such as a query."""

import io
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
        return np.loadtxt(io.StringIO(text, newline=None), delimiter="," if "," in text else None, ndmin=1)
    except OSError as error:
        raise InvalidInputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, EOFError) as error:
        raise InvalidInputError(
            f"{path} must be .npy, a JSON array, or UTF-8 rows of numbers with decimal points and no header: {error}"
        ) from None
