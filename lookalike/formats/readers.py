"""Which reader a file needs. Its first bytes say, whatever it is called."""

import re
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from lookalike.formats.pieces import NoSeriesError, Piece, Reading
from lookalike.formats.text import BLOCK_BYTES, blocks_of, is_packed, opened
from lookalike.model.errors import InvalidInputError, LookalikeError

# Imported when they are needed, since each has a large library behind it.
_READERS = {
    "parquet": "parquet.read_parquet",
    "arrow": "parquet.read_arrow",
    "npy": "arrays.read_npy",
    "npz": "arrays.read_npz",
    "edf": "edf.read_edf",
    "bdf": "edf.read_edf",
    "spreadsheet": "tables.records.read_workbook",
    "json": "json_records.read_json",
    "archive": "archives.read_archive",
    "text": "tables.delimited.read_delimited",
}
_SIGNATURES = {
    "parquet": rb"PAR1[^\w ,;]",
    "arrow": rb"ARROW1\0",
    "npy": rb"\x93NUMPY",
    "edf": rb"0 {7}.{160}[\d.: ]{16}[\d ]{8}",
    "bdf": rb"\xffBIOSEMI",
    "spreadsheet": rb"\xd0\xcf\x11\xe0",
    "zip": rb"PK\x03\x04",
}
_JSON = rb"\s*(\{\s*[\"}]|\[\s*([\[\]{]|(-?[\d.eE+-]+|null|NaN|\"[^\"]*\")\s*[,\]]))"
_ARCHIVE = rb"(?im)^@(data|attribute|problemname|relation)\b"
_NOT_DATA = re.compile(
    r"(?i)(readme|licen[cs]e|copying|changelog|credits?|citation|sources|notes|(sha\d+|md5)sums?)(-\w+)?(\.txt)?"
    r"|(records|annotators)(-\w+)?|.*\.(md|rst|html?|pdf|png|jpe?g|py|ipynb|xml|docx?)"
)


def read_file(path: Path, reading: Reading) -> list[Piece]:
    if _NOT_DATA.fullmatch(path.name) and not (reading.bare_layout or (reading.options.layout and not path.suffix)):
        raise NoSeriesError("by its name it is a description, a list of files or a picture")
    with plainly_failing():
        kind = reading.summary.format = _format_of(path, reading)
        module, _, function = _READERS[kind].rpartition(".")
        read = getattr(import_module(f"lookalike.formats.{module}"), function)
        with _unpacked(path, reading, is_needed=kind not in ("text", "json", "archive")) as plain:
            return list(read(plain, reading))


@contextmanager
def plainly_failing() -> Iterator[None]:
    try:
        yield
    except LookalikeError:
        raise
    except OSError as error:
        raise InvalidInputError(f"it cannot be read: {error.strerror or error}") from error
    except Exception as error:  # A damaged file draws errors of every type from the libraries.
        raise InvalidInputError(f"it is damaged, or not what it seems: {type(error).__name__}: {error}") from error


def zip_format(path: Path) -> str | None:
    """None for a zip file that is only a folder."""
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    if {"[Content_Types].xml", "mimetype"} & set(names):
        return "spreadsheet"
    return "npz" if all(name.endswith(".npy") and "/" not in name for name in names) else None


def _format_of(path: Path, reading: Reading) -> str:
    with opened(path, reading) as read:
        start = read(256)
    kind = next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, start, re.S)), None)
    if kind == "zip":
        if not (kind := zip_format(path)):
            raise NoSeriesError("it is a zip file among other files; give it by itself")
        with zipfile.ZipFile(path) as archive:
            reading.spool.check(sum(member.file_size for member in archive.infolist()))
    if kind:
        return kind
    if re.search(r"(?i)\.(parquet|npy|npz|edf|bdf|xlsx|arrow|feather)$", path.name):
        raise InvalidInputError(f"it does not begin as a {path.suffix} file does" if start else "it is empty")
    text = next(blocks_of(path, reading)).data[: 1 << 16]
    if re.match(_JSON, text) or re.search(r"(?i)\.(nd)?jsonl?(\.gz)?$", path.name):
        return "json"
    return "archive" if re.search(_ARCHIVE, text) else "text"


@contextmanager
def _unpacked(path: Path, reading: Reading, is_needed: bool) -> Iterator[Path]:
    """Binary formats are not read from start to end, so a compressed one is unpacked first."""
    if not is_needed or not is_packed(path):
        yield path
        return
    with tempfile.NamedTemporaryFile() as plain, opened(path, reading) as read:
        while chunk := read(BLOCK_BYTES):
            plain.write(chunk)
        plain.flush()
        yield Path(plain.name)
