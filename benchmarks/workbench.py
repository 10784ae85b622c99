"""The workbench in Chromium: from a gesture to the frame that shows its whole result."""

import shutil
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.harness import Setup, duration, serving, verdict, wait_for_trees
from lookalike.model.local_server import running_server, stored_key

HEADINGS = ("Gesture", "Times", "Median", "Slowest", "Target")
_TARGET_SECONDS = 0.3
_LONG_SAMPLES = 10_000_000
_VIEW_SAMPLES = 4000
_DRAGS = 20
# From the event's own time stamp, until the element is no longer busy and the frame that says so is done.
_STOPWATCH = """([type, selector]) => {
    window.lap = new Promise((resolve) => addEventListener(type, ({ timeStamp }) => {
        const element = document.querySelector(selector);
        const watcher = new MutationObserver(() => {
            if (element.ariaBusy !== "false") return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        });
        watcher.observe(element, { attributeFilter: ["aria-busy"] });
    }, { once: true, capture: true }));
}"""

Visit = Callable[..., None]


def run(setup: Setup) -> Iterator[tuple[str, ...]]:
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program or not setup.mitdb.is_dir():
        print("The workbench's suite needs chromium on PATH, and the MIT-BIH records.")
        return
    with serving(setup.folder) as server, sync_playwright() as playwright:
        records = sorted(setup.mitdb.glob("*.hea"))
        ecg = server.grpc.create_collection("ecg")
        ecg.ingest(*records[: max(2, round(len(records) * setup.scale))])
        recordings = [ecg.get(name) for name in ecg.ids()]
        ecg.match(recordings[0].values[:256, 0])
        wait_for_trees(ecg)
        length = round(_LONG_SAMPLES * setup.scale)
        starts = np.cumsum([0, *(each.length for each in recordings[:-1])]).tolist()
        marks = [
            {"offset": start + mark.offset, "length": mark.length, "label": mark.label}
            for start, recording in zip(starts, recordings, strict=True)
            for mark in recording.annotations
            if start + mark.offset < length
        ]
        values = np.resize(np.concatenate([each.values for each in recordings]), (length, 2))
        server.grpc.create_collection("long").append("long", values, rate=360, annotations=marks)

        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1280, "height": 800})

        def visit(**view: object) -> None:
            page.goto("about:blank")
            page.goto(f"{running_server(setup.folder).rest}/#{urlencode(view | {'key': stored_key(setup.folder)})}")
            expect(page.locator(".viewer")).to_have_attribute("aria-busy", "false", timeout=60_000)

        ids, samples = [each.id for each in recordings], recordings[0].length
        for title, options in (
            ("Euclidean", {}),
            ("Euclidean, other patients only", {"others": "record"}),
            ("DTW", {"metric": "dtw"}),
            ("DTW, other patients only", {"metric": "dtw", "others": "record"}),
        ):
            laps = _drags(page, partial(visit, collection="ecg", **options), ids, samples)
            yield _row(f"Release to drawn matches in {len(ids)} records, {title}", list(laps))
        zooms = [lap for name in ids[:5] for lap in _zooms(page, partial(visit, collection="ecg", id=name), samples)]
        yield _row("A zoom step in one record", zooms)
        laps = _zooms(page, partial(visit, collection="long", id="long"), length)
        yield _row(f"A zoom step in {length:,} samples of two leads", list(laps))


def _lap(page: Page, event: str, selector: str, act: Callable[[], None]) -> float:
    page.evaluate(_STOPWATCH, [event, selector])
    act()
    return page.evaluate("lap") / 1000


def _drags(page: Page, visit: Visit, ids: list[str], samples: int) -> Iterator[float]:
    """Over about one second of the first lead, at a random place in each record in turn."""
    for number, start in enumerate(np.random.default_rng(0).integers(0, samples - _VIEW_SAMPLES, _DRAGS).tolist()):
        visit(**{"id": ids[number % len(ids)], "from": start, "to": start + _VIEW_SAMPLES})
        box = page.locator(".trace").bounding_box()
        page.mouse.move(box["x"] + 0.5 * box["width"], y := box["y"] + 0.3 * box["height"])
        page.mouse.down()
        page.mouse.move(box["x"] + 0.585 * box["width"], y)
        yield _lap(page, "pointerup", ".results", page.mouse.up)
        expect(page.locator(".results path.match")).to_have_count(12)


def _zooms(page: Page, visit: Visit, samples: int) -> Iterator[float]:
    """Halving the view from the whole series to a few samples, on a page that has cached none of them."""
    visit(to=samples)
    box = page.locator(".trace").bounding_box()
    page.mouse.move(box["x"] + 0.4 * box["width"], box["y"] + 0.3 * box["height"])
    for _ in range(samples.bit_length() - 6):
        yield _lap(page, "wheel", ".viewer", lambda: page.mouse.wheel(0, -250))


def _row(gesture: str, laps: list[float]) -> tuple[str, ...]:
    target = verdict(f"< {duration(_TARGET_SECONDS)}", max(laps) < _TARGET_SECONDS)
    return gesture, str(len(laps)), duration(statistics.median(laps)), duration(max(laps)), target
