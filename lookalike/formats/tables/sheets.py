"""A workbook's cells, read by a process of its own, which imports nothing of this package.

The library makes room for every cell up to a sheet's last before it can be asked the size, and it ends the process if
that fails. So a workbook of a few kilobytes, with one cell far from the others, could cost a server gigabytes.
"""

import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

_CELL_BYTES = 64
_OWN_BYTES = 256 << 20

Sheets = dict[str, list[list[Any]] | None]


def read_sheets(path: Path, only: str | None, most_bytes: int) -> Sheets | None:
    """Each worksheet's rows from A1, or with `only`, just that one's. None if they need more memory."""
    command = [sys.executable, "-P", __file__, str(most_bytes)]
    done = subprocess.run(command, input=pickle.dumps((path, only)), capture_output=True, check=False)
    if done.returncode == 1 and b"Cell limit" not in done.stderr:
        raise ValueError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    return None if done.returncode else pickle.loads(done.stdout)


def _sheets(path: Path, only: str | None, room: int) -> Sheets | None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheets: Sheets = {sheet.name: None for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet}
        for name in [each for each in sheets if not only or each == only]:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if (room := room - _CELL_BYTES * (sheet.total_height + 1) * (sheet.total_width + 1)) < 0:
                return None
            sheets[name] = sheet.to_python(skip_empty_area=False)
    return sheets


def _main(most_bytes: int) -> None:
    with suppress(ImportError, ValueError):  # Not every system has such limits.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (most_bytes + _OWN_BYTES,) * 2)
    try:
        sheets = _sheets(*pickle.load(sys.stdin.buffer), room=most_bytes)  # type: ignore[misc]
    except MemoryError:
        sheets = None
    pickle.dump(sheets, sys.stdout.buffer)


if __name__ == "__main__":
    _main(int(sys.argv[1]))
