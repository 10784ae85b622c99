"""`ds-fd`: Frequent Directions that dumps a direction, stamped, as soon as its mass passes a threshold.

There is a layer for each doubling of the threshold. Rows move up to the layer whose threshold is about ε/4 of
the energy after them, so no bound on the rows' energy is needed. A layer holds back less than twice its
threshold, so all of them together carry at most ε of the window's energy across its edge. What a layer holds
back expires with its newest row, which does the work of the published method's restart from a twin.
"""

import math
from itertools import pairwise

import numpy as np

from lookalike.kernels.sketch_rows import ENERGY, OFFSET, TAG, energies_from
from lookalike.kernels.windows import Floats
from lookalike.mining.streams.summaries.base import Summary
from lookalike.mining.streams.summaries.directions import principal_rows, shrink_principal

# The newest rows stay as they are, this many over ε: in the lowest layers nearly every row would be a dump.
_UNTOUCHED_ROWS = 32


class DumpSnapshot(Summary):
    @property
    def _keep(self) -> int:
        """Shrinking may lose ε/2 of the window's energy, and the rest is for the mass carried across its edge."""
        return math.ceil(2 / self.epsilon) + 2

    def _thin(self, rows: Floats, marks: Floats) -> tuple[Floats, Floats]:
        offsets = marks[:, OFFSET]
        old = np.searchsorted(offsets, offsets[max(len(rows) - math.ceil(_UNTOUCHED_ROWS / self.epsilon), 0)])
        later = energies_from(marks)[np.searchsorted(offsets, offsets[:old], "right")]
        layers = np.floor(np.log2(later) + math.log2(self.epsilon / 4))
        # In each layer, the rows that it has yet to see are its newest.
        unseen = marks[:old, TAG] < layers
        unseen = np.isin(offsets[:old], offsets[:old][unseen])
        edges = {0, int(old), len(rows), *(np.flatnonzero(np.diff(2 * layers + unseen)) + 1).tolist()}
        parts = [
            self._pass_through(rows[start:stop], marks[start:stop], int(layers[start]))
            if start < old and unseen[start]
            else (rows[start:stop], marks[start:stop])
            for start, stop in pairwise(sorted(edges))
        ]
        return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])

    def _pass_through(self, rows: Floats, marks: Floats, layer: int) -> tuple[Floats, Floats]:
        """The layer's snapshots, and then what it holds back, which it will see again."""
        threshold, masses = math.ldexp(1, layer), np.square(rows).sum(axis=1)
        held, waiting, peak = rows[:0], [], 0.0
        dumps, places = [], []
        for place, mass in enumerate(masses.tolist()):
            if mass >= threshold:
                dumps.append(rows[place : place + 1])
                places.append(place)
            else:
                waiting.append(place)
                peak += mass
            if waiting and (peak >= 2 * threshold or place == len(rows) - 1):
                held, held_masses = principal_rows(np.concatenate([held, rows[waiting]]))
                heavy = np.count_nonzero(held_masses >= threshold)
                dumps.append(held[:heavy])
                places += [place] * heavy
                held = shrink_principal(held[heavy:], held_masses[heavy:], self._keep)
                waiting, peak = [], float(np.square(held[:1]).sum())
        # A row of zeros, if need be, keeps the account of the energy.
        held = held if len(held) else np.zeros_like(rows[:1])
        kept = marks[places + [len(rows) - 1] * len(held)]
        kept[:, TAG], kept[:, ENERGY] = layer, 0
        kept[len(places) :, TAG] -= 1
        np.add.at(kept[:, ENERGY], np.searchsorted(kept[:, OFFSET], marks[:, OFFSET]), marks[:, ENERGY])
        return np.concatenate([*dumps, held]), kept
