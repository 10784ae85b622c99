"""Series that keep their own terms, in the leaves of a tree that does not depend on those terms."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lookalike.index.representations.adaptive import Adaptive
from lookalike.index.segment import Mask
from lookalike.index.sifters.base import Hunt, Sifter, nearest_leaves
from lookalike.index.sifters.means import Means
from lookalike.index.sifters.vantage import VantageTree
from lookalike.kernels.terms import Terms, sift_terms
from lookalike.kernels.tree import Slots

_NO_BOUNDS = np.zeros((0, 0))


@dataclass(frozen=True)
class _TermsInLeaves(Sifter):
    representation: Adaptive
    terms: Terms

    @abstractmethod
    def _leaves(self, hunt: Hunt) -> Iterator[Slots]: ...

    def rounds(self, hunt: Hunt) -> Iterator[Mask]:
        probe = self.representation.probe(hunt.query)
        for leaves in self._leaves(hunt):
            yield sift_terms(self.terms, probe, leaves, hunt.admitted, hunt.radius, _NO_BOUNDS)


@dataclass(frozen=True)
class TermsUnderMeans(_TermsInLeaves):
    """Boxes around the terms bound nothing, but boxes around the means of fixed segments do."""

    tree_name = "packed"

    def _leaves(self, hunt: Hunt) -> Iterator[Slots]:
        return Means(hunt).leaves()


@dataclass(frozen=True)
class TermsUnderVantages(_TermsInLeaves):
    tree_name = "vantage-point"

    tree: VantageTree

    def _leaves(self, hunt: Hunt) -> Iterator[Slots]:
        return nearest_leaves(hunt, self.tree.leaf_bounds(hunt.codes), lambda: hunt.radius)
