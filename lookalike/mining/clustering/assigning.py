"""A clustering's model, and finding the clusters of further series with it."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.fingerprints import fingerprints
from lookalike.kernels.ragged import Pool, Slots, pool_of
from lookalike.kernels.series import Floats
from lookalike.mining.clustering.checks import check_pair
from lookalike.mining.clustering.measures import Measure
from lookalike.mining.clustering.method import Embedding, Guide
from lookalike.mining.clustering.neighbours import labelling_work, nearest_label
from lookalike.mining.clustering.preparing import Frame, Recipe, extent_of, prepare, without_gaps
from lookalike.mining.clustering.results import LEFT_OUT, Extent, Model, Stored
from lookalike.mining.clustering.spiral import place
from lookalike.mining.execution import Run
from lookalike.model.clusters import check_assignable
from lookalike.model.errors import InvalidInputError, LimitExceededError

# Assigning is no job, and cannot be cancelled. This is about two minutes on two cores.
_MOST_WORK = 1 << 42


class Assigner(NamedTuple):
    channels: int
    recipe: Recipe
    frame: Frame
    measure: Measure
    guide: Guide
    # The series in which the clusters were found, sorted. They keep their clusters, even on a border.
    fingerprints: NDArray[np.uint64]
    labels: Slots

    def to_model(self) -> Model:
        references = self.guide.references
        fields = {
            "channels": self.channels,
            **self.recipe._asdict(),
            **self.frame._asdict(),
            **self.measure._asdict(),
            "references": references.values,
            "reference_lengths": references.lengths,
            "reference_labels": self.guide.labels,
            **(self.guide.embedding._asdict() if self.guide.embedding else {}),
            "fingerprints": self.fingerprints,
            "labels": self.labels,
        }
        return {name: np.asarray(value) for name, value in fields.items()}

    @classmethod
    def from_model(cls, model: Model) -> Self:
        references = pool_of(model["references"], model["reference_lengths"], len(model["units"]))
        embedding = None
        if "projection" in model:
            embedding = Embedding(model["projection"], model["middle"], model["radius"].item(), model["means"])
        return cls(
            model["channels"].item(),
            Recipe(*(model[name].item() for name in Recipe._fields)),
            Frame(model["centres"], model["units"]),
            Measure(*(model[name].item() for name in Measure._fields)),
            Guide(references, model["reference_labels"], embedding),
            model["fingerprints"],
            model["labels"],
        )


def assign(model: Model, series: Stored, run: Run) -> Slots:
    """Each series' cluster, or LEFT_OUT for one with a gap. The clusters stay as they are."""
    assigner, extent = Assigner.from_model(model), extent_of(series)
    labels, chosen = np.full(len(series), LEFT_OUT), without_gaps(series, run.stage(0, 0))
    if not len(chosen):
        return labels
    if extent.channels != assigner.channels:
        raise InvalidInputError(f"the series have {extent.channels} channels; those clustered had {assigner.channels}")
    if not assigner.recipe.describe:
        lengths = [extent.shortest, extent.longest, *assigner.guide.references.lengths.tolist()]
        check_pair(assigner.measure, Extent(len(series), min(lengths), max(lengths), extent.channels))
    if stretched := assigner.recipe.length:
        check_assignable(len(chosen), len(chosen) * stretched * extent.channels)
    pool = prepare(series, chosen, assigner.recipe, assigner.frame, run.stage(0, 0))
    own = fingerprints(pool)
    places = np.searchsorted(assigner.fingerprints[:-1], own)
    labels[chosen] = assigner.labels[places]
    if len(new := np.flatnonzero(assigner.fingerprints[places] != own)):
        pool = pool.take(new)
        if (work := labelling_work(assigner.measure, pool, assigner.guide.references)) > _MOST_WORK and len(new) > 1:
            raise LimitExceededError(
                f"{len(new):,} new series to assign in one request; the limit for series like these is "
                f"{max(1, len(new) * _MOST_WORK // work):,}"
            )
        labels[chosen[new]] = follow(assigner.measure, assigner.guide, pool, run)[0]
    return labels


def follow(measure: Measure, guide: Guide, pool: Pool, run: Run) -> tuple[Slots, Floats | None]:
    """Each series' cluster, and its vector where the guide has an embedding."""
    if guide.embedding:
        means, vectors = place(measure, pool, guide.references, guide.embedding, run)
        return guide.labels[means], vectors
    return nearest_label(measure, pool, guide.references, guide.labels, run), None
