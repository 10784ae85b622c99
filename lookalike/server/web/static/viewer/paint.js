// One frame of the viewer: lanes of values, with annotations above and the time axis below.

import { clamp, duration, figure } from "../format.js";
import { multiples, roundStep, ticksOf } from "./axis.js";
import { Columns } from "./pen.js";
import { annotationsIn, eachBucket, firstFrom, LINE_SAMPLES } from "./tiles.js";

export const GUTTER = 52;
const AXIS = 22;
const ROW = 18;
const LABEL_PIXELS = 10;
const TAG_ROWS = 6;
const CURVE_SHARE = 0.3;
const LONGEST_LABEL = 24;

const shortened = (text) => (text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text);

/** Returns where the lanes and the marks' tags were drawn. */
export function paintView(pen, scene) {
  const { from, to, parts, channels, curve, marks, labels } = scene;
  const width = pen.width - GUTTER;
  const x = (offset) => GUTTER + ((offset - from) / (to - from)) * width;
  const top = 4 + ROW * (labels.hasSpans + labels.hasPoints);
  const floor = pen.height - AXIS;
  // Tags of marks that cross every lane have a row of their own.
  const bottom = floor - (marks.some(({ channel }) => !channel) ? ROW + 2 : 0);
  const laneHeight = ((bottom - top) * (curve ? 1 - CURVE_SHARE : 1)) / channels.length;
  const lanes = channels.map((name, n) => ({ name, top: top + n * laneHeight, height: laneHeight }));

  let right = -8;
  let writtenDay;
  for (const { offset, day, hour, ...tick } of ticksOf(scene.clock, from, to, width)) {
    const label = (day === writtenDay && hour) || tick.label;
    const half = pen.measure(label) / 2;
    pen.box(Math.round(x(offset)), top, 1, floor - top + 4, "grid");
    if (x(offset) - half < right + 8 || x(offset) + half > pen.width) continue;
    pen.text(label, x(offset), floor + 13, "muted", "center");
    [right, writtenDay] = [x(offset) + half, day];
  }

  const merging = to - from >= LINE_SAMPLES * width;
  lanes.forEach((lane, n) => {
    const outline = new Columns(merging);
    eachBucket(parts, from, to, (tile, i) => outline.add(x(tile.offsets[i]), tile.minimum[n][i], tile.maximum[n][i]));
    paintLane(pen, lane, outline, "trace", scene.titles[n]);
  });
  if (curve) {
    const lane = { top: lanes.at(-1).top + laneHeight, height: (bottom - top) * CURVE_SHARE };
    const outline = new Columns(merging);
    const last = Math.min(curve.offsets.length, firstFrom(curve.offsets, to) + 1);
    for (let i = Math.max(0, firstFrom(curve.offsets, from) - 1); i < last; i++) {
      outline.add(x(curve.offsets[i]), curve.values[i], curve.values[i]);
    }
    paintLane(pen, lane, Object.assign(outline, { low: 0, high: curve.highest }), "curve", curve.name);
  }

  if (!parts.length)
    pen.text("Reading the series…", GUTTER + width / 2, lanes[0].top + laneHeight / 2, "muted", "center");

  const tags = [];
  pen.within(GUTTER, 0, width, floor, () => {
    paintAnnotations(pen, annotationsIn(parts, from, to), labels, x, top);
    paintPauses(pen, scene.clock?.pauses ?? [], x, top, floor);
    for (const mark of marks.filter(({ offset, length }) => offset < to && offset + length >= from)) {
      const lane = lanes.find(({ name }) => name === mark.channel) ?? { top, height: floor - top };
      paintMark(pen, mark, lane, x, tags);
    }
    for (const tag of tags) {
      pen.box(tag.left, tag.top, tag.width, tag.height, tag.mark.colour, 1, 3);
      pen.text(tag.mark.tag, tag.left + 5, tag.top + 8.5, "panel", "left", 600);
    }
    if (scene.pointer != null) pen.box(Math.round(x(scene.pointer)), top, 1, bottom - top, "muted", 0.6);
  });
  return { lanes, tags };
}

function paintLane(pen, { top, height }, { columns, low, high, merging }, colour, title) {
  const width = pen.width - GUTTER;
  pen.box(GUTTER, Math.round(top + height), width, 1, "line");
  if (high >= low) {
    const spread = (high > low ? Math.max(high - low, Math.abs(high) * 1e-12) : Math.abs(high)) || 1;
    // Round limits keep the scale still while the view moves a little.
    const fine = roundStep(spread / 25);
    [low, high] = [
      Math.floor(low / fine - (low === high) * 10) * fine,
      Math.ceil(high / fine + (low === high) * 10) * fine,
    ];
    const y = (value) => top + 6 + ((high - value) / (high - low)) * (height - 12);
    let step = roundStep((high - low) / clamp(height / 24, 1, 5));
    if (multiples(step, low, high).length < 2) step = roundStep(step / 2.6);
    const ticks = multiples(step, low, high);
    for (const value of ticks) pen.box(GUTTER, Math.round(y(value)), width, 1, "grid");
    pen.within(GUTTER, top, width, height, () => pen.envelope(columns, y, colour, merging ? 0.8 : 1.3));
    const labelled = Math.ceil(LABEL_PIXELS / (y(low) - y(low + step)));
    for (const value of ticks.filter((_, n) => n % labelled === 0)) {
      // A label that is wider than the gutter lies over the lane, since cutting it would change its value.
      const label = figure(value, clamp(Math.ceil(Math.log10(Math.abs(value) / step || 1)) + 1, 2, 15));
      const right = Math.max(GUTTER - 7, pen.measure(label));
      if (right > GUTTER) pen.box(0, y(value) - 7, right + 3, 14, "panel", 0.85);
      pen.text(label, right, y(value), "muted", "right");
    }
  }
  const text = title.slice(0, 3 * LONGEST_LABEL);
  pen.box(GUTTER + 2, top + 3, pen.measure(text, 600) + 10, 16, "panel", 0.85, 4);
  pen.text(text, GUTTER + 7, top + 11.5, colour, "left", 600);
}

/** Rare labels are written first, since they are what people look for. Those that find no room get a tick alone. */
function paintAnnotations(pen, annotations, labels, x, top) {
  for (const { offset, length, label } of annotations.filter(({ length }) => length > 1)) {
    const [left, right] = [Math.max(x(offset), GUTTER), Math.min(x(offset + length), pen.width)];
    const colour = label === labels.commonestSpan ? "muted" : "notable";
    pen.box(left, 3, Math.max(1, right - left - 1), ROW - 3, colour, 0.14, 3);
    if (pen.measure(shortened(label), 600) + 10 < right - left)
      pen.text(shortened(label), left + 5, 11, colour, "left", 600);
  }
  const points = annotations
    .filter(({ length }) => length <= 1)
    .sort((a, b) => labels.rarity(b.label) - labels.rarity(a.label));
  const taken = new Uint8Array(pen.width);
  const ticked = new Uint8Array(pen.width);
  const isCrowded = points.length > pen.width / 12;
  for (const { offset, label } of points) {
    const [at, isCommon] = [Math.round(x(offset)), label === labels.commonestPoint];
    if (ticked[at]++) continue;
    pen.box(at, top - 4, 1, 4, isCommon ? "line" : "notable");
    if (isCommon && isCrowded) continue;
    const half = Math.ceil(pen.measure(shortened(label), 600) / 2) + 2;
    const room = taken.subarray(Math.max(0, at - half), at + half);
    if (room.includes(1)) continue;
    room.fill(1);
    pen.text(shortened(label), at, top - 11, isCommon ? "muted" : "notable", "center", isCommon ? 400 : 700);
  }
}

/** Samples are evenly spaced, so nothing else shows that time passed between two. */
function paintPauses(pen, pauses, x, top, floor) {
  let right = -Infinity;
  for (const { offset, start, stop } of pauses) {
    const [at, text] = [Math.round(x(offset)), `${duration(stop - start)} pass`];
    for (let y = top; y < floor; y += 7) pen.box(at, y, 1, 4, "notable");
    if (at < right) continue;
    right = at + pen.measure(text, 600) + 10;
    pen.box(at + 1, top + 3, right - at - 2, 16, "panel", 0.85, 4);
    pen.text(text, at + 5, top + 11.5, "notable", "left", 600);
  }
}

function paintMark(pen, mark, { top, height }, x, tags) {
  const [left, right] = [x(mark.offset), x(mark.offset + mark.length)];
  if (mark.minor && right - left < 8) return;
  pen.box(left, top, Math.max(1, right - left), height, mark.colour, 0.11);
  for (const edge of [left, right]) pen.box(Math.round(edge), top, 1, height, mark.colour, mark.minor ? 0.25 : 0.7);
  const width = pen.measure(mark.tag, 600) + 10;
  const tag = {
    mark,
    left: Math.min(Math.max(left, GUTTER), pen.width - width),
    top: top + height - 16,
    width,
    height: 16,
  };
  const isFree = (left) =>
    !tags.some(
      (other) => other.top === tag.top && other.left < left + width + 1 && left < other.left + other.width + 1,
    );
  // It flies on either side of its mark's edge, or else higher up.
  for (let tries = mark.minor ? 1 : Math.min(TAG_ROWS, height / ROW); tries > 0; tries--, tag.top -= ROW) {
    const left = [tag.left, tag.left - width].find(isFree);
    if (left !== undefined) return void tags.push({ ...tag, left });
  }
}

/** Which rows a series' annotations need, and which labels are ordinary. */
export function describeLabels(annotations = []) {
  const [points, spans] = [new Map(), new Map()];
  for (const { label, length } of annotations) {
    const totals = length > 1 ? spans : points;
    totals.set(label, (totals.get(label) ?? 0) + (length || 1));
  }
  const commonest = (totals) =>
    totals.size > 1 || annotations.length > 100 ? [...totals].sort((a, b) => b[1] - a[1])[0]?.[0] : undefined;
  return {
    hasPoints: points.size > 0,
    hasSpans: spans.size > 0,
    commonestPoint: commonest(points),
    commonestSpan: commonest(spans),
    rarity: (label) => -(points.get(label) ?? 0),
  };
}
