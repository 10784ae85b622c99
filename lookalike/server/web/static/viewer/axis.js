// Round numbers and round times for the axes.

import { clamp, count, isDate, time } from "../format.js";
import { eachBucket, firstFrom } from "./tiles.js";

const TICK_PIXELS = 110;
// A pause is this many usual steps, and this share of the time in view.
const LEAST_PAUSE = { steps: 10, share: 0.02 };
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

/** Where the timestamps leap, as `{offset, start, stop}`. */
function pausesIn(offsets, times) {
  // Coarse tiles may stand beside fine ones, so steps are compared by their seconds to a sample.
  const paces = Float64Array.from(times.slice(1), (stop, n) => (stop - times[n]) / (offsets[n + 1] - offsets[n]));
  const sorted = paces.filter((pace) => pace > 0).sort();
  const usual = sorted[(sorted.length - 1) >> 1];
  const least = LEAST_PAUSE.share * (times.at(-1) - times[0]);
  return [...paces.keys()]
    .filter((n) => paces[n] > LEAST_PAUSE.steps * usual && times[n + 1] - times[n] > least)
    .map((n) => ({ offset: offsets[n + 1] - 0.5, start: times[n], stop: times[n + 1] }));
}

/** From offsets to times and back, within a stretch. Undefined for a series with no time axis. */
export function clockOf({ rate, start = 0 }, parts, from, to) {
  if (rate)
    return { timeAt: (offset) => start + offset / rate, offsetAt: (seconds) => (seconds - start) * rate, pauses: [] };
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
    pauses: pausesIn(offsets, times),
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

/** Each is `{offset, label}`. One that follows another of its `day` needs only its `hour`. */
export function ticksOf(clock, from, to, pixels) {
  const share = TICK_PIXELS / pixels;
  if (!clock) {
    const step = roundStep(Math.max(1, (to - from) * share));
    return multiples(step, from, to).map((offset) => ({ offset, label: count(offset) }));
  }
  const [first, last] = [clock.timeAt(from), clock.timeAt(to)];
  // A pause takes up no room, so it has no ticks and no say in their step.
  const edges = [first, ...clock.pauses.flatMap(({ start, stop }) => [start, stop]), last];
  const runs = Array.from({ length: edges.length / 2 }, (_, n) => edges.slice(2 * n, 2 * n + 2));
  const least = share * (runs.reduce((sum, [start, stop]) => sum + Math.max(0, stop - start), 0) || last - first);
  const step = timeStep(least);
  if (isDate(first) && step >= 20 * DAY) return runs.flatMap((run) => monthTicks(clock, ...run, least / (30 * DAY)));
  return runs
    .flatMap((run) => multiples(step, ...run))
    .map((seconds) => {
      const label = time(seconds, step);
      const [day, hour] = isDate(seconds) ? label.split(" ") : [];
      return { offset: clock.offsetAt(seconds), label, day, hour };
    });
}
