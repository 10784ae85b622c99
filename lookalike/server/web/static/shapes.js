// Small plots of shapes, as SVG. A shape is an array of values for each channel.

import { svg } from "./dom.js";

const WIDTH = 300;
const HEIGHT = 100;
const MOST_CHANNELS = 3;
const LINKS = 48;
// With an alignment, the two shapes are drawn this share of the height apart.
const APART = 0.3;

export function extent(arrays) {
  let [low, high] = [Infinity, -Infinity];
  for (const values of arrays) {
    for (const value of values) {
      if (value < low) low = value;
      if (value > high && value < Infinity) high = value;
    }
  }
  return [low, high];
}

export function normalised(values) {
  const [low, high] = extent([values]);
  const known = values.filter(Number.isFinite);
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
  const deviation = Math.sqrt(known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / known.length);
  return values.map((value) => (low === high ? value - low : (value - mean) / deviation));
}

export function detrended(values) {
  const middle = (values.length - 1) / 2;
  const sum = (term) => values.reduce((total, value, i) => total + term(value, i - middle), 0);
  const [mean, slope] = [
    sum((value) => value) / values.length,
    sum((value, x) => value * x) / (sum((_, x) => x * x) || 1),
  ];
  return values.map((value, i) => value - mean - slope * (i - middle));
}

export function resampled(values, length) {
  return Array.from({ length }, (_, i) => {
    const at = (i * (values.length - 1)) / Math.max(1, length - 1);
    return values[Math.floor(at)] + (at % 1) * (values[Math.ceil(at)] - values[Math.floor(at)]);
  });
}

/** Long shapes keep the extremes of each part. */
function outline(values, point) {
  const step = Math.ceil(values.length / WIDTH);
  let [path, pen] = ["", "M"];
  for (let start = 0; start < values.length; start += step) {
    let [low, high] = [start, start];
    for (let i = start; i < Math.min(start + step, values.length); i++) {
      if (values[i] < values[low]) low = i;
      if (values[i] > values[high]) high = i;
    }
    for (const i of new Set([Math.min(low, high), Math.max(low, high)])) {
      if (Number.isFinite(values[i])) path += pen + point(i);
      pen = Number.isFinite(values[i]) ? "L" : "M";
    }
  }
  return path;
}

/**
 * Overlay `traces`, each `{shape, kind}` with a class of the style sheet, after `prepare` on each channel.
 * `path` is a warping path from the first to the second.
 */
export function plotShapes(traces, { label, prepare = normalised, path } = {}) {
  const channels = Math.min(MOST_CHANNELS, ...traces.map(({ shape }) => shape.length));
  const lanes = Array.from({ length: channels }, (_, channel) => {
    const rows = traces.map(({ shape }) => prepare(shape[channel]));
    const [low, high] = extent(rows);
    const points = rows.map((values, n) => (i) => {
      const depth = high > low ? (high - values[i]) / (high - low) : 0.5;
      const y = channel + 0.05 + 0.9 * (path ? depth * (1 - APART) + n * APART : depth);
      return `${((WIDTH * i) / Math.max(1, values.length - 1)).toFixed(1)} ${((HEIGHT * y) / channels).toFixed(1)}`;
    });
    const links = path?.filter((_, step) => step % Math.ceil(path.length / LINKS) === 0);
    return [
      links && svg("path.alignment", { d: links.map(([i, j]) => `M${points[0](i)}L${points[1](j)}`).join("") }),
      rows.map((values, n) => svg(`path.${traces[n].kind}`, { d: outline(values, points[n]) })),
    ];
  });
  const frame = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" };
  return svg(
    "svg.shapes",
    { ...frame, ...(label ? { role: "img", "aria-label": label } : { "aria-hidden": true }) },
    lanes,
  );
}
