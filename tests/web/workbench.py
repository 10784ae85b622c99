"""What a person does on the page, and what they see."""

import re
from urllib.parse import parse_qsl

import numpy as np
from playwright.sync_api import expect

BEAT = 100
_GUTTER = 52


def heartbeats(seed, count=40):
    """Two leads, and the beats' annotations."""
    along = np.arange(BEAT)
    shapes = {"N": np.exp(-(((along - 50) / 3) ** 2)), "V": -np.exp(-(((along - 50) / 12) ** 2))}
    labels = ["V" if number % 7 == 3 else "N" for number in range(count)]
    lead = np.concatenate([shapes[label] for label in labels])
    values = np.c_[lead, -lead] + np.random.default_rng(seed).normal(0, 0.02, (len(lead), 2))
    return values, [{"offset": BEAT * number + 50, "label": label} for number, label in enumerate(labels)]


class Workbench:
    def __init__(self, page, visit):
        self.page, self.visit = page, visit
        self.trace, self.readout = page.locator(".trace"), page.locator(".readout")
        self.cards = page.locator(".results .card")

    @property
    def address(self):
        return dict(parse_qsl(self.page.evaluate("location.hash.slice(1)")))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, name):
        return self.page.get_by_label(name).and_(self.page.locator("input, select"))

    def enter(self, name, text):
        self.field(name).fill(text)
        self.field(name).blur()

    def wait_for_series(self, name):
        expect(self.page.get_by_role("heading", level=1)).to_have_text(name)
        expect(self.page.locator(".viewer")).to_have_attribute("aria-busy", "false")

    def point_at(self, share, depth=0.25):
        """A share of the way along the stretch in view."""
        box = self.trace.bounding_box()
        self.page.mouse.move(box["x"] + _GUTTER + share * (box["width"] - _GUTTER), box["y"] + depth * box["height"])

    def drag(self, start, stop, depth=0.25):
        self.point_at(start, depth)
        self.page.mouse.down()
        self.point_at(stop, depth)
        self.page.mouse.up()

    def expect_view(self, start, length):
        self.page.mouse.move(0, 0)
        expect(self.readout).to_contain_text(re.compile(rf"(^| ){length:,} samples from {start:,}$"))

    def expect_drawn(self, *texts):
        for text in texts:
            expect(self.trace).to_have_attribute("data-drawn", re.compile(f"\\n{re.escape(text)}\\n"))

    def expect_matches(self, found):
        """Those of the API, in its order, and its statistics."""
        assert found.matches
        expect(self.page.locator(".results")).to_have_attribute("aria-busy", "false")
        expect(self.cards.locator("strong")).to_have_text([match.id for match in found.matches])
        distances = [f"{match.distance:#.3g}".rstrip(".") for match in found.matches]
        expect(self.cards.locator(".distance")).to_have_text(distances)

    def export(self, name):
        self.page.get_by_text("Export", exact=True).click()
        self.button(name).click()

    def download(self, name):
        with self.page.expect_download() as started:
            self.export(name)
        return started.value.path().read_text("utf-8-sig")

    def copy(self, name):
        self.export(name)
        code = self.page.get_by_role("dialog").get_by_role("textbox").input_value()
        self.button("Close").click()
        return code
