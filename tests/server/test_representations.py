"""Choosing, switching and looking at representations, and weighted queries."""

import threading

import numpy as np
import pytest

import lookalike
from lookalike.index.representations import REPRESENTATIONS
from tests import naive, shapes

REDUCTIONS = [name for name in REPRESENTATIONS if name != "boxes"]


def nearest(values, query, weights=1, k=10):
    stored = np.array([naive.prepare(each) for each in values])
    distances = np.sqrt((weights * (stored - naive.prepare(query)) ** 2).sum(axis=(1, 2)))
    return [(str(row), pytest.approx(distances[row])) for row in distances.argsort()[:k]]


def answer(result):
    return [(match.id, match.distance) for match in result.matches]


def index_of(collection):
    index = collection.info().index
    return None if index is None or index.merging else (index.representation, index.tree)


def test_a_collection_keeps_answering_while_it_switches(clients, name, wait_until):
    values = shapes.make("walks", np.random.default_rng(0), 3001, 50)
    walks = clients["grpc"].create_collection(name, 50)
    walks.upsert(values[:3000], range(3000))
    expected, answers, done = nearest(values[:3000], values[3000]), [], threading.Event()

    def keep_searching():
        while not done.wait(0.002):
            answers.append(answer(walks.search(values[3000])))

    (searcher := threading.Thread(target=keep_searching)).start()
    try:
        for number, (representation, tree) in enumerate([*((each, "packed") for each in REDUCTIONS), ("pla", "rstar")]):
            over = clients["rest" if number % 2 else "grpc"].collection(name)
            info = over.reindex(representation, dimensions=8 + number, tree=tree)
            assert (info.representation, info.dimensions, info.tree) == (representation, 8 + number, tree)
            built = (representation, "vantage-point" if representation == "dft-best" else tree)
            wait_until(lambda built=built: index_of(walks) == built)
            assert answer(over.search(values[3000])) == expected
    finally:
        done.set()
        searcher.join()
    assert answers
    assert all(each == expected for each in answers)
    assert walks.reindex("pla").version == walks.reindex().version == info.version
    assert clients["grpc"].create_collection(name, 50, exist_ok=True).info().representation == "pla"
    with pytest.raises(lookalike.AlreadyExistsError, match='representation "pla"'):
        clients["grpc"].create_collection(name, 50, representation="dft", exist_ok=True)


def test_a_switch_reaches_other_servers_and_outlasts_a_restart(start_server, new_database, tmp_path, wait_until):
    url, values = new_database(), shapes.make("walks", np.random.default_rng(1), 2001, 32)
    expected = nearest(values[:2000], values[2000])

    def settles_on(client, *built):
        walks = client.collection("walks")
        assert answer(walks.search(values[2000])) == expected
        wait_until(lambda: index_of(walks) == built)
        assert answer(walks.search(values[2000])) == expected

    with start_server(tmp_path / "a", url) as (_, first):
        walks = first.create_collection("walks", 32, representation="haar")
        walks.upsert(values[:2000], range(2000))
        with start_server(tmp_path / "b", url) as (_, second):
            settles_on(second, "haar", "packed")
            walks.reindex("apca")
            assert index_of(second.collection("walks")) in (None, ("apca", "packed"))
            settles_on(second, "apca", "packed")
        walks.reindex("dct", tree="rstar")
        settles_on(first, "dct", "rstar")
    with start_server(tmp_path / "a", url) as (_, first), start_server(tmp_path / "b", url) as (_, second):
        assert index_of(first.collection("walks")) == ("dct", "rstar")
        settles_on(second, "dct", "rstar")


def test_weights_make_one_part_count_more(db, name, wait_until):
    rng = np.random.default_rng(2)
    values, by_sample, by_channel = (
        shapes.make("walks", rng, 1503, 40, 2),
        np.arange(40) // 15 * 2.0,
        rng.random((40, 2)),
    )
    walks = db.create_collection(name, 40, channels=2)
    walks.upsert(values[:1500], range(1500))
    wait_until(lambda: index_of(walks))
    assert answer(walks.search(values[1500], weights=by_sample)) == nearest(
        values[:1500], values[1500], by_sample[:, None]
    )
    for query, result in zip(values[1500:], walks.search_many(values[1500:], weights=by_channel), strict=True):
        assert answer(result) == nearest(values[:1500], query, by_channel)
    assert answer(walks.search(id="7", weights=by_channel)) == nearest(values[:1500], values[7], by_channel, 11)[1:]
    longer = np.concatenate([values[1500, :2], values[9], values[1501, :1]])
    (match,) = walks.search(longer, 1, align=True, weights=by_sample).matches
    assert (match.id, match.distance, match.offset) == ("9", 0, 2)


@pytest.mark.parametrize("representation", REDUCTIONS)
def test_every_representation_shows_what_it_keeps(db, name, representation):
    values = shapes.make("walks", np.random.default_rng(3), 60, 45)[:, :, 0]
    walks = db.create_collection(name, 45)
    walks.upsert(values, range(60))
    few, most = (walks.represent(id="4", representation=representation, dimensions=size) for size in (4, 45))
    np.testing.assert_allclose(few.values, naive.prepare(values[4])[:, 0])
    assert few.error == pytest.approx(np.linalg.norm(few.values - few.reconstruction))
    assert few.energy_kept == pytest.approx(1 - few.error**2 / 45)
    assert 0.2 < few.energy_kept < most.energy_kept
    assert most.energy_kept > {"sax": 0.8, "apca": 0.95}.get(representation, 1 - 1e-12)
    given = (walks if representation == "svd" else db).represent(values[4], representation, dimensions=4)
    np.testing.assert_allclose(given.coefficients, few.coefficients)
    np.testing.assert_allclose(few.plot().data[1].y, few.reconstruction)


def test_words_and_segments_of_a_stored_stretch_stop_at_gaps(db, name):
    recordings, ramp = db.create_collection(name, channels=["flat", "ramp"]), np.arange(20.0)
    recordings.append("a", np.column_stack([ramp * 0, ramp]), timestamps=ramp + 100 * (ramp >= 12))
    stretch = {"id": "a", "offset": 2, "channels": "ramp"}
    words = recordings.sax_words(window=4, **stretch)
    assert (words.to_pandas().to_numpy().tolist(), words.windows) == ([[2, "abcd"], [12, "abcd"]], 12)
    lines = recordings.segments(max_error=0.1, **stretch)
    np.testing.assert_allclose(lines.to_pandas(), [[2, 12, 2, 1], [12, 20, 12, 1]])
    assert list(words.plot().data[1].y) == words.words
    assert "2 segments" in lines.plot().to_html(include_plotlyjs=False)
    assert db.represent([-1, 0, 1], "sax", alphabet=3).word == "abc"
    assert db.represent([5, 5, 5], "dft").energy_kept == 1
    assert db.represent([9, 7, 3, 5], "haar", normalize=False).coefficients.tolist() == pytest.approx([6, 2, 1, -1])
    assert db.segments([1, 2, None, 4], 1).stops.tolist() == [2, 4]
    assert db.sax_words([np.nan] * 5, 2).words == []
    assert db.segments([np.nan], 1).starts.tolist() == []
    assert db.segments([3], 0).levels.tolist() == [3]


def test_advice_follows_the_data(db, name):
    rng, time = np.random.default_rng(4), np.arange(64)
    waves = db.create_collection(name, 64)
    waves.upsert(rng.normal(size=(600, 6)) @ np.sin(np.outer(np.linspace(1.5, 3, 6), time)))
    advice = waves.advise(dimensions=[2, 6, 12])
    assert (advice.representation, advice.dimensions, advice.series, advice.queries) == ("svd", 6, 568, 32)
    table = advice.to_pandas().set_index(["representation", "dimensions"])
    assert set(table.index) == {(each, size) for each in REDUCTIONS for size in (2, 6, 12)}
    assert table.loc["svd", 6].tightness > 0.99 > 0.5 > table.loc["paa", 6].tightness
    assert 10 <= table.loc["svd", 6].candidates < 12 < 100 < table.loc["paa", 6].candidates
    assert table.raw_reads.between(10, 20).all()
    assert (table.bytes > 64).all()
    assert (table.query_ms > 0).all()
    assert len(advice.plot().data) == 4 * len(REDUCTIONS)


def test_advice_works_on_two_equal_series_of_one_value(clients, name):
    tiny = clients["grpc"].create_collection(name, 1)
    tiny.upsert([[1], [1]])
    assert "too few" in tiny.advise().reason


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda db, c: db.create_collection("x", 4, representation="haar", dimensions=5), "only 4 values"),
        (lambda db, c: db.create_collection("x", 4, representation="apca", tree="rstar"), "holds points"),
        (lambda db, c: db.create_collection("x", 4, representation="boxes"), "2 or 3 channels"),
        (lambda db, c: db.create_collection("x", channels=2, representation="boxes", normalize=True), "normalised"),
        (lambda db, c: db.create_collection("x", tree="rstar"), "with a length"),
        (lambda db, c: c.reindex(dimensions=5), "only 4 values"),
        (lambda db, c: c.reindex("boxes"), "2 or 3 channels"),
        (lambda db, c: c.reindex("wavelet"), "'haar'"),
        (lambda db, c: c.advise(), "2 series or more"),
        (lambda db, c: c.advise(dimensions=[5]), "only 4 values"),
        (lambda db, c: c.advise(["boxes"]), "for paths"),
        (lambda db, c: c.search([1, 2, 3, 4], weights=[1, 1]), "each of 4 samples"),
        (lambda db, c: c.search([1, 2, 3, 4], weights=[1, -1, 1, 1]), "-1 at position 1"),
        (lambda db, c: c.search([1, 2, 3, 4], weights=[1, 1, None, 1]), "nan at position 2"),
        (lambda db, c: c.search([1, 2, 3, 4], weights=[0, 0, 0, 0]), "all zero"),
        (lambda db, c: c.search([1, 2, 3, 4], weights=[1, 1, 1, 1], metric="dtw"), "Euclidean"),
        (lambda db, c: db.create_collection(c.name + "r").search([1, 2], weights=[1, 1]), "has none"),
        (lambda db, c: db.create_collection(c.name + "r").advise(), "has none"),
        (lambda db, c: db.represent([1, 2, 3], "dct", dimensions=4), "only 3 values"),
        (lambda db, c: db.represent([1, 2, 3], "sax", alphabet=1), "2 to 26 letters"),
        (lambda db, c: db.represent([1, 2, 3], "paa", alphabet=4), "needs representation"),
        (lambda db, c: db.represent([1, None, 3], "paa"), "NaN at position 1"),
        (lambda db, c: db.represent([[1, 2], [3, 4]], "paa"), "2 channels"),
        (lambda db, c: db.represent([1, 2, 3], "svd"), "eigenwaves"),
        (lambda db, c: c.represent([1, 2, 3], "svd"), "3 samples"),
        (lambda db, c: db.represent(id="a", representation="paa"), "needs a collection"),
        (lambda db, c: db.sax_words([1, 2, 3], 2, alphabet=27), "2 to 26 letters"),
        (lambda db, c: db.sax_words([1, 2, 3], 4), "only 3 samples"),
        (lambda db, c: db.sax_words([1, 2, 3], 2, dimensions=3), "a window has only 2"),
        (lambda db, c: db.sax_words(np.zeros(100_000), 50_000), "the limit is"),
        (lambda db, c: db.segments([1, np.inf], 1), "infinity"),
        (lambda db, c: db.segments([1, 2], -1), "max_error"),
    ],
)
def test_bad_input_names_its_cause(db, name, call, cause):
    collection = db.create_collection(name, 4)
    with pytest.raises(lookalike.InvalidInputError, match=cause):
        call(db, collection)
    assert collection.info().version == 0
