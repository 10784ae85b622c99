import io
import pickle

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score, silhouette_score

from lookalike.mining.clustering import LEFT_OUT, Extent, assign, check_cluster, cluster, diagnose, distances
from lookalike.mining.execution import LocalThreads, Run, StoppedError
from lookalike.model.cluster_options import ClusterOptions, DiagnoseOptions, DistanceOptions
from lookalike.model.errors import InvalidInputError, LimitExceededError
from tests.datasets import needs_data, ucr_set

METHODS = {name: {"method": name} for name in ("graph", "spiral", "kmeans", "kmedoids", "kshape", "features")}
METHODS["spiral-msm"] = {"method": "spiral", "metric": "msm"}
SHAPES = (lambda t: t, lambda t: -t, lambda t: 1 - 2 * abs(t))


@pytest.fixture(params=METHODS)
def group(request, run):
    def call(series, truth=None, normalize=True, run=run, **options):
        options = ClusterOptions(**METHODS[request.param], **options)
        return cluster(series, options, run, normalize=normalize, detrend=False, truth=truth)

    call.method = request.param
    return call


def planted(count, lengths=(32,), channels=1, noise=0.05, seed=0):
    """Rising, falling and peaked series in turn."""
    rng = np.random.default_rng(seed)
    clean = (SHAPES[i % 3](np.linspace(-1, 1, lengths[i // 3 % len(lengths)])) for i in range(count))
    series = [each[:, None] + rng.normal(0, noise, (len(each), channels)) for each in clean]
    return np.array(series) if len(lengths) == 1 else series, np.arange(count) % 3


class OtherProcess(LocalThreads):
    """Tasks and their arguments must survive the journey to a worker."""

    def submit(self, task, /, *arguments):
        task, arguments = pickle.loads(pickle.dumps((task, arguments)))
        return super().submit(task, *arguments)


@pytest.mark.parametrize(("lengths", "channels"), [((32,), 1), ((32,), 3), ((28, 30, 33, 36), 2)])
def test_planted_shapes_are_found_and_new_ones_assigned(group, run, lengths, channels):
    series, truth = planted(90, lengths, channels)
    found = group(series, truth.tolist(), k=3)
    assert found.labels.tolist() == truth.tolist()
    assert (found.nmi, found.adjusted_rand, found.sampled, found.scores) == (pytest.approx(1), 1, False, {})
    assert found.sizes.tolist() == [30, 30, 30]
    for number, (middle, typical) in enumerate(zip(found.representatives, found.typical, strict=True)):
        assert truth[[middle, *typical]].tolist() == [number] * 11
        assert len({middle, *typical}) == 11
    assert run.watch.progress == 1

    np.savez(file := io.BytesIO(), **found.model)
    model = dict(np.load(io.BytesIO(file.getvalue()), allow_pickle=False))
    fresh, fresh_truth = planted(12, (32, 31), channels, seed=1)
    assert assign(model, [*fresh, fresh[0] * np.nan], run).tolist() == [*fresh_truth, LEFT_OUT]
    with pytest.raises(InvalidInputError, match="channels"):
        assign(model, np.ones((1, 32, 5)), run)


def test_the_same_seed_gives_the_same_answer_on_any_executor(group):
    series = np.random.default_rng(0).normal(size=(260, 16, 1))
    with LocalThreads(1) as one, OtherProcess(3) as three:
        first, second = (group(series, k=4, seed=7, sample=230, run=Run(each)) for each in (one, three))
        np.testing.assert_equal(tuple(first), tuple(second))
        assert assign(first.model, series, Run(one)).tolist() == first.labels.tolist()
    assert first.sizes.tolist() == sorted(np.bincount(first.labels), reverse=True)


def test_k_is_chosen_by_silhouette(group):
    series, truth = planted(60)
    found = group(series, max_k=5)
    assert list(found.scores) == [2, 3, 4, 5]
    assert found.silhouette == found.scores[3] == max(found.scores.values())
    assert found.labels.tolist() == truth.tolist()


def test_a_sample_is_clustered_and_the_rest_assigned(group):
    series, truth = planted(600)
    found = group(series, k=3, sample=150)
    assert (found.sampled, found.fitted) == (True, 150)
    assert found.labels.tolist() == truth.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_four_distinct_series_make_four_singletons(group, seed):
    series = np.random.default_rng(seed).normal(size=(4, 8, 1))
    for k in (4, 9):
        found = group(series, k=k, seed=seed)
        assert found.labels.tolist() == found.representatives.tolist() == [0, 1, 2, 3]
        assert found.silhouette is None


@pytest.mark.parametrize("seed", range(5))
def test_shapes_of_three_lengths_group_by_shape(group, seed):
    series, truth = planted(9, (8, 12, 16), noise=0)
    assert group(series, k=3, seed=seed).labels.tolist() == truth.tolist()


@pytest.mark.parametrize("k", [None, 1, 5])
@pytest.mark.parametrize("normalize", [True, False])
def test_duplicates_and_flat_series(group, k, normalize):
    assert group(np.full((50, 8, 1), 3.0), k=k, normalize=normalize).sizes.tolist() == [50]
    assert group(np.ones((1, 1, 1)), k=k, normalize=normalize).labels.tolist() == [0]
    series, truth = planted(300, noise=0)
    series[truth == 0] = 4
    found = group(series, k=k, normalize=normalize)
    assert found.labels.tolist() == (truth * (k != 1)).tolist()


def test_many_copies_outweigh_a_few_noisy_series(group):
    series, truth = planted(600)
    series[truth == 0], series[truth == 1] = series[0], series[1]
    assert group(series, k=3).labels.tolist() == truth.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_a_graph_in_too_many_pieces_joins_the_near_ones(run, seed):
    rng = np.random.default_rng(seed)
    levels = rng.permutation([0, 1, 2, 20, 21, 22]).repeat(60)
    series = levels[:, None, None] + rng.normal(0, 0.05, (360, 16, 1))
    found = cluster(series, ClusterOptions(k=2, seed=seed), run, normalize=False, detrend=False, truth=levels > 10)
    assert found.adjusted_rand == 1


@pytest.mark.parametrize("sizes", [(1000, 1000, 20), (2000, 30, 12), (4, 4, 4)])
def test_the_graph_finds_a_small_cluster_beside_large_ones(run, sizes):
    series, truth = planted(3 * max(sizes), noise=0.1)
    kept = np.arange(len(truth)) // 3 < np.array(sizes)[truth]
    found = cluster(series[kept], ClusterOptions(k=3), run, normalize=True, detrend=False, truth=truth[kept])
    assert found.adjusted_rand == 1


def test_a_group_of_flat_series_is_a_cluster(group):
    series, truth = planted(60)
    series[truth == 0] = np.linspace(0, 0.01, 20)[:, None, None]
    assert group(series, k=3).labels.tolist() == truth.tolist()


def test_series_that_warp_into_each_other_still_make_k_clusters(group):
    steps = (np.arange(30) > np.arange(12, 18)[:, None]).astype(float)[:, :, None]
    found = group(steps, k=3, normalize=False)
    assert 1 <= len(found.sizes) <= 3
    assert found.labels[found.representatives].tolist() == list(range(len(found.sizes)))


@pytest.mark.parametrize(("offset", "scale"), [(1e9, 1), (0, 1e90), (0, 1e-90)])
def test_raw_values_of_any_size(group, offset, scale):
    series, truth = planted(45)
    options = {"cost": scale} if group.method == "spiral-msm" else {}
    assert group(series * scale + offset, k=3, normalize=False, **options).labels.tolist() == truth.tolist()


@pytest.mark.parametrize("sizes", [(30, 30, 30, 30, 30), (200, 15, 15)])
@pytest.mark.parametrize("method", ["graph", "spiral", "kmeans", "kmedoids"])
def test_raw_series_group_by_level(run, method, sizes):
    truth = np.arange(len(sizes)).repeat(sizes)
    series = 5 * truth[:, None, None] + np.random.default_rng(0).normal(0, 0.5, (len(truth), 24, 1))
    found = cluster(series, ClusterOptions(k=len(sizes), method=method), run, normalize=False, detrend=False)
    assert found.labels.tolist() == truth.tolist()


def test_a_series_with_a_gap_is_left_out(group):
    series, truth = planted(30)
    series = [series[0] * np.nan, np.zeros((0, 1)), *series]
    found = group(series, ["a", "b", None, *truth[1:]], k=3)
    assert found.labels.tolist() == [LEFT_OUT, LEFT_OUT, *truth]
    assert found.adjusted_rand == 1
    assert found.vectors is None or np.isnan(found.vectors).any(axis=1).tolist() == [True] * 2 + [False] * 30
    for nothing in (series[:2], []):
        with pytest.raises(InvalidInputError, match="no series"):
            group(nothing)


def test_a_stopped_run_ends(group, run):
    run.watch.stop.set()
    with pytest.raises(StoppedError):
        group(planted(30)[0], k=3)


@pytest.mark.parametrize("method", ["graph", "kmedoids"])
def test_scores_and_representatives_follow_their_definitions(run, method):
    series, truth = planted(80, noise=1.5)
    found = cluster(series, ClusterOptions(k=4, method=method), run, normalize=True, detrend=True, truth=list(truth))
    matrix = distances(series, DistanceOptions(metric="dtw"), run, normalize=True, detrend=True)
    assert found.silhouette == pytest.approx(silhouette_score(matrix, found.labels, metric="precomputed"), abs=1e-5)
    assert found.nmi == pytest.approx(normalized_mutual_info_score(truth, found.labels, average_method="geometric"))
    assert found.adjusted_rand == pytest.approx(adjusted_rand_score(truth, found.labels))
    for number, middle in enumerate(found.representatives):
        totals = matrix[:, found.labels == number].sum(axis=1)
        assert totals[middle] == pytest.approx(totals[found.labels == number].min())


@pytest.mark.parametrize("sample", [None, 200])
def test_spiral_vectors_keep_the_distances(run, sample):
    series = planted(300, noise=0.2)[0] * 50
    found = cluster(series, ClusterOptions(k=3, method="spiral", sample=sample), run, normalize=False, detrend=False)
    matrix = distances(series, DistanceOptions(metric="dtw"), run, normalize=False, detrend=False)
    apart = np.linalg.norm(found.vectors[:, None] - found.vectors, axis=2)
    assert found.vectors.shape == (300, 30)
    assert np.linalg.norm(apart - matrix) < 0.15 * np.linalg.norm(matrix)


def test_features_see_the_level_that_a_collection_normalises_away(run):
    series = np.tile(planted(1)[0], (40, 1, 1)) + np.repeat([0, 100], 20)[:, None, None] + np.arange(40)[:, None, None]
    found = cluster(series, ClusterOptions(k=2, method="features"), run, normalize=True, detrend=False)
    assert found.labels.tolist() == [0] * 20 + [1] * 20
    np.testing.assert_allclose(found.vectors[:, found.vector_names.index("level")], series.mean(axis=(1, 2)))


@pytest.mark.parametrize("sizes", [(700, 6, 4), (50, 3, 2)])
def test_the_graph_finds_groups_with_fewer_members_than_neighbours(run, sizes):
    series, kinds = planted(3 * sizes[0])
    chosen = np.concatenate([np.flatnonzero(kinds == kind)[:size] for kind, size in enumerate(sizes)])
    found = cluster(series[chosen], ClusterOptions(k=3), run, normalize=True, detrend=False)
    assert found.labels.tolist() == kinds[chosen].tolist()
    assert assign(found.model, planted(3, seed=1)[0], run).tolist() == [0, 1, 2]


@pytest.mark.parametrize("method", ["graph", "spiral", "kmeans", "kmedoids"])
@pytest.mark.parametrize("idle", [1e-9, 1e-90])
def test_series_that_dwarf_the_usual_ones_still_differ(run, method, idle):
    series = np.random.default_rng(0).normal(size=(60, 12, 1)) * np.repeat([idle, 0.1], [40, 20])[:, None, None]
    series += np.repeat([0, 5, 500], [40, 10, 10])[:, None, None]
    found = cluster(series, ClusterOptions(k=3, method=method), run, normalize=False, detrend=False)
    assert found.labels.tolist() == [0] * 40 + [1] * 10 + [2] * 10


def test_one_short_series_does_not_hide_the_size_of_the_rest(run):
    series = [np.zeros((2, 1)), *[np.broadcast_to(0.0, (1 << 20, 1))] * 600]
    with pytest.raises(LimitExceededError, match="629,145,602 values"):
        cluster(series, ClusterOptions(method="features"), run, normalize=True, detrend=False)


@pytest.mark.parametrize(("method", "length", "count"), [("kshape", 4, 100_000), ("graph", 5000, 1000)])
def test_an_assignment_that_would_not_end_is_refused(run, method, length, count):
    series = planted(200, (700,))[0]
    found = cluster(
        series,
        ClusterOptions(k=3, method=method, band=1 if method == "graph" else None),
        run,
        normalize=True,
        detrend=False,
    )
    with pytest.raises(LimitExceededError, match="in one request"):
        assign(found.model, np.random.default_rng(0).normal(size=(count, length, 1)), run)


def test_what_cannot_scale_is_refused_from_its_size():
    many = Extent(300_000, 48, 48)
    with pytest.raises(LimitExceededError, match=r"300,000 series.*10,000.*graph"):
        check_cluster(ClusterOptions(method="kmedoids"), many)
    with pytest.raises(LimitExceededError, match="features"):
        check_cluster(ClusterOptions(), Extent(10, 650_000, 650_000))
    for options in ({}, {"method": "spiral"}, {"method": "kmedoids", "sample": 5000}):
        check_cluster(ClusterOptions(**options), many)


@pytest.mark.parametrize(
    "options",
    [{"k": 0}, {"k": 3, "max_k": 5}, {"metric": "msm"}, {"cost": 1}, {"dimensions": 3}, {"k": 5, "sample": 3}],
)
def test_options_that_would_do_nothing_are_refused(options):
    with pytest.raises(InvalidInputError):
        ClusterOptions.parse(options)


def test_diagnosis_tells_noise_from_structure(run):
    def spreads(series):
        found = diagnose(series, DiagnoseOptions(sample=100), run, normalize=True, detrend=False)
        return {each.measure: each for each in found.spreads}

    noise = np.random.default_rng(0).normal(size=(100, 256, 1))
    bunched = spreads(noise)
    assert [each.useful for each in bunched.values()] == [False, False, True]
    pairs = distances(noise, DistanceOptions(), run, normalize=True, detrend=False)[np.triu_indices(100, 1)]
    assert bunched["euclidean"].relative_spread == pytest.approx(pairs.std() / pairs.mean(), rel=1e-4)
    assert bunched["dtw"].counts.sum() == len(pairs)
    assert [(name, each.useful) for name, each in spreads(planted(60, (30, 33))[0]).items()] == [
        ("dtw", True),
        ("features", True),
    ]
    assert spreads(np.ones((5, 8, 1)))["dtw"].mean == 0


@needs_data
def test_the_graph_separates_cylinders_bells_and_funnels(run):
    table = np.concatenate(ucr_set("CBF"))
    found = cluster(table[:, 1:, None], ClusterOptions(k=3), run, normalize=True, detrend=False, truth=table[:, 0])
    assert found.nmi > 0.95
