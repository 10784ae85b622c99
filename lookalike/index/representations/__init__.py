"""Representations: a series as a few numbers, at a distance that never exceeds the true one."""

from lookalike.index.representations.apca import Apca
from lookalike.index.representations.base import Representation
from lookalike.index.representations.boxes import Boxes
from lookalike.index.representations.chebyshev import Chebyshev
from lookalike.index.representations.dct import Dct
from lookalike.index.representations.dft import Dft
from lookalike.index.representations.dft_best import DftBest
from lookalike.index.representations.haar import Haar
from lookalike.index.representations.paa import Paa
from lookalike.index.representations.pla import Pla
from lookalike.index.representations.sax import Sax
from lookalike.index.representations.svd import Svd

__all__ = ["REPRESENTATIONS", "Representation"]

# Where two prune equally well, `auto` takes the earlier.
REPRESENTATIONS: dict[str, type[Representation]] = {
    kind.name: kind for kind in (Svd, Dft, Paa, Sax, Dct, Haar, Pla, Chebyshev, Apca, DftBest, Boxes)
}
