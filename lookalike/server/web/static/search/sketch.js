// The pad that shows the query, and on which one can be drawn.

import { fill, h } from "../dom.js";
import { clamp } from "../format.js";
import { plotShapes } from "../shapes.js";
import { onDrag } from "../viewer/gestures.js";

const POINTS = 129;
const TOP = 255;
const KEY_STEP = { along: 4, up: 16 };
const KEY_REST_MS = 250;
const HELP = "Draw a shape. Left and right arrows move the pen; up and down arrows bend the line.";

// In the address, a drawing is two hexadecimal digits for each point.
export const decodeDrawing = (text) => (text.match(/[0-9a-f]{2}/g) ?? []).map((digits) => parseInt(digits, 16));
const encode = (points) => points.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("");

export function createSketch(ondraw) {
  const plot = h("div");
  const nib = h("span.nib");
  const element = h("div.sketch", { tabindex: 0, role: "application", "aria-label": HELP }, plot, nib);
  let points = null;
  let pen = (POINTS - 1) / 2;
  let resting;

  function showPoints() {
    const frame = { shape: [[0, TOP]], kind: "unseen" };
    fill(plot, plotShapes([frame, { shape: [points], kind: "query" }], { prepare: (values) => values }));
  }

  onDrag(element, (down) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const pointOf = ({ clientX, clientY }) => [
      clamp(Math.round(((clientX - left) / width) * (POINTS - 1)), 0, POINTS - 1),
      TOP * clamp((0.95 - (clientY - top) / height) / 0.9, 0, 1),
    ];
    let last = pointOf(down);
    let hasMoved = false;
    return {
      move(event) {
        const [[from, start], [to, end]] = [last, (last = pointOf(event))];
        if (from === to && !hasMoved) return;
        hasMoved = true;
        points ??= Array(POINTS).fill(NaN);
        for (let i = Math.min(from, to); i <= Math.max(from, to); i++) {
          points[i] = from === to ? end : start + ((end - start) * (i - from)) / (to - from);
        }
        showPoints();
      },
      end() {
        if (!hasMoved) return;
        // The line runs level from the ends of the stroke to the edges.
        const [first, final] = [points.findIndex(Number.isFinite), points.findLastIndex(Number.isFinite)];
        ondraw(encode(points.map((_, i) => points[clamp(i, first, final)])));
      },
    };
  });

  element.addEventListener("keydown", (event) => {
    const [along, up] =
      { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key] ?? [];
    if (along === undefined || event.altKey) return;
    event.preventDefault();
    pen = clamp(pen + along * KEY_STEP.along, 0, POINTS - 1);
    nib.style.left = `${(100 * pen) / (POINTS - 1)}%`;
    if (!up) return;
    const pull = (i) => up * KEY_STEP.up * Math.max(0, 1 - Math.abs(i - pen) / KEY_STEP.along);
    points = (points ?? Array(POINTS).fill(TOP / 2)).map((value, i) => clamp(value + pull(i), 0, TOP));
    showPoints();
    clearTimeout(resting);
    resting = setTimeout(() => points && element.isConnected && ondraw(encode(points)), KEY_REST_MS);
  });

  return {
    element,
    showDrawing(text) {
      points = Array.from({ length: POINTS }, (_, i) => decodeDrawing(text)[i] ?? 0);
      showPoints();
    },
    /** A stored shape, or nothing. */
    showShape(shape) {
      points = null;
      fill(plot, shape ? plotShapes([{ shape, kind: "query" }]) : h("p.muted", "Draw a shape here"));
    },
  };
}
