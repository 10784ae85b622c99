"""Representations: a series as a few coordinates, at a distance that never exceeds the true one."""

from lookalike.index.representations.base import Representation
from lookalike.index.representations.dft import Dft
from lookalike.index.representations.paa import Paa
from lookalike.index.representations.sax import Sax
from lookalike.index.representations.svd import Svd

__all__ = ["REPRESENTATIONS", "Representation"]

# Where two prune equally well, `auto` takes the earlier.
REPRESENTATIONS: dict[str, type[Representation]] = {kind.name: kind for kind in (Svd, Dft, Paa, Sax)}
