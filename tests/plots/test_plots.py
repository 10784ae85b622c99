import json
import pickle

import numpy as np
import pytest

import lookalike
from lookalike.plots.figures import new_figure
from tests.shapes import planted

MARKUP = '<a href="x">$y$</a></script>'
CALLS = {
    "profile": {"id": MARKUP, "window": 30, "other": "b"},
    "compare": {"id": MARKUP, "other": "b", "window": 30, "reverse": True},
    **{
        kind: {"id": MARKUP, "window": 30}
        for kind in ("motifs", "discords", "regimes", "chains", "snippets", "density", "rules")
    },
    "shapelets": {"window": 30},
    "consensus": {"window": 30},
    "cluster": {"k": 2},
    "distances": {},
    "diagnose": {},
}


@pytest.fixture(scope="module")
def collection(clients):
    collection = clients["grpc"].create_collection("plotted")
    series = [planted(900, {0: range(50, 800, 200), 1: range(100, 800, 200)}, 30, seed) for seed in range(3)]
    marks = [[{"offset": 0, "length": 900, "label": MARKUP}]] * 3
    labels = [{"label": MARKUP}, {"label": "b"}, {"label": "b"}]
    collection.upsert(
        series, [MARKUP, "b", "c"], labels, channels=[MARKUP], rate=1, start="2020-01-01", annotations=marks
    )
    return collection


@pytest.mark.parametrize("kind", CALLS)
def test_every_result_has_a_plot_in_which_users_text_stays_text(collection, kind):
    figure = getattr(collection, kind)(**CALLS[kind]).result().plot()
    assert figure.data
    text = json.dumps(json.loads(figure.to_json()))
    assert "<a href" not in text
    assert "$y$" not in text
    assert ("&lt;a href" in text) == (kind != "diagnose")


def test_a_long_profile_keeps_its_extremes_in_a_small_plot(clients, name):
    collection = clients["rest"].create_collection(name)
    collection.append("a", planted(20_000, {0: [3000, 12_345]}, 30))
    result = collection.profile("a", 30).result()
    curve = result.plot().data[-1].y
    assert len(curve) <= 8000
    assert (curve.min(), curve.max()) == (result.distances.min(), result.distances.max())

    copy = pickle.loads(pickle.dumps(result))
    assert np.array_equal(copy.indices, result.indices)
    with pytest.raises(lookalike.InvalidInputError, match="came from a client"):
        copy.plot()


def test_channels_in_different_units_each_fill_a_lane(clients, name):
    collection, values = clients["rest"].create_collection(name), planted(500, {0: [100, 300]}, 30)
    collection.append("a", np.c_[values / 1000, values + 1e8, np.ones(500)], channels=["x", "y", MARKUP])
    figure = collection.motifs("a", 30).result().plot()
    x, y, flat = (trace.y for trace in figure.data[:3])
    assert (np.ptp(x), x - y, flat) == (pytest.approx(0.85), pytest.approx(1, abs=1e-6), pytest.approx(-2))
    assert figure.layout.yaxis.ticktext[:2] == ("x", "y")
    assert "<a href" not in figure.layout.yaxis.ticktext[2]


def test_no_page_or_notebook_offers_an_upload(tmp_path, monkeypatch):
    figure = new_figure("title")
    figure.write_html(tmp_path / "plot.html", config={"scrollZoom": True})
    for page in ((tmp_path / "plot.html").read_text(), figure.to_html(), figure._repr_html_()):
        assert '"showSendToCloud": false' in page
        assert 'src="http' not in page[:2000] + page[-10_000:]
    monkeypatch.setattr("plotly.io.renderers.default", "plotly_mimetype")
    (bundle,) = figure._repr_mimebundle_().values()
    assert bundle["config"]["showSendToCloud"] is False


def test_no_line_crosses_a_jump_in_time(clients, name):
    collection = clients["grpc"].create_collection(name)
    collection.append("a", planted(100, {}, 30), timestamps=np.arange(100) + 1000 * (np.arange(100) >= 60))
    line = collection.profile("a", 10).result().plot().data[0]
    assert line.x[np.isnan(line.y)].tolist() == [1060]
