"""Numbers as people write them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_NULL_WORDS = ["null", "nan", "-nan", "na", "n/a", "n.a.", "none", "nat", "nil", "<na>", "\\n"]
_NULL_WORDS += ["missing", "undefined", "unavailable"]
_SPREADSHEET_ERRORS = ["#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"]
NULLS = [
    *("", "?", "-", "--", "---", "–", "—", ".", "..", "NaN", "NaT", *_SPREADSHEET_ERRORS),
    *(spell(word) for word in _NULL_WORDS for spell in (str.lower, str.upper, str.title)),
]

_PLAIN = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"
_REWRITES = (
    (r"[−–]", "-"),
    (r" ?[$€£¥₹%] ?", ""),
    (r"^\(([\d.,' ]+)\)$", r"-\1"),
    (r"^([\d.,' ]+)-$", r"-\1"),
    (r"^([\d.+-]+)[dD]([+-]\d+)$", r"\1e\2"),
    ("’", "'"),  # noqa: RUF001
)
_WITH_UNIT = re.compile(r"[-+−]?[\d.,]*\d( ?(?:[°µμ]\S{0,6}|[a-zA-Z][a-zA-Z/²³]{0,6}))")
# Of cells that could be either: so many with three digits after the mark, beside whole numbers, are thousands.
_GROUPED_CELLS = 5


class Style(NamedTuple):
    decimal: str | None = None  # None where no cell has shown it
    unit: str = ""  # that follows every number


def trimmed(cells: pa.Array) -> pa.Array:
    """Without spaces or single quotes around them."""
    return pc.utf8_trim(cells, " \t\n'\xa0\u202f\u200b\ufeff")


def with_nulls(cells: pa.Array, missing: Sequence[str] = ()) -> pa.Array:
    cells = trimmed(cells)
    return pc.if_else(pc.is_in(cells, pa.array([*NULLS, *missing])), pa.scalar(None, pa.string()), cells)


def matching(cells: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return as_mask(pc.match_substring_regex(cells, pattern))


def as_mask(flags: pa.Array) -> NDArray[np.bool_]:
    return np.asarray(flags.fill_null(False).to_numpy(zero_copy_only=False))


def plain_numbers(cells: pa.Array) -> NDArray[Any] | None:
    """The quick way, for typed numbers and for text that a program wrote. float32 stays float32."""
    kind = cells.type
    if pa.types.is_decimal(kind):
        cells = cells.cast(pa.string())  # A direct cast is not correctly rounded.
    elif not (pa.types.is_floating(kind) or pa.types.is_integer(kind) or kind in (pa.string(), pa.null())):
        return None
    try:
        cells = cells if kind in (pa.float32(), pa.float64()) else cells.cast(pa.float64(), safe=False)
    except pa.ArrowInvalid:
        return None
    return np.asarray(cells.to_numpy(zero_copy_only=False))


def parse_numbers(cells: pa.Array, style: Style, missing: Sequence[str] = ()) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The numbers, with NaN for a null, and which cells are neither."""
    fine = np.zeros(len(cells), bool)
    if cells.type != pa.string():
        values = plain_numbers(cells.cast(pa.int8()) if cells.type == pa.bool_() else cells)
        return (np.full(len(cells), np.nan), as_mask(cells.is_valid())) if values is None else (values, fine)
    if style.decimal != "," and (values := plain_numbers(cells)) is not None:
        return values, fine
    cells = with_nulls(cells, missing)
    if style.decimal != "," and (values := plain_numbers(cells)) is not None:
        return values, fine
    cells = _tidied(cells, style.unit)
    misgrouped = fine
    if style.decimal:
        separators = f"[{',' if style.decimal == '.' else '.'} ']"
        has_separator = matching(cells, separators)
        if has_separator.any():
            misgrouped = has_separator & ~matching(cells, _grouped(separators) + rf"([{style.decimal}]\d*)?$")
            cells = pc.replace_substring_regex(cells, separators, "")
        cells = pc.replace_substring(cells, ",", ".")
    good = matching(cells, _PLAIN) & ~misgrouped
    values = plain_numbers(pc.if_else(good, cells, pa.scalar(None, pa.string())))
    assert values is not None
    return values, as_mask(cells.is_valid()) & ~good


def look_like_numbers(cells: pa.Array, unit: str = "") -> NDArray[np.bool_]:
    """With either decimal mark. The cells have been through `with_nulls`."""
    either = [~parse_numbers(cells, Style(mark, unit))[1] for mark in ".,"]
    return as_mask(cells.is_valid()) & (either[0] | either[1])


def common_unit(cells: pa.Array) -> str:
    """What follows most of the numbers, as in "21.5 °C". Codes such as "12A" have none."""
    some = cells.drop_null().slice(0, 100).to_pylist()
    units = Counter(found[1] for cell in some if (found := _WITH_UNIT.fullmatch(cell)))
    unit, count = units.most_common(1)[0] if units else ("", 0)
    return unit if 2 * count > len(some) and not re.fullmatch(r"[A-Za-z]| ?[aApP][mM]|st|nd|rd|th", unit) else ""


def decimal_marks(cells: pa.Array, unit: str) -> tuple[str | None, str | None]:
    """The mark that the cells show to be decimal; and if they show none, a cell such as 1,234 that needs one."""
    cells = with_nulls(cells)
    by_point, by_comma = (parse_numbers(cells, Style(mark, unit)) for mark in ".,")
    only_point, only_comma = (by_comma[1] & ~by_point[1]).sum(), (by_point[1] & ~by_comma[1]).sum()
    if only_point or only_comma:
        return "." if only_point >= only_comma else ",", None
    doubtful = np.flatnonzero((by_point[0] != by_comma[0]) & ~np.isnan(by_point[0]))
    if not len(doubtful):
        return ("." if matching(cells, r"\d[ '\xa0]\d").any() else None), None
    return None, cells[int(doubtful[0])].as_py()


def seem_grouped(cells: pa.Array) -> bool:
    """Whether cells such as 1.234 stand beside others such as 987, and none has another number of decimals."""
    if matching(cells, r"[.,]\d{3}").sum() < _GROUPED_CELLS or matching(cells, r"[.,](\d\d?(\D|$)|\d{4})").any():
        return False
    # A round number may be a limit, or a code for a gap.
    return bool((matching(cells, r"^\D*[1-9]\d\d\D*$") & ~matching(cells, "00|999")).any())


def _grouped(separators: str) -> str:
    # In India the groups before the last have two digits.
    return rf"^[+-]?[1-9]\d{{0,2}}(({separators}\d{{3}})*|(,\d\d)*){separators}\d{{3}}"


def _tidied(cells: pa.Array, unit: str) -> pa.Array:
    if unit:
        cells = pc.replace_substring_regex(cells, rf" ?\Q{unit.strip()}\E$", "")
    if matching(cells, r"[^0-9.,eE+-]|-$").any():
        cells = pc.utf8_normalize(cells, "NFKC")
        for pattern, replacement in _REWRITES:
            cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells
