"""Views on disk, for a quick restart. These files are a cache: anything wrong with them costs a rebuild.

A folder holds one file for each segment and a manifest. Each file is a 16-byte XXH3 checksum of the rest, the
header's length, a JSON header, and arrays on 64-byte boundaries, which are used where they were read.
"""

import dataclasses
import errno
import logging
import shutil
import struct
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import xxhash
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray

from lookalike.index.representations import REPRESENTATIONS
from lookalike.index.segment import Packing, Packings, Part, Segment, count_bits
from lookalike.index.sifters.adaptive import TermsUnderMeans, TermsUnderVantages
from lookalike.index.sifters.paths import BoxesInRStar
from lookalike.index.sifters.points import PointsInRStar
from lookalike.index.sifters.vantage import VantageTree
from lookalike.index.space import Recipe
from lookalike.index.view import View
from lookalike.kernels.codes import Codes
from lookalike.kernels.covers import Covers
from lookalike.kernels.terms import Terms
from lookalike.kernels.tree import Axes, Tree

Arrays = dict[str, NDArray[Any]]

# Raise this whenever the meaning of a saved array changes.
FORMAT = 3

# What a segment is made of, besides arrays and numbers.
_SIFTERS: tuple[type, ...] = (BoxesInRStar, PointsInRStar, TermsUnderMeans, TermsUnderVantages)
_TUPLES: tuple[type, ...] = (Axes, Codes, Covers, Packing, Packings, Terms, Tree, VantageTree)
_KINDS = {kind.__name__: kind for kind in (*REPRESENTATIONS.values(), *_SIFTERS, *_TUPLES)}

_MANIFEST = "manifest"
_PREFIX = struct.Struct("<16sQ")
_ALIGNMENT = 64
# Left for PostgreSQL, which may share the disk and stops when it is full; or a tenth of a small disk.
_SPARE_BYTES = 512 << 20

logger = logging.getLogger(__name__)


def save_view(folder: Path, view: View) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    unsaved = [part.segment for part in view.parts if not (folder / part.segment.name).exists()]
    disk = shutil.disk_usage(folder)
    if disk.free < sum(segment.nbytes for segment in unsaved) + min(_SPARE_BYTES, disk.total // 10):
        raise OSError(errno.ENOSPC, "the disk is nearly full")
    for segment in unsaved:
        _save_segment(folder, segment)
    masks = {part.segment.name: part.alive for part in view.parts}
    tail = view.tail.segment.name if view.tail else None
    write_arrays(folder / _MANIFEST, {"version": view.version, "token": view.token, "tail": tail}, masks)
    for path in folder.iterdir():
        if path.name != _MANIFEST and path.name not in masks:
            path.unlink()


def load_view(folder: Path) -> View | None:
    if not folder.exists():
        return None
    try:
        facts, masks = read_arrays(folder / _MANIFEST)
        parts = {name: Part(_load_segment(folder / name), alive, count_bits(alive)) for name, alive in masks.items()}
    except (OSError, ValueError) as error:
        logger.warning("The saved index in %s is unusable, and will be rebuilt: %s", folder, error)
        return None
    tail = parts.pop(facts["tail"], None)
    return View(facts["version"], facts["token"], tuple(parts.values()), tail)


def _save_segment(folder: Path, segment: Segment) -> None:
    arrays: Arrays = {}

    def outline(piece: Any) -> Any:
        if isinstance(piece, np.ndarray):
            arrays[name := str(len(arrays))] = piece
            return name
        if dataclasses.is_dataclass(piece):
            fields = [getattr(piece, field.name) for field in dataclasses.fields(piece) if field.init]
            return [type(piece).__name__, *map(outline, fields)]
        return [type(piece).__name__, *map(outline, piece)] if isinstance(piece, tuple) else piece

    pieces = list(map(outline, (segment.keys, segment.by_key, segment.codes, segment.packings)))
    write_arrays(folder / segment.name, {"pieces": pieces, "recipe": list(segment.recipe or ())}, arrays)


def _load_segment(path: Path) -> Segment:
    facts, arrays = read_arrays(path)

    def rebuild(outline: Any) -> Any:
        if isinstance(outline, list):
            return _KINDS[outline[0]](*map(rebuild, outline[1:]))
        return arrays[outline] if isinstance(outline, str) else outline

    keys, by_key, codes, packings = map(rebuild, facts["pieces"])
    return Segment(keys, by_key, codes, packings, Recipe(*facts["recipe"]) if packings else None, path.name)


def write_arrays(path: Path, facts: dict[str, Any], arrays: Arrays) -> None:
    layout = [(name, dtype_to_descr(array.dtype), array.shape) for name, array in arrays.items()]
    header = orjson.dumps({"format": FORMAT, "name": path.name, "facts": facts, "arrays": layout})
    checksum, draft = xxhash.xxh3_128(), path.with_suffix(".draft")
    with ExitStack() as stack:
        stack.callback(draft.unlink, missing_ok=True)
        file = stack.enter_context(draft.open("wb"))
        file.seek(_PREFIX.size)
        for piece in (memoryview(header), *(array.reshape(-1).view(np.uint8).data for array in arrays.values())):
            for written in (piece, memoryview(bytes(-(file.tell() + len(piece)) % _ALIGNMENT))):
                checksum.update(written)
                file.write(written)
        file.seek(0)
        file.write(_PREFIX.pack(checksum.digest(), len(header)))
        file.close()
        draft.replace(path)


def read_arrays(path: Path) -> tuple[dict[str, Any], Arrays]:
    # Not mapped: a mapping would take in any later damage to the file, after its checksum had passed.
    size = path.stat().st_size
    room = np.empty(size + _ALIGNMENT, np.uint8)
    memory = room[-room.ctypes.data % _ALIGNMENT :][:size].data
    with path.open("rb") as file:
        file.readinto(memory)
    if memory[:16] != xxhash.xxh3_128_digest(memory[_PREFIX.size :]):
        raise ValueError(f"{path.name} fails its checksum")
    offset = _PREFIX.size + _PREFIX.unpack_from(memory)[1]
    header = orjson.loads(memory[_PREFIX.size : offset])
    if (header["format"], header["name"]) != (FORMAT, path.name):
        raise ValueError(f"{path.name} was written in another format, or under another name")
    arrays: Arrays = {}
    for name, description, shape in header["arrays"]:
        offset += -offset % _ALIGNMENT
        arrays[name] = np.ndarray(shape, descr_to_dtype(description), memory, offset)
        offset += arrays[name].nbytes
    return header["facts"], arrays
