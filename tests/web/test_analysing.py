"""Profiles, clusters, the advisor and live streams."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.web.workbench import heartbeats


def finding(bench, tag):
    return bench.page.locator(".card", has=bench.page.get_by_text(tag, exact=True))


def test_a_profile_marks_its_findings_and_each_leads_to_its_place(bench, client, name):
    values = heartbeats(0)[0][:, 0]
    values[2000:2100] = np.sin(np.arange(100) / 2)
    collection = client.create_collection(name)
    collection.append("a", values)
    bench.visit(collection=name, id="a", view="profile")
    bench.wait_for_series("a")
    bench.field("Window").fill("100")
    bench.button("Start profile").click()
    bench.expect_drawn("Distance to the nearest window", "M1", "D1", "R1")
    jobs = len(client.jobs(name))
    expect(bench.page).to_have_url(re.compile("found="))
    bench.page.reload()
    bench.expect_drawn("M1", "D1", "R1")
    assert len(client.jobs(name)) == jobs == 4

    odd = collection.discords("a", window=100, normalize=True).result()[0].offset
    motif = collection.motifs("a", window=100).result()[0].offsets[0]
    expect(finding(bench, "M1").locator("strong")).to_have_text(f"sample {motif:,}")
    bench.point_at((odd + 50) / 4000)
    bench.page.mouse.down()
    bench.page.mouse.up()
    bench.expect_view(odd - 150, 400)
    finding(bench, "D1").get_by_role("link", name="Search").click()
    bench.expect_matches(collection.match(id="a", offset=odd, length=100, k=12))


def test_a_join_shows_what_two_series_share(bench, ward):
    bench.visit(collection=ward.name, id="ann", view="profile")
    bench.wait_for_series("ann")
    bench.field("Window").fill("100")
    bench.field("Join with").fill("bob")
    bench.button("Start profile").click()
    bench.expect_drawn("Distance to the nearest window of bob", "S1")
    theirs = ward.compare("ann", other="bob", window=100, channels=["II"]).result().conserved[0].neighbour
    finding(bench, "S1").get_by_role("link", name=f"bob at 0:{theirs.time:05.2f}").click()
    bench.wait_for_series("bob")


def test_a_long_profile_is_drawn_as_it_goes_and_can_be_cancelled(bench, client, name):
    client.create_collection(name).append("long", np.random.default_rng(0).normal(size=1_000_000).astype(np.float32))
    try:
        bench.visit(collection=name, id="long", view="profile")
        bench.wait_for_series("long")
        bench.field("Window").fill("50")
        bench.button("Start profile").click()
        bench.expect_drawn("Distance to the nearest window")
        bench.button("Cancel").click()
        expect(bench.page.get_by_role("main")).to_contain_text("The profile was stopped early")
        client.collection(name).profile("long", window=60)
        bench.page.get_by_role("link", name="Jobs").click()
        bench.button("Cancel").click()
        expect(bench.page.locator("td .chip")).to_have_text(["cancelled"] * 2)
    finally:
        client.drop_collection(name)


def test_clusters_are_small_multiples_and_the_advisor_compares(bench, client, name):
    values, beats = heartbeats(0, count=140)
    collection = client.create_collection(name, length=100)
    collection.upsert(values[:, 0].reshape(-1, 100), range(140), [{"label": beat["label"]} for beat in beats])
    bench.visit(collection=name, view="clusters")
    bench.field("Clusters").fill("2")
    bench.field("Score against").fill("label")
    bench.button("Find clusters").click()
    cards = bench.page.locator(".clusters .card")
    expect(cards).to_contain_text(["120 series", "20 series"])
    expect(cards.locator("path.leader")).to_have_count(2)
    expect(cards.locator("path.member")).to_have_count(20)
    cards.last.get_by_role("link").first.click()
    expect(bench.page.locator(".heading")).to_contain_text("label V")

    bench.page.get_by_role("link", name="Advisor").click()
    with bench.page.expect_response("**/advise") as reply:
        bench.button("Compare representations").click()
    advice = reply.value.json()
    expect(bench.page.locator("tbody tr")).to_have_count(len(advice["outcomes"]))
    expect(bench.page.locator("tr", has_text="recommended").locator("strong")).to_have_text(advice["representation"])


def test_a_live_series_grows_and_its_events_appear(bench, client, name):
    values = heartbeats(0, count=60)[0][:, 0]
    collection = client.create_collection(name)
    collection.append("bed", values[:4000])
    bench.visit(collection=name, id="bed", view="live", query="bed", at=300, length=100, channel="0")
    bench.wait_for_series("bed")
    monitors = bench.page.get_by_role("list", name="Monitors").get_by_role("listitem")
    bench.button("Start monitor").click()
    expect(monitors).to_have_count(1)
    bench.field("Tell me when").select_option("profile")
    bench.button("Start monitor").click()
    expect(monitors).to_contain_text(["Known shape", "Something new"])

    values[4800:4900] = np.sin(np.arange(100) / 2)
    collection.append("bed", values[4000:5500])
    bench.expect_view(1500, 4000)
    rows = bench.page.locator("tbody tr")
    expect(rows.filter(has_text="Known shape")).to_contain_text(["sample 5,200", "sample 4,500"])
    expect(rows.filter(has_text="Something new").first).to_contain_text(re.compile(r"sample 4,[78]\d\d"))
    bench.button("Stop Known shape").click()
    expect(monitors).to_have_count(1)
