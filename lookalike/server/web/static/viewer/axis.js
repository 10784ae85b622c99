// Round numbers and round times for the axes.

import { clamp, count, isDate, time } from "../format.js";
import { eachBucket, firstFrom } from "./tiles.js";

const TICK_PIXELS = 110;
const DAY = 86400;
const TIME_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, DAY];

export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => power * factor >= least);
}

function timeStep(least) {
  return least < 1 ? roundStep(least) : (TIME_STEPS.find((step) => step >= least) ?? DAY * roundStep(least / DAY));
}

export function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  const length = clamp(Math.floor(high / step) - first + 1, 0, 100) || 0;
  return Array.from({ length }, (_, n) => (first + n) * step);
}

function interpolate(xs, ys, x) {
  const i = clamp(firstFrom(xs, x), 1, xs.length - 1);
  return ys[i - 1] + (ys[i] - ys[i - 1]) * clamp((x - xs[i - 1]) / (xs[i] - xs[i - 1] || 1), 0, 1);
}

/** From offsets to times and back, within a stretch. Undefined for a series with no time axis. */
export function clockOf({ rate, start = 0 }, parts, from, to) {
  if (rate) return { timeAt: (offset) => start + offset / rate, offsetAt: (seconds) => (seconds - start) * rate };
  const [offsets, times] = [[], []];
  eachBucket(parts, from, to, (tile, bucket) => {
    if (!tile.times) return;
    offsets.push(tile.offsets[bucket]);
    times.push(tile.times[bucket]);
  });
  if (times.length < 2 || times[0] === times.at(-1)) return undefined;
  return {
    timeAt: (offset) => interpolate(offsets, times, offset),
    offsetAt: (seconds) => interpolate(times, offsets, seconds),
  };
}

function monthTicks(clock, first, last, least) {
  const step = [1, 2, 3, 6].find((months) => months >= least) ?? 12 * roundStep(Math.max(1, least / 12));
  const [start, end] = [first, last]
    .map((seconds) => new Date(seconds * 1000))
    .map((date) => 12 * date.getUTCFullYear() + date.getUTCMonth());
  return multiples(step, start + 1, end).map((month) => {
    const date = new Date(Date.UTC(Math.floor(month / 12), month % 12));
    return { offset: clock.offsetAt(date / 1000), label: date.toISOString().slice(0, step < 12 ? 7 : 4) };
  });
}

/** Each is `{offset, label}`. */
export function ticksOf(clock, from, to, pixels) {
  const share = TICK_PIXELS / pixels;
  if (!clock) {
    const step = roundStep(Math.max(1, (to - from) * share));
    return multiples(step, from, to).map((offset) => ({ offset, label: count(offset) }));
  }
  const [first, last] = [clock.timeAt(from), clock.timeAt(to)];
  const step = timeStep((last - first) * share);
  if (isDate(first) && step >= 20 * DAY) return monthTicks(clock, first, last, ((last - first) * share) / (30 * DAY));
  let day;
  return multiples(step, first, last).map((seconds) => {
    let label = time(seconds, step);
    if (isDate(seconds) && step < DAY) [day, label] = [label.slice(0, 10), label.slice(label.startsWith(day) ? 11 : 0)];
    return { offset: clock.offsetAt(seconds), label };
  });
}
