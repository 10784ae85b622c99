// The strip under the viewer: the whole series, with the stretch in view.

import { h } from "../dom.js";
import { Columns, Pen } from "./pen.js";

export class Overview {
  // The outline seldom changes, so it has a canvas of its own.
  #outline = h("canvas");
  #frame = h("canvas");
  #drawnFrom = [];
  element = h("div.map", { "aria-hidden": true }, this.#outline, this.#frame);

  paint({ whole, first, length, from, to, marks, labels }) {
    const pen = new Pen(this.#frame);
    const pixels = (samples) => (samples / length) * pen.width;
    const x = (offset) => pixels(offset - first);
    const inputs = [whole, first, length, pen.width, pen.colour("faint")];
    if (inputs.some((input, n) => input !== this.#drawnFrom[n])) paintOutline(new Pen(this.#outline), whole, x, labels);
    this.#drawnFrom = inputs;

    const width = Math.max(4, pixels(to - from));
    const left = Math.min(x(from), pen.width - width);
    pen.box(left, 0, width, pen.height, "accent", 0.14);
    for (const edge of [left, left + width - 1]) pen.box(edge, 0, 1, pen.height, "accent");
    for (const { offset, length, colour, minor } of marks.toReversed()) {
      if (!minor) pen.box(x(offset) - 1, pen.height - 9, Math.max(3, pixels(length)), 9, colour, 1, 1);
    }
  }
}

function paintOutline(pen, whole, x, labels) {
  if (!whole) return;
  const outline = new Columns(whole.offsets.length > pen.width);
  whole.offsets.forEach((offset, i) => outline.add(x(offset), whole.minimum[0][i], whole.maximum[0][i]));
  const y = (value) => 6 + ((outline.high - value) / (outline.high - outline.low || 1)) * (pen.height - 9);
  pen.envelope(outline.columns, y, "faint", 1);
  const notable = whole.annotations.filter(({ length, label }) => length <= 1 && label !== labels.commonestPoint);
  for (const at of new Set(notable.map(({ offset }) => Math.floor(x(offset))))) pen.box(at, 0, 1, 3, "notable", 0.7);
}
