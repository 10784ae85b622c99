// The series that the address names: its heading, its tools and its viewer.

import { address, go, numberIn, remember } from "../address.js";
import { getHeader, keptLength } from "../api.js";
import { button, chip, fill, h, loadingState, showErrorIn } from "../dom.js";
import { count, counted, describeMetadata, duration, rate } from "../format.js";
import { onChange } from "../tasks.js";
import { USUAL_SPAN, Viewer } from "./viewer.js";

const USUAL_CHANNELS = 3;
const MOST_CHANNELS = 12;
const LONGEST_SHOWN_WHOLE = 20000;
const CHIPS = 4;
const DROPPED = "Retention has dropped that stretch. This is the oldest that is kept.";

/** The changes to the address that show a window, with room around it. */
export function around({ id, offset = 0, length = 0, channel }, room = 1.5) {
  const span = id === address.id && address.to - address.from;
  const margin = Math.round(span > 2 * length && span < 20 * length ? (span - length) / 2 : room * length);
  return {
    id,
    from: Math.max(0, offset - margin),
    to: offset + length + margin,
    lanes: id === address.id ? address.lanes : null,
    lit: channel,
  };
}

/** Whether samples have been appended or dropped between two readings of a series. */
export const hasMoved = (before, after) => before.length !== after.length || before.kept_from !== after.kept_from;

export class SeriesPanel {
  #heading = h("div.heading");
  #lanes = h("details.menu");
  #cover = h("div.cover");
  #notice = h("p.notice.warning", { role: "status" });
  #opened;
  #chosen;

  /** `onopen()` is called when `series` has become the one that the address names. */
  constructor({ onopen, onselect }) {
    const onmove = () => {
      if (viewer.from > viewer.series.kept_from) fill(this.#notice);
      remember({ from: Math.round(viewer.from), to: Math.round(viewer.to) });
    };
    const viewer = (this.viewer = new Viewer({ onmove, onselect, ondropped: () => this.#catchUp() }));
    const tool = (name, label) =>
      h(
        "label",
        h("input", {
          type: "radio",
          name: "tool",
          checked: name === viewer.tool,
          onchange: () => (viewer.tool = name),
        }),
        label,
      );
    const zoom = (text, label, factor) =>
      h("button", { "aria-label": label, title: label, onclick: () => viewer.zoom(factor) }, text);
    const tools = h(
      "div.row",
      this.#lanes,
      h(
        "div.segments",
        { role: "radiogroup", "aria-label": "What dragging does" },
        tool("select", "Select"),
        tool("pan", "Pan"),
      ),
      h(
        "div.joined",
        zoom("−", "Zoom out", 2),
        zoom("+", "Zoom in", 0.5),
        button("All", () => viewer.zoom(2 ** 31)),
      ),
    );
    this.element = h(
      "section.panel.series",
      { "aria-label": "Series" },
      h("header", this.#heading, tools),
      viewer.element,
      this.#notice,
      this.#cover,
    );

    this.#opened = onChange(
      undefined,
      async ({ collection, id }, signal) => {
        this.series = undefined;
        this.#lanes.open = false;
        fill(this.#cover, loadingState("Opening the series…"));
        this.series = await getHeader(collection, id, signal);
        this.#chosen = undefined;
        fill(this.#cover);
        this.#describe();
        this.#follow();
        onopen();
      },
      showErrorIn(this.#cover),
    );
  }

  update(collection) {
    this.collection = collection;
    this.#opened({ collection: collection.name, id: address.id, version: collection.version });
    if (this.series) this.#follow();
  }

  grow(series) {
    this.series = series;
    this.viewer.grow(series);
    this.#describe();
  }

  /** Learn what has been appended and dropped, and then show the stretch that the address names. */
  async #catchUp() {
    const known = this.series;
    const series = await getHeader(this.collection.name, known.id).catch(() => known);
    if (this.series !== known || !hasMoved(known, series)) return;
    const [from, to] = [numberIn("from") ?? this.viewer.from, numberIn("to") ?? this.viewer.to];
    this.grow(series);
    this.#show(from, to);
    this.viewer.onmove();
  }

  #follow() {
    const { series, viewer } = this;
    const asked = address.lanes?.split(".").map(Number) ?? [...Array(USUAL_CHANNELS).keys()];
    const named = series.channels
      .filter((name, n) => asked.includes(n) || name === address.lit)
      .slice(0, MOST_CHANNELS);
    const channels = named.length ? named : series.channels.slice(0, 1);
    if (JSON.stringify(channels) !== this.#chosen) {
      this.#chosen = JSON.stringify(channels);
      viewer.open(this.collection.name, series, channels);
      this.#offerChannels(channels);
    }
    const to = numberIn("to");
    const from = numberIn("from") ?? (to ? 0 : series.kept_from);
    // A match may lie in samples that came after the series was opened.
    if (to > series.length) this.#catchUp();
    this.#show(from, to ?? from + (keptLength(series) > LONGEST_SHOWN_WHOLE ? USUAL_SPAN : keptLength(series)));
  }

  #show(from, to) {
    fill(this.#notice, to > 0 && to <= this.series.kept_from && DROPPED);
    this.viewer.show(from, to);
  }

  #describe() {
    const { id, kept_from: dropped, rate: hertz, metadata } = this.series;
    const length = keptLength(this.series);
    const size = counted(length, "sample") + (dropped ? ` kept of ${count(dropped + length)}` : "");
    const facts = [size, hertz && rate(hertz), hertz && duration(length / hertz)].filter(Boolean);
    const { units, ...others } = metadata;
    // Units are written on the lanes.
    const fields = describeMetadata(Array.isArray(units) ? others : metadata);
    fill(
      this.#heading,
      h("h1", { title: id }, id),
      h("span.muted", facts.join(" · ")),
      h(
        "span.chips",
        { title: fields.join("\n") },
        fields.slice(0, CHIPS).map((text) => chip(text)),
      ),
    );
  }

  #offerChannels(shown) {
    const { channels } = this.series;
    const focused = [...this.#lanes.querySelectorAll("input")].indexOf(document.activeElement);
    const onchange = () =>
      go({ lanes: boxes.flatMap((box, n) => (box.checked ? n : [])).join("."), lit: null }, { replace: true });
    const boxes = channels.map((name) => {
      const checked = shown.includes(name);
      return h("input", {
        type: "checkbox",
        checked,
        disabled: shown.length === (checked ? 1 : MOST_CHANNELS),
        onchange,
      });
    });
    this.#lanes.hidden = channels.length < 2;
    fill(
      this.#lanes,
      h("summary", `Channels ${shown.length}/${channels.length}`),
      h(
        "div",
        boxes.map((box, n) => h("label", box, channels[n])),
      ),
    );
    boxes[focused]?.focus();
  }
}
