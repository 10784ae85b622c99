"""The UCR sets, and the methods that clustering is set beside."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.metrics import normalized_mutual_info_score
from tslearn.clustering import TimeSeriesKMeans

import lookalike
from benchmarks.data import normalised
from benchmarks.harness import Setup, wait_for_trees

TSLEARN_ROUNDS = 10


class Labelled(NamedTuple):
    name: str
    series: np.ndarray
    classes: np.ndarray

    @property
    def k(self) -> int:
        return len(np.unique(self.classes))

    @property
    def ids(self) -> list[str]:
        return [f"{number:06}" for number in range(len(self.series))]

    def cut(self, count: int, length: int) -> "Labelled":
        """A seeded sample of the series, each resampled if it is too long."""
        kept = np.sort(np.random.default_rng(0).permutation(len(self.series))[:count])
        series = self.series[kept]
        if series.shape[1] > length:
            old, new = np.linspace(0, 1, series.shape[1]), np.linspace(0, 1, length)
            series = np.array([np.interp(new, old, each) for each in series])
        return Labelled(self.name, series, self.classes[kept])

    def nmi(self, labels: np.ndarray) -> float:
        return normalized_mutual_info_score(self.classes, labels, average_method="geometric")

    def store(self, client: lookalike.Client) -> lookalike.Collection:
        collection = client.create_collection(self.name, self.series.shape[1])
        collection.upsert(self.series, self.ids)
        wait_for_trees(collection)
        return collection

    def in_order(self, labels: dict[str, int]) -> np.ndarray:
        return np.array([labels[each] for each in self.ids])


def ucr_names(setup: Setup) -> list[str]:
    return sorted(path.name.removesuffix("_TRAIN.tsv.gz") for path in _folder(setup).glob("*_TRAIN.tsv.gz"))


def ucr_set(setup: Setup, name: str) -> Labelled:
    """Its training and test series together."""
    table = np.concatenate([np.loadtxt(_folder(setup) / f"{name}_{part}.tsv.gz") for part in ("TRAIN", "TEST")])
    return Labelled(name, table[:, 1:], table[:, 0].astype(int))


def _folder(setup: Setup) -> Path:
    return setup.mitdb.parent / "ucr"


def euclidean_k_means(dataset: Labelled) -> np.ndarray:
    return KMeans(dataset.k, n_init=10, random_state=0).fit_predict(normalised(dataset.series, np.float64))


def laplace_kernel(distances: np.ndarray, k: int) -> np.ndarray:
    """Spectral clustering under exp(−d/σ), where σ is the median distance."""
    affinities = np.exp(-distances / np.median(distances))
    return SpectralClustering(k, affinity="precomputed", random_state=0).fit_predict(affinities)


def tslearn_k_means(dataset: Labelled) -> np.ndarray:
    """In the same band as ours, which is quicker than its default of none."""
    band = {"global_constraint": "sakoe_chiba", "sakoe_chiba_radius": -(-dataset.series.shape[1] // 10)}
    model = TimeSeriesKMeans(dataset.k, max_iter=TSLEARN_ROUNDS, metric="dtw", metric_params=band, random_state=0)
    return model.fit_predict(normalised(dataset.series, np.float64)[:, :, None])
