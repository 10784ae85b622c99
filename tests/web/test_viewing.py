"""Signing in, browsing, and moving about a series."""

import re
import urllib.error
import urllib.request

import numpy as np
import pytest
from playwright.sync_api import expect

# The columns of the canvas that have ink in the upper part of the first lane.
INKED_COLUMNS = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, Math.round(canvas.height / 4), canvas.width, 1);
    return [...Array(canvas.width).keys()].filter((x) => x > 52 && data[4 * x + 3] > 100 && data[4 * x] < 100);
}"""


def test_the_files_need_no_key_and_come_under_a_strict_policy(server):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for path, kind in (("/", "text/html"), ("/workbench/main.js", "text/javascript")):
        with opener.open(server.addresses.rest + path) as reply:
            policy = reply.headers["content-security-policy"].split("; ")
            assert {"default-src 'none'", "script-src 'self'", "connect-src 'self'"} <= set(policy)
            assert reply.headers.get_content_type() == kind
    with pytest.raises(urllib.error.HTTPError, match="404") as refusal:
        opener.open(server.addresses.rest + "/workbench/%2e%2e/routes.py")
    refusal.value.close()


def test_the_key_leaves_the_address_and_a_shared_view_asks_for_one(bench, ward, server):
    bench.visit(collection=ward.name, id="bob", to=500)
    bench.wait_for_series("bob")
    assert bench.address == {"collection": ward.name, "id": "bob", "to": "500"}
    bench.button("Sign out").click()
    bench.field("API key").fill("wrong")
    bench.button("Sign in").click()
    expect(bench.page.get_by_role("alert")).to_contain_text("did not accept that key")
    bench.field("API key").fill(server.key)
    bench.button("Sign in").click()
    bench.wait_for_series("bob")
    bench.expect_view(0, 500)


def test_a_limited_key_is_told_what_it_may_not_do(bench, ward, client, name):
    client.create_collection(name)
    key = client.create_key(name, "read", [ward.name]).key
    bench.visit(key, collection=name)
    expect(bench.page.get_by_role("main")).to_contain_text("this key may not read it")
    bench.field("Collection").select_option(ward.name)
    bench.wait_for_series("ann")
    bench.page.get_by_role("link", name="Live").click()
    bench.drag(0.1, 0.15)
    bench.button("Start monitor").click()
    expect(bench.page.get_by_role("alert")).to_contain_text("This key is not allowed to do that")


def test_series_are_listed_in_pages_and_found_by_id_or_metadata(bench, client, name):
    values = np.random.default_rng(0).normal(size=(130, 8))
    metadata = [{"site": n % 50, "ward": str(n % 65)} for n in range(130)]
    client.create_collection(name, length=8).upsert(values, [f"s{n:03}" for n in range(130)], metadata)
    bench.visit(collection=name)
    listed = bench.page.get_by_role("navigation", name="Series").get_by_role("link")
    expect(listed).to_have_count(100)
    bench.button("Show more").click()
    expect(listed).to_have_count(130)
    for text, numbers in (("s12", range(120, 130)), ("site=7", (7, 57, 107)), ("ward=7, site>10", (72,))):
        bench.field("Find series").fill(text)
        expect(listed).to_have_text([f"s{n:03}" for n in numbers])
    listed.click()
    bench.wait_for_series("s072")


def test_one_sample_in_millions_shows_at_every_scale(bench, client, name):
    values = np.zeros(1 << 21, np.float32)
    values[1 << 20] = 7.25
    client.create_collection(name).append("long", values, annotations=[{"offset": 1 << 20, "label": "spike"}])
    bench.visit(collection=name, id="long", to=len(values))
    for halvings in range(0, 18, 2):
        bench.expect_view((1 << 20) - (1 << 20 >> halvings), 1 << 21 >> halvings)
        bench.wait_for_series("long")
        inked, middle = bench.trace.evaluate(INKED_COLUMNS), (bench.trace.bounding_box()["width"] + 52) / 2
        assert inked
        assert np.mean(inked) == pytest.approx(middle, abs=3)
        bench.trace.press("+")
        bench.trace.press("+")
    bench.expect_drawn("spike")
    bench.point_at(0.5)
    expect(bench.readout).to_have_text("sample 1,048,576 · value: 7.25")


def test_the_view_moves_by_wheel_drag_and_key_and_survives_a_reload(bench, ward):
    bench.visit(collection=ward.name, id="ann")
    bench.wait_for_series("ann")
    bench.expect_drawn("II", "V5", "N", "V", "0:10")
    bench.point_at(0.4)
    bench.page.mouse.wheel(0, -500)
    expect(bench.page).to_have_url(re.compile("from="))
    assert int(bench.address["from"]) == pytest.approx(1200, abs=5)
    bench.field("Pan").check()
    bench.drag(0.75, 0.25)
    expect(bench.page).to_have_url(re.compile(r"from=(169|170)\d&"))
    for key, start in (("End", 3000), ("ArrowLeft", 2800), ("PageUp", 1800)):
        bench.trace.press(key)
        bench.expect_view(start, 1000)
    expect(bench.page).to_have_url(re.compile("from=1800&to=2800"))
    bench.page.reload()
    bench.expect_view(1800, 1000)


def test_uneven_timestamps_are_shown_as_dates(bench, client, name):
    times = np.datetime64("2026-03-01T08:00") + np.r_[0:300, 420:720].astype("timedelta64[m]")
    client.create_collection(name).append("pump", np.r_[np.arange(599.0), np.nan], timestamps=times)
    bench.visit(collection=name)
    bench.wait_for_series("pump")
    bench.expect_drawn("10:00", "18:00")
    bench.point_at(400 / 600)
    expect(bench.readout).to_have_text("2026-03-01 16:40 · sample 400 · value: 400")


def test_a_flat_line_has_a_plain_scale_and_a_still_pointer_reads_what_is_under_it(bench, client, name):
    collection = client.create_collection(name)
    collection.append("long", np.arange(600.0))
    collection.append("one", [3.5])
    bench.visit(collection=name, id="long", to=100)
    bench.wait_for_series("long")
    bench.point_at(0.4)
    bench.trace.press("End")
    expect(bench.readout).to_have_text("sample 540 · value: 540")
    bench.visit(collection=name, id="one")
    bench.expect_drawn("2", "4")


def test_what_is_empty_missing_or_out_of_reach_says_so(bench, ward, client, name):
    client.create_collection(name)
    main = bench.page.get_by_role("main")
    bench.visit(collection=name)
    expect(main).to_contain_text("Drop a recording on this page")
    bench.visit(collection=ward.name, id="nobody")
    expect(main.get_by_role("alert")).to_contain_text("nobody")
    bench.page.route("**/series/list", lambda route: route.abort(), times=1)
    bench.page.get_by_role("link", name="bob").click()
    expect(main.get_by_role("alert")).to_contain_text("The server cannot be reached")
    bench.button("Try again").click()
    bench.wait_for_series("bob")


def test_the_theme_follows_the_system_until_one_is_chosen(bench, ward):
    bench.page.emulate_media(color_scheme="dark")
    bench.visit(collection=ward.name)
    body = bench.page.locator("body")
    expect(body).to_have_css("background-color", "rgb(13, 18, 24)")
    bench.button("Light theme").click()
    bench.page.reload()
    bench.wait_for_series("ann")
    expect(body).to_have_css("background-color", "rgb(243, 245, 248)")
    assert bench.page.get_by_role("main").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_trimmed_recording_shows_what_is_kept_and_follows_its_stream(bench, client, name):
    values = np.sin(np.arange(101_000) / 9)
    collection = client.create_collection(name, keep_samples=3000)
    collection.append("bed", values[:100_000])
    bench.visit(collection=name, id="bed", to=500)
    bench.expect_view(97_000, 500)
    expect(bench.page.get_by_role("main")).to_contain_text("Retention has dropped that stretch")
    expect(bench.page.get_by_role("main")).to_contain_text("3,000 samples kept of 100,000")
    expect(bench.page.get_by_role("navigation", name="Series")).to_contain_text("3,000 samples")
    strip = bench.page.locator(".map")
    strip.click(position={"x": strip.bounding_box()["width"] / 2, "y": 5})
    expect(bench.readout).to_contain_text("500 samples from 98,2")
    bench.button("All").click()
    bench.expect_view(97_000, 3000)
    bench.drag(0.1, -0.02)
    expect(bench.field("Start").first).to_have_value("97000")
    bench.page.get_by_role("link", name="Live").click()
    collection.append("bed", values[100_000:])
    bench.expect_view(98_000, 3000)
    collection.set_retention(keep_samples=200)
    bench.expect_view(100_800, 200)


def test_a_place_that_came_after_the_series_was_opened_can_be_shown(bench, client, name):
    collection = client.create_collection(name)
    collection.append("bed", np.arange(500.0))
    bench.visit(collection=name, id="bed")
    bench.expect_view(0, 500)
    collection.append("bed", np.arange(500.0))
    bench.visit(collection=name, id="bed", **{"from": 700, "to": 900})
    bench.expect_view(700, 200)


def test_an_outage_is_marked_and_missing_values_are_explained(bench, client, name):
    times = np.datetime64("2026-03-01T08:00") + np.r_[0:300, 4619:4919].astype("timedelta64[m]")
    values = np.where(np.arange(600) // 20 == 6, np.nan, np.sin(np.arange(600) / 7))
    client.create_collection(name).append("pump", values, timestamps=times)
    bench.visit(collection=name)
    bench.wait_for_series("pump")
    bench.expect_drawn("3 days pass", "10:00", "2026-03-04 14:00", "16:00")
    bench.drag(0.15, 0.25)
    expect(bench.page.get_by_role("region", name="Matches")).to_contain_text("Values are missing from that stretch")
