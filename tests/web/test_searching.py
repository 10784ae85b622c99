"""Marking or drawing a shape, and what can be done with its matches."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.web.workbench import heartbeats

ODD_BEAT = {"id": "ann", "query": "ann", "at": 300, "length": 100, "channel": "II"}
MARKUP = "<img src=x onerror=a()>"
AWKWARD = "=1+'$(echo x)' `y` \"z\" \\ é&#"


def marked(bench):
    address = bench.address
    stretch = {"offset": int(address["at"]), "length": int(address["length"])}
    return {"id": address["query"], "channels": address["channel"], "k": 12, **stretch}


def test_a_dragged_stretch_shows_its_matches_and_each_leads_to_its_place(bench, ward):
    bench.visit(collection=ward.name, id="ann")
    bench.wait_for_series("ann")
    bench.drag(400 / 4000, 300 / 4000, depth=0.75)
    asked = marked(bench)
    assert (asked["channels"], asked["offset"], asked["length"]) == (
        "V5",
        *(pytest.approx(n, abs=5) for n in (300, 100)),
    )
    bench.expect_matches(found := ward.match(**asked))
    expect(bench.cards.locator("path.query, path.match")).to_have_count(24)
    expect(bench.cards.locator(".chip")).to_have_text(["V"] * 12)
    expect(bench.page.locator(".funnel li").first).to_contain_text(f"{found.stats.windows:,} windows")

    rank, match = next(
        (n, each) for n, each in enumerate(found.matches) if each.id != "ann" and 500 < each.offset < 3500
    )
    expect(bench.cards.nth(rank)).to_contain_text(f"patient {match.id}")
    bench.cards.nth(rank).click()
    bench.wait_for_series(match.id)
    view = bench.address
    assert int(view["from"]) + int(view["to"]) == 2 * match.offset + match.length
    bench.expect_matches(found)
    bench.page.go_back()
    bench.wait_for_series("ann")


def test_each_option_changes_the_search_and_is_kept_in_the_address(bench, ward):
    bench.visit(collection=ward.name, **ODD_BEAT)
    asked = marked(bench) | {"metric": "dtw"}
    bench.field("DTW").check()
    bench.expect_matches(ward.match(**asked))
    expect(bench.cards.locator("path.alignment")).to_have_count(12)
    bench.field("Look in").select_option(label="Another patient only")
    bench.expect_matches(ward.match(**asked, exclude_same="patient"))
    for name, text in {"Filter on": "age<65", "Band": "3", "Matches": "4", "Annotated": "N"}.items():
        bench.enter(name, text)
    found = ward.match(**asked | {"k": 4}, filter={"patient": "bob"}, band=3, with_annotation="N")
    bench.expect_matches(found)
    bench.page.reload()
    bench.expect_matches(found)
    bench.enter("Filter on", "age>99")
    expect(bench.page.locator(".results")).to_contain_text("Loosen the filter")
    bench.enter("Filter on", '{"age": {"$near": 1}}')
    expect(bench.page.get_by_role("alert")).to_contain_text("$near")


def test_a_stretch_is_selected_by_keyboard(bench, ward):
    bench.visit(collection=ward.name, id="ann", to=1000)
    bench.wait_for_series("ann")
    bench.button("All").focus()
    for key in ("Tab", "Enter", "ArrowLeft", "ArrowLeft", "Shift+ArrowLeft", "ArrowDown", "Enter"):
        bench.page.keyboard.press(key)
    assert marked(bench) == {"id": "ann", "channels": "V5", "offset": 380, "length": 190, "k": 12}
    bench.expect_matches(ward.match(**marked(bench)))
    expect(bench.trace).to_be_focused()


def test_a_drawn_shape_finds_its_like(bench, ward):
    bench.visit(collection=ward.name, length=100)
    bench.wait_for_series("ann")
    pad = bench.page.locator(".sketch")
    box, mouse = pad.bounding_box(), bench.page.mouse
    for step, (along, down) in enumerate([(0.1, 0.1), (0.3, 0.12), (0.5, 0.9), (0.7, 0.12), (0.9, 0.1)]):
        mouse.move(box["x"] + along * box["width"], box["y"] + down * box["height"])
        if not step:
            mouse.down()
    mouse.up()
    expect(bench.cards.locator(".chip")).to_have_text(["V"] * 12)
    bench.button("Clear").click()
    expect(bench.cards).to_have_count(0)
    pad.press("ArrowUp")
    expect(bench.cards).to_have_count(12)


def test_a_whole_series_is_its_own_query(bench, client, name):
    beats = client.create_collection(name, length=100)
    beats.upsert(heartbeats(0)[0][:, 0].reshape(-1, 100), [f"b{n}" for n in range(40)])
    bench.visit(collection=name, id="b3")
    bench.expect_matches(found := beats.search(id="b3", k=12))
    bench.cards.first.click()
    bench.wait_for_series(found.matches[0].id)
    bench.expect_matches(found)
    bench.page.locator("[data-id=b1]").click()
    bench.expect_matches(beats.search(id="b1", k=12))


def test_a_very_long_query_waits_to_be_confirmed(bench, ward):
    bench.visit(collection=ward.name, **ODD_BEAT | {"length": 3500, "metric": "dtw", "band": 1})
    bench.button("Search anyway").click()
    bench.expect_matches(ward.match(**marked(bench), metric="dtw", band=1))


@pytest.fixture
def awkward(bench, client, name):
    """A search in which every piece of text could be taken for markup, a formula or a command."""
    collection = client.create_collection(name)
    metadata = {MARKUP: MARKUP, "note": AWKWARD, "serial": 2**63 - 1, "depth": -2}
    for seed, series in enumerate((AWKWARD, MARKUP)):
        values = np.random.default_rng(seed).normal(size=(300, 2))
        spans = [{"offset": 0, "length": 300, "label": MARKUP}]
        collection.append(series, values, channels=["<b>II</b>", "-V5"], metadata=metadata, annotations=spans)
    condition = json.dumps({"note": AWKWARD, "serial": 2**63 - 1, "absent": {"$exists": False}})
    bench.visit(collection=name, id=MARKUP, query=AWKWARD, at=10, length=20, channel="-V5", filter=condition)
    bench.expect_matches(found := collection.match(**marked(bench)))
    return found


def test_text_stays_text_on_the_page_and_in_downloads(bench, awkward):
    bench.wait_for_series(MARKUP)
    bench.expect_drawn(MARKUP, "<b>II</b>")
    expect(bench.cards.first).to_contain_text(f"{MARKUP} {MARKUP}")
    expect(bench.page.locator("main img, main b, nav img")).to_have_count(0)

    rows = list(csv.DictReader(io.StringIO(bench.download("Download CSV"))))
    ids = {MARKUP: MARKUP, AWKWARD: f"'{AWKWARD}"}
    assert [(row["id"], int(row["offset"]), float(row["distance"])) for row in rows] == [
        (ids[match.id], match.offset, match.distance) for match in awkward.matches
    ]
    cells = [rows[0][name] for name in ("channel", "metadata.note", "metadata.serial", "metadata.depth")]
    assert cells == ["'-V5", f"'{AWKWARD}", str(2**63 - 1), "-2"]
    saved = json.loads(bench.download("Download JSON"))["matches"]
    assert [(each["id"], each["metadata"]) for each in saved] == [(each.id, each.metadata) for each in awkward.matches]


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_a_copied_request_runs_and_holds_no_key(bench, awkward, server):
    curl, python = bench.copy("Copy as curl"), bench.copy("Copy as Python")
    assert server.key not in curl + python

    def output(*command):
        environment = os.environ | {"LOOKALIKE_API_KEY": server.key, "no_proxy": "*"}
        return json.loads(
            subprocess.run(command, env=environment, capture_output=True, check=True).stdout.splitlines()[-1]
        )

    offsets = [match.offset for match in awkward.matches]
    assert [match["offset"] for match in output("sh", "-c", curl)["matches"]] == offsets
    assert output(sys.executable, "-c", f"{python}\nprint([match.offset for match in found.matches])") == offsets


def test_dated_matches_show_their_whole_date_beside_a_long_id(bench, client, name):
    # Midnight in Tokyo, on weekdays.
    days = np.busday_offset("2024-01-01", np.arange(300)) - np.timedelta64(9, "h")
    prices = np.random.default_rng(0).normal(size=300).cumsum()
    collection = client.create_collection(name)
    collection.append(long := "closing_prices_as_they_were_exported", prices, timestamps=days)
    bench.visit(collection=name, id=long, query=long, at=1, length=20)
    date = str(days[collection.match(id=long, offset=1, length=20).matches[0].offset])[:10]
    shown = bench.cards.first.get_by_text(f"{date} 15:00")
    assert shown.evaluate("text => text.scrollWidth <= text.clientWidth && text.clientWidth > 0")
    expect(bench.page.get_by_role("region", name="Query")).to_contain_text("2024-01-01 15:00")
    assert f'"{date} 15:00:00"' in bench.download("Download CSV").splitlines()[1]
    bench.point_at(1 / 300)
    expect(bench.readout).to_contain_text("2024-01-01 15:00 · sample 1")
