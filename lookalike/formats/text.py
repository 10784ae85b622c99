"""A file's text as blocks of whole lines in UTF-8, whatever its compression and encoding."""

import bz2
import codecs
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import charset_normalizer
import numpy as np

from lookalike.formats.pieces import Reading
from lookalike.model.errors import InvalidInputError, LimitExceededError

BLOCK_BYTES = 2 << 20
_LONGEST_LINE_BYTES = 256 << 20
_OPENERS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
# Among digits, a few accented letters are too little to tell one legacy code page from another.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


class Lines(NamedTuple):
    data: bytes
    first: int  # the first line's number, from 1
    last: bool = False

    def split(self) -> list[str]:
        return self.data.decode().removesuffix("\n").split("\n")


@contextmanager
def opened(path: Path, reading: Reading) -> Iterator[Callable[[int], bytes]]:
    """A function that reads the file's bytes, unpacked."""
    with path.open("rb") as raw:
        start, size = raw.peek(8), max(1, path.stat().st_size)
        file = next((opener(raw) for magic, opener in _OPENERS.items() if start.startswith(magic)), raw)

        def read(count: int) -> bytes:
            try:
                data: bytes = file.read(count)
            except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
                raise InvalidInputError(f"it is damaged or cut short ({error})") from None
            reading.spool.check(file.tell())
            reading.progress(raw.tell() / size)
            return data

        yield read


def blocks_of(path: Path, reading: Reading) -> Iterator[Lines]:
    """Every line ends in a line feed, and a block does not end inside a quoted cell."""
    rest, line, held = b"", 1, None
    for chunk in _as_utf8(path, reading):
        data = rest + chunk
        if b"\r" in data:
            data = data[:-1].replace(b"\r\n", b"\n") + data[-1:]
            data = data[:-1].removesuffix(b"\r" * data.endswith(b"\n")).replace(b"\r", b"\n") + data[-1:]
        end = _last_row_end(data)
        if not end and len(data) > _LONGEST_LINE_BYTES:
            raise LimitExceededError(f"line {line} is longer than {_LONGEST_LINE_BYTES} bytes, which is the limit")
        # A short remainder joins the block before it, so that a table's footer is never split.
        if end and len(data) >= BLOCK_BYTES // 2:
            if held:
                yield held
            held, rest = Lines(data[:end], line), data[end:]
            line += int(np.count_nonzero(np.frombuffer(held.data, np.uint8) == ord("\n")))  # `count` is slower
        else:
            rest = data
    rest = rest.removesuffix(b"\r").removesuffix(b"\x1a")
    rest += b"\n" * bool(rest and not rest.endswith(b"\n"))
    yield Lines(held.data + rest, held.first, True) if held else Lines(rest, line, True)


def lines_of(path: Path, reading: Reading) -> Iterator[tuple[int, str]]:
    """Those that are not blank, stripped, with their numbers."""
    for block in blocks_of(path, reading):
        yield from ((number, text) for number, line in enumerate(block.split(), block.first) if (text := line.strip()))


def _last_row_end(data: bytes) -> int:
    end = earlier = data.rfind(b"\n") + 1
    quotes = data.count(b'"', 0, end) if b'"' in data else 0
    while quotes % 2 and earlier:
        start = data.rfind(b"\n", 0, earlier - 1) + 1
        quotes, earlier = quotes - data.count(b'"', start, earlier), start
    return earlier or end


def _as_utf8(path: Path, reading: Reading) -> Iterator[bytes]:
    encoding, decoder, is_first = reading.options.encoding, None, True
    with opened(path, reading) as read:
        while chunk := read(BLOCK_BYTES):
            if encoding or not chunk.isascii() or b"\0" in chunk:
                encoding = encoding or _encoding_of(chunk, reading)
                decoder = decoder or codecs.getincrementaldecoder(encoding)()
                try:
                    text = decoder.decode(chunk, len(chunk) < BLOCK_BYTES)
                    chunk = (text.removeprefix("\ufeff") if is_first else text).encode()
                except UnicodeError as error:
                    raise InvalidInputError(f"it is not {encoding} text ({error}). Give --encoding") from None
                if b"\0" in chunk:
                    raise InvalidInputError("it holds NUL bytes, so it is damaged or is not text")
            is_first = False
            yield chunk


def _encoding_of(chunk: bytes, reading: Reading) -> str:
    # The chunk may end inside a character.
    sample = chunk if len(chunk) < BLOCK_BYTES or b"\0" in chunk else re.sub(rb"[\x80-\xff]{1,4}\Z", b"", chunk)
    found = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    fitting = [name for match in found for name in match.could_be_from_charset]
    # Almost any bytes are valid UTF-16, but digits in it come with NULs.
    fitting = [name for name in _ENCODINGS if name in fitting and (name in ("utf_8", "cp1252")) != (b"\0" in sample)]
    if not fitting:
        cause = "it holds NUL bytes, so it is damaged or" if b"\0" in sample else "it"
        raise InvalidInputError(
            f"{cause} is not text, nor in a format that can be read. If it is text, give --encoding"
        )
    if fitting[0] == "cp1252":
        reading.note("The text was read as cp1252. If names look wrong, give --encoding.")
    return "utf_16_be" if sample.startswith(b"\0") and "utf_16_be" in fitting else fitting[0]


def is_packed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(8).startswith(tuple(_OPENERS))
