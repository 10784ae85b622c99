"""From what a user points at, to the things to read: files, WFDB records, queries and pandas objects."""

import glob
import os
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from lookalike.formats.pieces import Piece, Reading, listed
from lookalike.formats.readers import plainly_failing, read_file, zip_format
from lookalike.formats.spool import Spool
from lookalike.model.errors import InvalidInputError
from lookalike.model.ingesting import ReadOptions, Summary

if TYPE_CHECKING:
    from lookalike.formats.wfdb_records import Record

_TEXT = "csv|tsv|txt|tab|dat|data|asc|psv|json|jsonl|ndjson|ts|tsf|arff"
_BINARY = "parquet|pq|arrow|feather|npy|npz|edf|bdf|rec|xlsx|xlsm|xlsb|xls|ods|zip"
_EXTENSION = re.compile(rf"(?i)(\.({_TEXT}|{_BINARY}))?(\.(gz|bz2|xz))?$")
_MOST_ZIP_MEMBERS = 100_000


@dataclass
class Source:
    label: str  # in the summary
    name: str  # what ids are made from
    read: Callable[[Reading], list[Piece]]
    record: "Record | None" = None


def query_source(url: str, query: str) -> Source:
    def read(reading: Reading) -> list[Piece]:
        from lookalike.formats.sql import read_query

        reading.summary.format = "sql"
        return read_query(url, query, reading)

    table = re.search(r'(?i)\bfrom\s+(?:"?\w+"?\.)?"?(\w+)', query)
    return Source("the query", table[1] if table else "query", read)


def memory_source(data: Any) -> Source:
    """A pandas object or a NumPy array."""

    def read(reading: Reading) -> list[Piece]:
        from lookalike.formats.arrays import read_array, read_frame

        reading.summary.format = "pandas" if hasattr(data, "iloc") else "npy"
        return read_frame(data, reading) if hasattr(data, "iloc") else read_array(data, reading)

    name = data.name if hasattr(data, "iloc") and data.ndim == 1 else None
    return Source(f"the {type(data).__name__}", "data" if name is None else str(name), read)


class Finder:
    """What cannot be read at all goes straight into the summary. Temporary copies last as long as `cleanup`."""

    def __init__(self, options: ReadOptions, summary: Summary, spool: Spool, cleanup: ExitStack) -> None:
        self._options, self._summary, self._spool, self._cleanup = options, summary, spool, cleanup
        self.errors: list[InvalidInputError] = []
        self._shown: dict[str, str] = {}  # what to call temporary folders
        self._files: dict[Path, Path] = {}  # each one's real path, and the path that it was found by
        self._headers: dict[Path, Path] = {}

    def find(self, paths: Sequence[str | os.PathLike[str]]) -> list[Source]:
        for given in map(str, paths):
            try:
                with plainly_failing():
                    for path in self._expanded(given):
                        self._add(path)
            except InvalidInputError as error:
                self.errors.append(error)
                self._summary.failed[self.shown(given)] = f"{self.shown(given)}: {error}"
        records = self._records() if self._headers else []
        sources = [
            Source(self.shown(self._headers[each.header]), each.name, partial(self._read, each), each)
            for each in records
        ]
        top = os.path.commonpath([path.parent for path in self._files]) if self._files else ""
        for real, path in self._files.items():
            name = real.relative_to(top).as_posix() if self._options.path_ids else _EXTENSION.sub("", path.name, 1)
            if self._options.beats:
                self._summary.no_series[self.shown(path)] = "--beats reads only WFDB records"
            else:
                sources.append(Source(self.shown(path), _as_text(name or path.name), partial(read_file, path)))
        return sources

    def shown(self, text: object) -> str:
        """Without the paths of temporary folders."""
        shown = str(text)
        for folder, name in self._shown.items():
            shown = shown.replace(folder, name)
        return _as_text(shown)

    def temporary_folder(self, shown: str) -> Path:
        folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="lookalike-"))).resolve()
        self._shown[f"{folder}{os.sep}"] = shown
        return folder

    def _expanded(self, given: str) -> list[Path]:
        path = Path(given).expanduser()
        if given == "-" or (path.exists() and not path.is_file() and not path.is_dir()):
            # A pipe can be read only once, and a table is read at least twice.
            copy = self.temporary_folder("") / ("stdin" if given == "-" else path.name)
            with copy.open("wb") as file, ExitStack() as stack:
                shutil.copyfileobj(sys.stdin.buffer if given == "-" else stack.enter_context(path.open("rb")), file)
            return [copy]
        if path.exists() or Path(f"{path}.hea").is_file():
            return [path]
        if matches := sorted(glob.glob(str(path), recursive=True)):  # noqa: PTH207
            return list(map(Path, matches))
        raise InvalidInputError("no file matches" if re.search(r"[*?[]", given) else "no such file, folder or record")

    def _add(self, path: Path) -> None:
        if path.is_file() and path.suffix.lower() in ("", ".zip") and zipfile.is_zipfile(path) and not zip_format(path):
            self._add(self._unzipped(path))
        elif path.is_dir():
            if not (files := list(_files_under(path))):
                raise InvalidInputError("it holds no files")
            for each in files:
                self._add_file(each)
        elif not path.exists():
            self._add_header(Path(f"{path}.hea"))
        else:
            self._add_file(path, is_named=True)

    def _add_file(self, path: Path, is_named: bool = False) -> None:
        is_known = bool(_EXTENSION.search(path.name)[0]) or not path.suffix  # type: ignore[index]
        is_signals = not is_known or path.suffix.lower() == ".dat"
        if path.suffix == ".hea" or (is_signals and path.with_suffix(".hea").is_file()):
            self._add_header(path.with_suffix(".hea"))
        elif is_known or is_named:
            self._files.setdefault(path.parent.resolve() / path.name, path)
        else:
            self._summary.no_series[self.shown(path)] = "its extension is not that of a format that can be read"

    def _add_header(self, header: Path) -> None:
        # wfdb would fetch whatever looks like a URL. A linked header stays beside its signal files.
        self._headers[header.parent.resolve() / header.name] = header

    def _unzipped(self, path: Path) -> Path:
        folder = self.temporary_folder(f"{self.shown(path)}/")
        with zipfile.ZipFile(path) as archive:
            members = [each for each in archive.infolist() if not each.is_dir()]
            self._spool.check(sum(each.file_size for each in members))
            if len(members) > _MOST_ZIP_MEMBERS:
                raise InvalidInputError(f"it holds {len(members):,} files; the limit is {_MOST_ZIP_MEMBERS:,}")
            for member in members:
                # `extract` keeps every path inside the folder, makes no links, and stops at the stated size.
                if not any(part.startswith(".") for part in PurePosixPath(member.filename).parts):
                    archive.extract(member, folder)
        return folder

    def _records(self) -> list["Record"]:
        from lookalike.formats.wfdb_records import read_headers

        records, failures = read_headers(list(self._headers))
        self._summary.failed |= {
            self.shown(self._headers[header]): self.shown(error) for header, error in failures.items()
        }
        for file in {file for record in records for file in record.files}:
            self._files.pop(file, None)
        for header in failures:
            self._files.pop(header.with_suffix(".dat"), None)
        return [replace(record, annotator=self._options.annotator) for record in records]

    def _read(self, record: "Record", reading: Reading) -> list[Piece]:
        from lookalike.formats.beats import cut_beats
        from lookalike.formats.recordings import read_recordings

        reading.summary.format = "wfdb"
        self._spool.check(
            4 * round((record.frames or 0) * sum(each.rate for each in record.channels) / record.frame_rate)
        )
        beside = record.header.parent.glob(f"{glob.escape(record.header.stem)}.*")
        others = [each.name for each in beside if each not in record.files and not _EXTENSION.search(each.name)[0]]  # type: ignore[index]
        if others := sorted(set(others) - {record.header.name, f"{record.header.stem}.{record.annotator}"}):
            reading.leave_out(f"{listed(others)}: --annotator reads annotations with another extension")
        if not (length := self._options.beats):
            return read_recordings(record, reading)
        beats = cut_beats(replace(record, name=reading.name), str(self._summary.channel), length)
        if not beats.ids:
            raise InvalidInputError(f"it has no beat with {length} samples around it")
        summary = self._summary
        summary.rates = sorted({*summary.rates, beats.rate})
        summary.labels.update(str(row["label"]) for row in beats.metadata if "label" in row)
        summary.detected += [record.name] * beats.detected
        summary.skipped.update(asdict(beats.skipped))
        reading.summary.layout = "rows"
        return [reading.rows(beats.ids, beats.values, [dict(row) for row in beats.metadata])]


def _files_under(folder: Path) -> Iterator[Path]:
    """In order, without what systems and editors leave behind."""

    def refuse(error: OSError) -> None:
        raise InvalidInputError(f"{error.filename} cannot be read: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX", "__pycache__")))
        for name in sorted(names):
            path = Path(parent, name)
            if not re.match(r"\.|~\$|_SUCCESS|Thumbs\.db|desktop\.ini", name) and (path.is_file() or not path.exists()):
                yield path


def _as_text(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return name.encode(errors="backslashreplace").decode()
