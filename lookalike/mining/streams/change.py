"""What a reference period says is usual, and how far later rows are from it.

The model is probabilistic PCA (Tipping and Bishop, 1999): the reference's principal components, each with its own
variance, and one variance for all the other directions. A row's squared Mahalanobis distance in that model is
mostly its residual, so channels that stop moving together count as well as channels that move too far.
"""

from typing import NamedTuple

import numpy as np

from lookalike.kernels.sketch_rows import change_scores
from lookalike.kernels.windows import Floats
from lookalike.mining.streams.summaries.directions import principal_rows
from lookalike.model.limits import MAX_MAGNITUDE

_USUAL_SHARE = 0.9
_MOST_COMPONENTS = 16
# Of a scaled channel's. Without a floor, rounding would be a change in channels that move exactly together.
_LEAST_VARIANCE = 1e-6
# A channel is named if it moved by this share of what the first did.
_NAMED_SHARE = 0.25
_MOST_NAMED = 8


def principal_components(rows: Floats, energy: float, count: int | None) -> tuple[Floats, Floats]:
    """Unit directions, each with its largest entry positive, and their shares of the energy."""
    principal, masses = principal_rows(rows)
    count = count or min(int(np.searchsorted(np.cumsum(masses), _USUAL_SHARE * energy)) + 1, _MOST_COMPONENTS)
    units = principal[:count] / np.sqrt(masses[:count, None])
    signs = np.sign(np.take_along_axis(units, np.abs(units).argmax(axis=1, keepdims=True), 1))
    return units * signs, masses[:count] / energy


class Reference(NamedTuple):
    centres: Floats
    scales: Floats
    components: Floats
    weights: Floats  # 1 over the deviation along each component, and then along any other direction

    @classmethod
    def of(cls, rows: Floats, one_channel: bool, count: int | None) -> "Reference":
        """From rows with no gap. A flat channel keeps its scale."""
        samples, columns = rows.reshape(-1, 1) if one_channel else rows, rows.shape[1]
        moved = samples - samples[0]
        centres, scales = samples[0] + moved.mean(axis=0), moved.std(axis=0)
        centres, scales = np.resize(centres, columns), np.resize(np.where(scales > 0, scales, 1.0), columns)
        scaled = (rows - centres) / scales
        energy = float(np.square(scaled).sum())
        components, shares = principal_components(scaled, energy, count)
        rest = (1 - shares.sum()) / max(columns - len(shares), 1)
        variances = np.append(shares, rest) * energy / len(rows) if energy else np.ones(1)
        model = cls(centres, scales, components, np.maximum(variances, _LEAST_VARIANCE) ** -0.5)
        usual = np.square(model._whitened(scaled)).sum(axis=1).mean() if energy else 1.0
        return model._replace(weights=model.weights / np.sqrt(usual))

    def scaled(self, rows: Floats) -> Floats:
        with np.errstate(over="ignore"):
            scaled = (rows - self.centres) / self.scales
        return np.asarray(scaled.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE, out=scaled))

    def scores(self, scaled: Floats, span: int) -> Floats:
        """For each run of `span` rows: the root mean square distance, as a multiple of the reference's own."""
        squares = self.weights**2
        return np.asarray(change_scores(scaled, self.components, squares[:-1] - squares[-1], squares[-1], span))

    def moved(self, scaled: Floats) -> tuple[int, ...]:
        """The channels with the largest parts in these rows' score."""
        parts = np.nansum(np.square(self._whitened(scaled)), axis=0)
        order = np.argsort(-parts, kind="stable")[:_MOST_NAMED]
        return tuple(order[parts[order] >= _NAMED_SHARE * parts.max()].tolist())

    def angle_to(self, components: Floats) -> float | None:
        """The widest principal angle, in degrees."""
        if not len(components) or not len(self.components):
            return None
        cosine = np.linalg.svd(components @ self.components.T, compute_uv=False)[-1]
        return float(np.degrees(np.arccos(min(cosine, 1))))

    def _whitened(self, scaled: Floats) -> Floats:
        """Turned back to the channels' own axes."""
        along = scaled @ self.components.T * (self.weights[:-1] - self.weights[-1])
        return np.asarray(scaled * self.weights[-1] + along @ self.components)
