"""Chromium, on a page that must raise no error, break no policy and contact no other host."""

import os
import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.workbench import Workbench, heartbeats

_PATIENCE_MS = 60_000
# Text on a canvas is in no element, so it is noted as it is drawn.
_WATCHING = """
    const fillText = CanvasRenderingContext2D.prototype.fillText;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        const drawn = (this.canvas.dataset.drawn ?? "\\n");
        if (!drawn.includes(`\\n${text}\\n`)) this.canvas.dataset.drawn = `${drawn}${text}\\n`;
        fillText.call(this, text, ...place);
    };
    addEventListener("securitypolicyviolation", (event) => reportError(new Error(event.violatedDirective)));
"""


# Playwright keeps an event loop running in this thread, which other modules must not meet.
@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        stop = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        stop("the workbench's tests need chromium or google-chrome on PATH")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def bench(browser, server):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(_PATIENCE_MS)
        context.add_init_script(_WATCHING)
        errors, addresses = [], []
        context.on("weberror", lambda failure: errors.append(failure.error))
        context.on("request", lambda request: addresses.append(request.url))
        page = context.new_page()

        def visit(key=server.key, **view):
            page.goto(f"{server.addresses.rest}/#{urlencode(view | ({'key': key} if key else {}))}")

        yield Workbench(page, visit)
    assert errors == []
    assert [url for url in addresses if not url.startswith(f"{server.addresses.rest}/")] == []
    assert [url for url in addresses if server.key in url.partition("#")[0]] == []


@pytest.fixture(scope="session")
def client(clients):
    return clients["grpc"]


@pytest.fixture(scope="session")
def ward(client):
    """Three patients' recordings, in which every seventh beat is odd."""
    collection = client.create_collection("web-ward")
    for number, patient in enumerate(("ann", "bob", "cy")):
        values, beats = heartbeats(number)
        metadata = {"patient": patient, "age": 50 + 10 * number}
        collection.append(patient, values, channels=["II", "V5"], rate=100, metadata=metadata, annotations=beats)
    return collection
