// The long view of a series. It draws at once from what it has, and again as finer tiles arrive.

import { keptLength } from "../api.js";
import { errorState, fill, h } from "../dom.js";
import { clamp, count, counted, duration, figure, moment, time } from "../format.js";
import { clockOf } from "./axis.js";
import { KEYS_HELP, listenToKeys, listenToPointer } from "./gestures.js";
import { Overview } from "./overview.js";
import { describeLabels, GUTTER, paintView } from "./paint.js";
import { Pen } from "./pen.js";
import { eachBucket, firstFrom, Tiles } from "./tiles.js";

export const USUAL_SPAN = 4000;
const NARROWEST_SPAN = 8;
const LEAST_LANE_PIXELS = 56;
const HELP = "Drag to select · scroll to zoom · Shift-drag to pan";

export class Viewer {
  from = 0;
  to = 1;
  tool = "select";
  draft = null;
  #marks = [];
  #curve = null;
  #pointerX;
  #drawn = { lanes: [], tags: [] };
  #tiles;
  #labels;
  #frame;

  #canvas = h("canvas.trace", { tabindex: 0, role: "application", "aria-label": `The series. ${KEYS_HELP}` });
  #overview = new Overview();
  #readout = h("span.readout");
  #help = h("span.help", HELP);
  #spoken = h("span.unseen", { role: "status" });
  #failure = h("div.cover");
  element = h(
    "div.viewer",
    this.#canvas,
    this.#overview.element,
    h("div.caption", this.#readout, this.#help),
    this.#spoken,
    this.#failure,
  );

  /**
   * `onmove()` follows each pan or zoom, `onselect({offset, length, channel})` each selection, and `ondropped()` the
   * discovery that retention has taken a stretch since the series was opened.
   */
  constructor({ onmove, onselect, ondropped }) {
    Object.assign(this, { onmove, onselect, ondropped });
    listenToPointer(this, this.#canvas, this.#overview.element);
    listenToKeys(this, this.#canvas);
    this.#canvas.addEventListener("focus", () => this.#canvas.matches(":focus-visible") && this.announce());
    this.#canvas.addEventListener("blur", () => fill(this.#help, HELP));
    new ResizeObserver(() => this.redraw()).observe(this.#canvas);
    addEventListener("themechange", () => this.redraw());
  }

  get span() {
    return this.to - this.from;
  }

  open(collection, series, channels) {
    this.#tiles?.close();
    Object.assign(this, { series, channels, draft: null });
    const retry = () => this.open(collection, this.series, channels);
    this.#tiles = new Tiles(collection, series, channels, {
      onload: () => this.redraw(),
      ondropped: this.ondropped,
      onerror: (error) => fill(this.#failure, errorState(error, retry)),
    });
    fill(this.#failure);
    // Twelve leads must leave the time axis and the first matches in sight.
    this.#canvas.style.minHeight = `min(${LEAST_LANE_PIXELS * (channels.length + 1)}px, 60vh)`;
    this.redraw();
  }

  /** A view that shows the end keeps showing it, and one of a short series widens first. */
  grow(series) {
    const wasAtEnd = this.to >= this.series.length - 1;
    const wasAtStart = this.from === this.series.kept_from;
    const span = wasAtStart ? Math.max(this.span, Math.min(USUAL_SPAN, keptLength(series))) : this.span;
    this.series = series;
    this.#tiles.grow(series);
    if (wasAtEnd || this.from < series.kept_from) {
      if (wasAtEnd) this.show(series.length - span, series.length);
      else this.show(this.from, this.to);
      this.onmove();
    }
    this.redraw();
  }

  show(from, to) {
    const length = Math.max(1, keptLength(this.series));
    const span = clamp(to - from, Math.min(NARROWEST_SPAN, length), length);
    this.from = clamp(from, this.series.kept_from, this.series.kept_from + length - span);
    this.to = this.from + span;
    this.redraw();
  }

  pan(samples) {
    this.show(this.from + samples, this.to + samples);
    this.onmove();
  }

  zoom(factor, about = this.from + this.span / 2) {
    factor = Math.max(factor, NARROWEST_SPAN / this.span);
    this.show(about - (about - this.from) * factor, about + (this.to - about) * factor);
    this.onmove();
  }

  /** Each is `{id, offset, length, channel, colour, tag, open}`; those of other series are passed over. */
  setMarks(marks) {
    this.#marks = marks;
    this.redraw();
  }

  /** `{id, name, offsets, values, highest}`, for a lane under that series. */
  setCurve(curve) {
    this.#curve = curve;
    this.redraw();
  }

  setDraft(draft) {
    this.draft = draft;
    this.redraw();
  }

  offsetAt(x) {
    return this.from + ((x - GUTTER) / (this.#canvas.clientWidth - GUTTER)) * this.span;
  }

  channelAt(y) {
    return this.#drawn.lanes.find(({ top, height }) => y >= top && y < top + height)?.name;
  }

  markAt({ offsetX: x, offsetY: y }) {
    const at = this.offsetAt(x);
    const tag = this.#drawn.tags.find(
      ({ left, top, width, height }) => x >= left && x < left + width && y >= top && y < top + height,
    );
    return (
      tag?.mark ?? this.#ownMarks().find(({ offset, length, open }) => open && at >= offset && at < offset + length)
    );
  }

  point(event) {
    this.#pointerX = event?.offsetX;
    const pans = event && (this.tool === "pan" || event.shiftKey || this.channelAt(event.offsetY) === undefined);
    this.#canvas.style.cursor = event && this.markAt(event)?.open ? "pointer" : pans ? "grab" : "";
    this.#schedule();
  }

  /** For those who use the keyboard, and perhaps cannot see the canvas. */
  announce(help) {
    fill(this.#help, help || KEYS_HELP);
    const { offset, length, channel } = this.draft ?? { offset: Math.round(this.from), length: Math.round(this.span) };
    const what = this.draft ? `Selecting in ${channel}` : "Showing";
    fill(this.#spoken, `${what} ${counted(length, "sample")} from ${count(offset)}. ${help || ""}`);
  }

  redraw() {
    this.element.setAttribute("aria-busy", true);
    this.#schedule();
  }

  #schedule() {
    this.#frame ??= requestAnimationFrame(() => this.#paint());
  }

  #ownMarks() {
    return this.#marks.filter(({ id }) => id === this.series.id);
  }

  #paint() {
    this.#frame = undefined;
    if (!this.series || !this.#canvas.clientWidth) return;
    const { from, to, series, channels } = this;
    const { parts, sharp } = this.#tiles.cover(from, to, this.span / (this.#canvas.clientWidth - GUTTER));
    const { whole } = this.#tiles;
    if (!this.#labels || this.#labels.whole !== whole) this.#labels = { whole, ...describeLabels(whole?.annotations) };
    const clock = clockOf(series, parts, from, to);
    const draft = this.draft && { ...this.draft, colour: "query", tag: counted(this.draft.length, "sample") };
    const marks = [...(draft ? [draft] : []), ...this.#ownMarks()];
    const curve = this.#curve?.id === series.id ? this.#curve : null;
    const titles = channels.map((name) => titleOf(series, name));
    // The samples move under a pointer that stays still.
    const pointer =
      this.#pointerX >= GUTTER ? Math.min(Math.round(this.offsetAt(this.#pointerX)), series.length - 1) : null;
    const scene = { from, to, parts, channels, titles, clock, marks, curve, labels: this.#labels, pointer };
    this.#drawn = paintView(new Pen(this.#canvas), scene);
    this.#overview.paint({ ...scene, whole, first: series.kept_from, length: keptLength(series) });
    fill(this.#readout, pointer === null ? describeSpan(scene) : describePoint(scene));
    this.element.setAttribute("aria-busy", !sharp);
  }
}

const nameOf = (channels, name) => (channels.length === 1 && name === "0" ? "value" : name);

function titleOf({ channels, metadata: { units } }, name) {
  const unit = Array.isArray(units) ? units[channels.indexOf(name)] : units?.[name];
  const title = nameOf(channels, name);
  return typeof unit === "string" && unit ? `${title} (${unit})` : title;
}

function describeSpan({ from, to, clock }) {
  const samples = `${counted(Math.round(to - from), "sample")} from ${count(Math.round(from))}`;
  if (!clock) return samples;
  const [first, last] = [clock.timeAt(from), clock.timeAt(to)];
  return `${time(first, (last - first) / 50)} to ${time(last, (last - first) / 50)} · ${duration(last - first)} · ${samples}`;
}

function describePoint({ pointer, parts, channels, clock, curve, from, to }) {
  let values = [];
  eachBucket(parts, pointer, pointer + 1, (tile, i) => {
    const range = (n) =>
      [...new Set([tile.minimum[n][i], tile.maximum[n][i]].map((value) => figure(value, 5)))].join(" to ");
    if (tile.offsets[i] <= pointer) values = channels.map((name, n) => `${nameOf(channels, name)}: ${range(n)}`);
  });
  if (curve && pointer >= curve.offsets[0])
    values.push(`distance: ${figure(curve.values[firstFrom(curve.offsets, pointer)])}`);
  const when = clock && moment(clock.timeAt(pointer), (clock.timeAt(to) - clock.timeAt(from)) / (to - from));
  return [when, `sample ${count(pointer)}`, ...values].filter(Boolean).join(" · ");
}
