"""How files are to be read, and the summary of what was understood."""

import re
from collections import Counter
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from lookalike.model.base import Document, Request
from lookalike.model.documents import Id
from lookalike.model.limits import MAX_SERIES_SIZE
from lookalike.model.times import Rate, Time

MAX_UPLOAD_BYTES = 256 << 20
MAX_UNPACKED_BYTES = 1 << 30
MAX_UPLOADS = 16

SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0, "d": 86400.0}
# In place of a column's name: there is no such column.
NO_COLUMN = "none"


def _as_texts(given: Any) -> Any:
    return [str(each) for each in (given if isinstance(given, list | tuple) else [given])]


def _as_rate(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    found = re.fullmatch(rf"(\d*\.?\d+(?:e-?\d+)?) ?(hz|{'|'.join(SECONDS_IN)})?", given.lower())
    if not found or not float(found[1]):
        raise ValueError(f"give samples a second, such as 250, or a step such as 5min, in {', '.join(SECONDS_IN)}")
    return 1 / (float(found[1]) * SECONDS_IN[found[2]]) if found[2] in SECONDS_IN else float(found[1])


def _as_time(given: Any) -> Any:
    return float(given) if isinstance(given, str) and re.fullmatch(r"-?[\d.]+", given) else given


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, OSError, ValueError):
        raise ValueError(f"there is no time zone {name!r}; they are named like Europe/Berlin") from None
    return name


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"there is no text encoding {name!r}") from None
    return name


def _as_delimiter(given: str) -> str:
    given = {"tab": "\t", "\\t": "\t", "space": " "}.get(given, given)
    if len(given) != 1 or not given.isascii() or given in '\0\r\n"':
        raise ValueError("must be one character, or tab or space")
    return given


def _known_fill(given: str) -> str:
    if given not in ("linear", "previous") and not re.fullmatch(r"-?\d*\.?\d+", given):
        raise ValueError("must be linear, previous or a number")
    return given


Texts = Annotated[list[str], BeforeValidator(_as_texts)]
RateOrStep = Annotated[Rate, BeforeValidator(_as_rate, float | str)]


class ReadOptions(Request):
    """A column is given by its name, or by its number from 1."""

    layout: Literal["rows", "columns", "long"] | None = None
    """A series in each row; a channel in each column; or rows of id, time and values."""
    id: Id | None = None
    """The name that ids are made from, in place of the file's."""
    path_ids: bool = False
    """Make ids from each file's path, where names repeat."""
    id_column: Texts = []
    """The columns that name each row's series, or none."""
    time_column: Texts = []
    """The column of times, or those of dates and of times of day, or none."""
    channel: Texts = []
    """The only columns or channels to read."""
    labels: Texts = []
    """Columns to turn into annotations; where a row is a series, its label. Or none."""
    sheet: str | None = None
    """The only sheet of a workbook to read."""
    skip_lines: Annotated[int, Field(ge=0, le=10_000)] = 0
    """Pass over so many lines at the top."""
    header: bool | None = None
    """Whether the first row names the columns."""
    delimiter: Annotated[str, AfterValidator(_as_delimiter)] | None = None
    """What stands between cells: a character, tab or space."""
    decimal: Literal["point", "comma"] | None = None
    """The decimal mark: point or comma."""
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    """Of text that is not UTF-8, UTF-16 or cp1252."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    """Of dates such as 01/02/03: dmy, mdy or ymd."""
    time_unit: Literal["ns", "us", "ms", "s", "min", "h", "d", "excel"] | None = None
    """Of times that are plain numbers: ns, us, ms, s, min, h, d, or excel for a spreadsheet's dates."""
    timezone: Annotated[str, AfterValidator(_known_zone)] | None = None
    """Of dates without an offset, such as Europe/Berlin. UTC by default."""
    rate: RateOrStep | None = None
    """For a file without times: samples a second, or a step such as 5min."""
    start: Annotated[Time, BeforeValidator(_as_time, float | str)] | None = None
    """For a file without times: that of its first sample, in seconds or as an ISO date."""
    annotator: Annotated[str, Field(pattern=r"^\w+$")] = "atr"
    """The extension of WFDB annotation files."""
    keep_header: bool = False
    """Store every detail above a table or in an EDF header, even a person's name and birth date."""
    missing: Texts = []
    """Numbers or words that stand for a gap, such as -200."""
    fill: Annotated[str, BeforeValidator(str, float | str), AfterValidator(_known_fill)] | None = None
    """Fill gaps: linear, previous, or a number."""
    resample: RateOrStep | None = None
    """Put samples on an even grid: so many a second, or a step such as 5min."""
    window: Annotated[int, Field(ge=2, le=MAX_SERIES_SIZE)] | None = None
    """Cut recordings into series of this length."""
    step: Annotated[int, Field(ge=1, le=1 << 31)] | None = None
    """From one window to the next. By default the window's length."""
    beats: Annotated[int, Field(ge=2, le=MAX_SERIES_SIZE)] | None = None
    """Store this many samples around each heartbeat of WFDB records."""
    append: bool = False
    """Extend the stored series, passing over samples that they have already."""
    replace: bool = False
    """Replace stored series even if they hold other data, or dates that the file lacks."""
    dry_run: bool = False
    """Read everything and say what was understood, but store nothing."""

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.step and not self.window:
            raise ValueError("--step goes with --window")
        if self.append and (self.window or self.beats or self.replace):
            raise ValueError("--append goes with none of --window, --beats and --replace")
        if self.beats and (self.window or self.resample or len(self.channel) > 1):
            raise ValueError("--beats takes one channel, and neither --window nor --resample")
        return self


class SeriesSummary(Document):
    id: str
    length: int
    channels: list[str] = []
    rate: float | None = None
    """Samples a second. For uneven timestamps, from the usual step."""
    start: float | None = None
    end: float | None = None


class FileSummary(Document):
    path: str
    format: str = ""
    layout: str | None = None
    series: int = 0
    values: int = 0
    first_series: list[SeriesSummary] = []
    """Up to ten of them."""
    gaps: int = 0
    """Runs of samples that lack a value, and jumps in time."""
    missing_values: int = 0
    repeated_timestamps: int = 0
    uneven_series: int = 0
    annotations: int = 0
    missing_codes: dict[str, int] = {}
    """Values that look like codes for a missing one, and how often each occurs."""
    notes: list[str] = []
    """What was understood, and what was changed."""
    left_out: list[str] = []


class Summary(Document):
    collection: str
    length: int | None = None
    """That of the collection's series, unless it holds recordings."""
    dry_run: bool = False
    stored: int = 0
    """Series that were stored or extended, or in a dry run would be."""
    replaced: int = 0
    samples: int = 0
    """Over all channels."""
    files: list[FileSummary] = []
    records: list[str] = []
    """The names of the files and records that were read."""
    no_series: dict[str, str] = {}
    """Files that hold none, and why."""
    failed: dict[str, str] = {}
    """Files that were not stored, and why."""
    notes: list[str] = []
    rates: list[float] = []
    labels: Counter[str] = Field(default_factory=Counter)
    """Of beats and other points."""
    channel: str | None = None
    """The lead that beats were cut from."""
    detected: list[str] = []
    """The records that had no annotated beats."""
    skipped: Counter[str] = Field(default_factory=Counter)
    """Marks that gave no beat, by reason."""
