"""The index alone, with values fetched from memory."""

from functools import partial

import numpy as np
import pytest

from lookalike.index import candidates, rstar
from lookalike.index import search as searching
from lookalike.index.candidates import Scope
from lookalike.index.files import load_view, save_view
from lookalike.index.representations import REPRESENTATIONS
from lookalike.index.search import Question, search
from lookalike.index.segment import count_bits, encode
from lookalike.index.space import Space
from lookalike.index.view import Sizes, View, merge
from lookalike.kernels.candidates import Quota
from lookalike.kernels.search import Rows
from tests import naive, shapes

NONE = np.zeros(0, np.int32)
NO_KEYS = np.zeros(0, np.int64)


def ask(
    space,
    parts,
    values,
    queries,
    k=10,
    max_distance=np.inf,
    per_group=None,
    groups=1,
    admitted=None,
    band=None,
    weights=None,
):
    """Series number n has the key n and is in group n % groups."""
    scopes = []
    for segment, alive, _ in parts:
        mask = alive if admitted is None else alive & segment.mask_of(admitted)
        column = (segment.keys % groups).astype(np.int32) if per_group else NONE
        scopes.append(Scope(segment, Rows(segment.keys, mask, column, NONE), count_bits(mask)))
    quota = Quota(k, per_group or k, groups)
    question = Question(
        queries, np.full(len(queries), -1), np.zeros(len(queries), np.int32), max_distance, quota, band, weights
    )
    return search(space, scopes, question, lambda keys: ([(key,) for key in keys.tolist()], values[keys]))


def assert_exact(space, parts, values, keys, queries, groups=1, **options):
    prepare = partial(naive.prepare, normalize=space.normalize)
    keys = keys if options.get("admitted") is None else np.intersect1d(keys, options["admitted"])
    stored = np.array([prepare(values[key]) for key in keys]).reshape(len(keys), space.length, space.channels)
    answers = ask(space, parts, values, queries, groups=groups, **options)
    for query, hits in zip(queries, answers.hits, strict=True):
        distances = naive.distances(prepare(query), stored, options.get("band"))
        if options.get("weights") is not None:
            distances = np.sqrt((options["weights"].T * (stored - prepare(query)) ** 2).sum(axis=(1, 2)))
        truth = dict(zip(keys.tolist(), distances, strict=True))
        expected = naive.select(
            [(distance, key) for key, distance in truth.items()],
            options.get("k", 10),
            options.get("max_distance"),
            (lambda key: key % groups) if options.get("per_group") else None,
            options.get("per_group"),
        )
        found = [(distance, key) for distance, (key,), _ in hits]
        naive.assert_same_answer(found, expected, truth.get, scale=float(space.normalize))
    return answers


def packed(space, values):
    return [merge(space, [encode(space, np.arange(len(values)), values)])]


RECIPES = [*((name, "packed") for name in REPRESENTATIONS), ("svd", "rstar"), ("sax", "rstar")]
SIFTED = [("apca", "packed"), ("dft-best", "packed"), ("boxes", "rstar"), ("haar", "rstar")]


@pytest.mark.parametrize(("representation", "tree"), RECIPES)
@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize("kind", shapes.KINDS)
def test_search_equals_brute_force_at_any_scale_and_offset(representation, tree, normalize, kind):
    rng = np.random.default_rng(0)
    for scale, offset in [(1, 0), (1, 1e8), (1e-60, 0), (1e60, 1e72)]:
        length, channels = int(rng.integers(3, 70)), int(rng.integers(1, 4))
        space = Space(length, channels, normalize, False, representation, int(rng.integers(1, length + 1)), tree)
        values = shapes.make(kind, rng, 405, length, channels) * scale + offset
        queries = np.concatenate([values[398:], values[:1] * 1e9, values[:1] * 0])
        assert_exact(space, packed(space, values[:400]), values, np.arange(400), queries, k=int(rng.integers(1, 15)))


@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize("kind", shapes.KINDS)
def test_dtw_search_equals_brute_force_at_any_scale_and_offset(normalize, kind):
    rng = np.random.default_rng(0)
    for scale, offset in [(1, 0), (1, 1e8), (1e-60, 0), (1e60, 1e72)]:
        length, channels = int(rng.integers(1, 90)), int(rng.integers(1, 4))
        space = Space(length, channels, normalize, False, "svd", 1)
        values = shapes.make(kind, rng, 403, length, channels) * scale + offset
        parts = [*packed(space, values[:300]), encode(space, np.arange(300, 400), values[300:400])]
        queries = np.concatenate([values[399:], values[:1] * 1e9, values[:1] * 0])
        options = {"k": int(rng.integers(1, 15)), "band": int(rng.choice([1, 3, 20, 200]))}
        assert_exact(space, parts, values, np.arange(400), queries, **options)


@pytest.mark.parametrize(("representation", "tree"), SIFTED)
def test_other_indexes_prune_and_take_every_option(representation, tree):
    rng = np.random.default_rng(4)
    space = Space(24, 2, False, False, representation, 24, tree)
    values = shapes.make("walks", rng, 6002, 24, 2) + rng.normal(size=(6002, 1, 2)) * 30 + 1e6
    parts = [
        packed(space, values[:5900])[0].without(np.arange(100)),
        encode(space, np.arange(5900, 6000), values[5900:6000]),
    ]
    exact = partial(assert_exact, space, parts, values, np.arange(100, 6000), values[6000:])
    assert max(exact().codes_read) < 100 + 600
    assert max(exact(band=3).codes_read) < 100 + 1500
    exact(k=2500)
    exact(k=10_000, max_distance=60.0)
    exact(k=30, per_group=2, groups=7)
    exact(admitted=np.flatnonzero(values[:6000, 0, 0] > 1e6 + 25))
    exact(weights=rng.random((2, 24)))


@pytest.mark.parametrize("representation", ["apca", "dft-best"])
@pytest.mark.parametrize("length", [256, 257])
def test_terms_are_placed_rightly_where_their_positions_outgrow_a_byte(representation, length):
    space = Space(length, 1, True, False, representation, 30)
    values = shapes.make("walks", np.random.default_rng(6), 303, length) * (-1) ** np.arange(length)[:, None]
    values[:, -1] *= 9
    assert_exact(space, packed(space, values[:300]), values, np.arange(300), values[300:], k=3)


def test_an_r_star_tree_in_several_shards_gives_the_same_answers(monkeypatch):
    monkeypatch.setattr(rstar, "_BOXES_A_TREE", 700)
    values = shapes.make("walks", np.random.default_rng(5), 2003, 16, 2)
    for representation in ("dct", "boxes"):
        space = Space(16, 2, False, False, representation, 8, "rstar")
        assert_exact(space, packed(space, values[:2000]), values, np.arange(2000), values[2000:], k=100)


@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize("kind", shapes.KINDS)
def test_weighted_search_equals_brute_force_at_any_scale_and_offset(normalize, kind):
    rng = np.random.default_rng(0)
    for scale, offset, heaviest in [(1, 0, 1), (1, 1e8, 1), (1e-60, 0, 1e-40), (1e60, 1e72, 1), (1e-3, 0, 1e-3)]:
        length, channels = int(rng.integers(3, 90)), int(rng.integers(1, 4))
        space = Space(length, channels, normalize, False, "svd", 2)
        values = shapes.make(kind, rng, 403, length, channels) * scale + offset
        parts = [*packed(space, values[:300]), encode(space, np.arange(300, 400), values[300:400])]
        queries = np.concatenate([values[399:], values[:1] * 1e9, values[:1] * 0])
        spread, zone = rng.random((channels, length)), np.zeros((channels, length))
        zone[-1, length // 3 :] = 1
        for weights in (spread, spread**20, zone, zone * (spread > 0.3) + zone * 1e-9):
            options = {"k": int(rng.integers(1, 15)), "weights": weights * heaviest}
            assert_exact(space, parts, values, np.arange(400), queries, **options)


def test_weighted_search_prunes():
    space = Space(128, 1, True, False, "auto", 32)
    values = shapes.make("walks", np.random.default_rng(1), 10_003, 128)
    weights = 50.0 * (np.abs(np.arange(128) - 60) < 25)[None]
    answers = assert_exact(
        space, packed(space, values[:10_000]), values, np.arange(10_000), values[10_000:], weights=weights
    )
    assert max(answers.codes_read) < 2000
    assert max(answers.raw_reads) < 50


def test_dtw_search_prunes():
    space = Space(128, 1, True, False, "auto", 32)
    values = shapes.make("walks", np.random.default_rng(1), 10_003, 128)
    answers = assert_exact(space, packed(space, values[:10_000]), values, np.arange(10_000), values[10_000:], band=6)
    assert max(answers.codes_read) < 5000
    assert max(answers.raw_reads) < 50


@pytest.mark.parametrize("seed", range(12))
def test_search_equals_brute_force_after_any_run_of_writes_merges_and_restarts(seed, tmp_path):
    rng = np.random.default_rng(seed)
    space = Space(12, 1, bool(seed % 2), False, "auto", 6)
    sizes = Sizes(tail=40, largest_segment=500)
    values = shapes.make(shapes.KINDS[seed % len(shapes.KINDS)], rng, 6000, space.length)
    view, live, written, under_way = View(0, 0), set(), 0, None
    for version in range(1, 40):
        match rng.choice(["write", "write", "delete", "begin merge", "end merge", "restart"]):
            case "write":
                keys = np.arange(written, written := written + int(rng.choice([1, 7, 150])))
                view = view.advanced(version, version, [encode(space, keys, values[keys])], NO_KEYS, sizes)
                live |= set(keys.tolist())
            case "delete":
                died = np.flatnonzero(rng.random(written) < rng.choice([0.02, 0.4, 1], p=[0.5, 0.4, 0.1]))
                view = view.advanced(version, version, [], died, sizes)
                live -= set(died.tolist())
            case "begin merge" if inputs := view.due_for_merge(sizes, space.recipe):
                under_way = inputs, merge(space, inputs)
            case "end merge" if under_way:
                view, under_way = view.after_merge(*under_way), None
            case "restart":
                save_view(tmp_path, view)
                view, under_way = load_view(tmp_path), None
        assert sum(part.live for part in view.parts) == len(live)
        options = [
            {"k": int(rng.integers(1, 30))},
            {"k": 10_000, "max_distance": 2.5},
            {"k": 8, "per_group": int(rng.integers(1, 4)), "groups": int(rng.choice([2, 9, 1000]))},
            {"admitted": np.flatnonzero(rng.random(written) < rng.random())},
        ][rng.integers(4)]
        assert_exact(space, view.parts, values, np.array(sorted(live), int), values[-3:], **options)


def test_segments_stay_few_under_a_stream_of_writes():
    space, sizes, view = Space(8, 1, True, False, "paa", 4), Sizes(tail=20, largest_segment=10**6), View(0, 0)
    values = shapes.make("walks", np.random.default_rng(0), 5000, 8)
    for keys in np.arange(5000).reshape(-1, 10):
        view = view.advanced(0, 0, [encode(space, keys, values[keys])], NO_KEYS, sizes)
        while inputs := view.due_for_merge(sizes, space.recipe):
            view = view.after_merge(inputs, merge(space, inputs))
        assert len(view.parts) <= 5


@pytest.mark.parametrize("normalize", [True, False])
def test_a_deep_tree_prunes_nearly_everything_and_is_small(normalize):
    space = Space(256, 1, normalize, False, "auto", 32)
    values = shapes.make("walks", np.random.default_rng(1), 20_005, 256) + 1e6
    parts = packed(space, values[:20_000])
    answers = assert_exact(space, parts, values, np.arange(20_000), values[20_000:])
    assert max(answers.leaves_read) < 313
    assert max(answers.codes_read) < 1000
    assert max(answers.raw_reads) < 30
    assert parts[0].segment.nbytes / 20_000 < 400


def test_a_tree_of_three_levels_finds_every_series():
    space = Space(4, 1, False, False, "paa", 4)
    values = shapes.make("noise", np.random.default_rng(2), 64**3 + 100, 4)
    sought = np.arange(0, len(values), 997)
    answers = ask(space, packed(space, values), values, values[sought], k=1)
    assert [hits[0][:2] for hits in answers.hits] == [(0, (key,)) for key in sought]


def test_where_the_tree_cannot_prune_a_scan_in_stripes_takes_over(monkeypatch):
    monkeypatch.setattr(candidates, "_STRIPE_BYTES", 200_000)
    space = Space(64, 1, True, False, "paa", 2)
    values = shapes.make("noise", np.random.default_rng(3), 15_003, 64)
    answers = assert_exact(space, packed(space, values[:15_000]), values, np.arange(15_000), values[15_000:])
    assert min(answers.codes_read) > 15_000
    assert max(answers.raw_reads) < 60


def test_thousands_of_equal_series_are_read_in_pieces_and_ordered_by_id(monkeypatch):
    monkeypatch.setattr(searching, "_FETCH_VALUES", 800)
    space = Space(8, 1, True, False, "auto", 4)
    values = np.tile(np.arange(8.0), (9000, 1))
    (hits,) = ask(space, packed(space, values), values, values[:1], k=3).hits
    assert [hit[:2] for hit in hits] == [(0, (0,)), (0, (1,)), (0, (2,))]
