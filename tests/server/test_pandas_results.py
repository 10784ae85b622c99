import numpy as np
import pandas as pd


def test_a_series_comes_back_by_date_by_seconds_or_by_offset(db, name):
    values = np.arange(8.0).reshape(4, 2)
    recordings = db.create_collection(name)
    recordings.append("dated", values, channels=["a", "b"], rate=0.5, start="1950-01-01")
    recordings.append("clocked", values, timestamps=[0, 1, 3, 7])
    recordings.append("plain", values[:, 0])

    dates = pd.date_range("1950-01-01 00:00:02", periods=3, freq="2s", tz="UTC", name="time", unit="us")
    expected = pd.DataFrame(values[1:], dates, ["a", "b"])
    pd.testing.assert_frame_equal(recordings.get("dated", 1).to_pandas(), expected, check_freq=False)
    assert recordings.get("clocked").to_pandas().index.tolist() == [0, 1, 3, 7]
    assert recordings.get("plain", 2).to_pandas()["0"].to_dict() == {2: 4, 3: 6}
    assert recordings.overview("dated", points=2).to_pandas()["maximum", "b"].tolist() == [3, 7]
    assert recordings.page().to_pandas()["id"].tolist() == ["clocked", "dated", "plain"]


def test_matches_are_rows_and_metadata_never_hides_a_field(db, name):
    shapes = db.create_collection(name, length=4, normalize=False)
    shapes.upsert([[0, 0, 0, 3], [0, 0, 0, 4]], ["a", "b"], [{"label": "V", "distance": "far"}, {"time": "noon"}])

    frame = shapes.search([0, 0, 0, 0]).to_pandas()
    assert frame["distance"].tolist() == [3, 4]
    assert frame.loc[0, ["id", "label", "metadata.distance"]].tolist() == ["a", "V", "far"]
    assert frame.loc[1, "time"] == "noon"
    assert shapes.match([0, 0, 3], k=1).to_pandas().loc[0, ["id", "offset"]].tolist() == ["a", 1]
    assert shapes.search([0, 0, 0, 0], max_distance=1).to_pandas().empty
