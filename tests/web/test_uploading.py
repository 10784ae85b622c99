"""Files are read with nothing stored, and then stored."""

import re

import numpy as np
from playwright.sync_api import expect

from lookalike.formats.sample import SAMPLE_FOLDER

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_a_dropped_file_is_explained_before_it_is_stored(bench, ward, client, name):
    bench.visit(collection=ward.name)
    bench.wait_for_series("ann")
    text = "when;<i>flow</i>\n01/02/2026;1,5\n02/03/2026;2,5\n03/04/2026;-3\n04/05/2026;4\n"
    bench.page.evaluate(DROP, [f"{name}.csv", text])
    dialog = bench.page.get_by_role("dialog")
    expect(dialog.get_by_role("alert")).to_contain_text("date")
    expect(bench.button("Store")).to_be_disabled()
    bench.field("Date order").select_option("dmy")
    expect(dialog.locator("tbody tr")).to_contain_text(re.compile(f"{name}.*<i>flow</i>.*2026-02-01.*2026-05-04"))
    assert name not in [each.name for each in client.collections()]
    bench.button("Store 1 series").click()
    bench.wait_for_series(name)
    np.testing.assert_equal(client.collection(name).get(name).values, [1.5, 2.5, -3, 4])


def test_the_files_of_a_record_go_together_into_an_empty_collection(bench, client, name):
    collection = client.create_collection(name)
    bench.visit(collection=name)
    with bench.page.expect_file_chooser() as chooser:
        bench.button("Choose files…").click()
    chooser.value.set_files(sorted(SAMPLE_FOLDER.glob("208_excerpt.*")))
    expect(bench.page.get_by_role("dialog")).to_contain_text("360 Hz")
    bench.button("Store 1 series").click()
    bench.wait_for_series("208_excerpt")
    assert collection.get("208_excerpt").length == 108_000
