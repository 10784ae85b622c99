// A series' outline at every scale, fetched in tiles and kept.

import { get, inCollection, keptLength, unpack, unpackChannels } from "../api.js";
import { isAbort } from "../tasks.js";

const TILE_BUCKETS = 2048;
const WHOLE_BUCKETS = 16384;
// Each level's buckets are this many times as wide as those of the one below.
const GROWTH = 4;
const KEPT_TILES = 200;
// With fewer samples than this to a pixel, they are drawn as a line.
export const LINE_SAMPLES = 8;

/** The first position whose value is at least `value`, in a sorted array. */
export function firstFrom(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Tiles {
  #kept = new Map();
  #loading = new Map();

  constructor(collection, series, channels, { onload, onerror, ondropped }) {
    Object.assign(this, { collection, channels, onload, onerror, ondropped, wholeWidth: 1 });
    this.grow(series);
  }

  get whole() {
    return this.#kept.get(this.#place(this.wholeWidth, 0).key);
  }

  /**
   * What there is to draw of a stretch: `parts`, each a tile and the range to take from it, and whether they are all
   * as fine as can be seen. It asks for the tiles that would be, and drops requests for any others.
   */
  cover(from, to, samplesPerPixel) {
    let width = 1;
    while (Math.max(LINE_SAMPLES, width * GROWTH) <= samplesPerPixel && width < this.wholeWidth) width *= GROWTH;
    const wanted = [];
    const { kept_from: first, length } = this.series;
    for (let at = Math.max(first, Math.floor(from)); at < Math.min(to, length); at = wanted.at(-1).stop) {
      wanted.push(this.#place(width, at));
    }
    const parts = wanted
      .map(({ start, stop }) => ({ start, stop, tile: this.#finest(width, start) }))
      .filter(({ tile }) => tile);
    const sharp = wanted.every(({ key }) => this.#kept.has(key));
    const beside = wanted.length && sharp ? [wanted[0].start - 1, wanted.at(-1).stop] : [];
    const next = beside.filter((at) => at >= first && at < length).map((at) => this.#place(width, at));
    this.#load([...wanted, this.#place(this.wholeWidth, 0), ...next]);
    return { parts, sharp: sharp && Boolean(this.whole) };
  }

  /** The series is longer. Tiles that lack its new end are shown until they are replaced. */
  grow(series) {
    this.series = series;
    while (keptLength(series) / this.wholeWidth > WHOLE_BUCKETS) this.wholeWidth *= GROWTH;
  }

  close() {
    this.#load([]);
  }

  #place(width, at) {
    const span = width === this.wholeWidth ? Infinity : width * TILE_BUCKETS;
    const start = at - (at % span);
    const { kept_from: first, length } = this.series;
    return { key: `${width}:${start}`, width, start: Math.max(start, first), stop: Math.min(start + span, length) };
  }

  #finest(width, at) {
    for (; width <= this.wholeWidth; width *= GROWTH) {
      const tile = this.#kept.get(this.#place(width, at).key);
      if (tile) return tile;
    }
  }

  #load(places) {
    for (const [key, controller] of this.#loading) {
      if (!places.some((place) => place.key === key)) {
        controller.abort();
        this.#loading.delete(key);
      }
    }
    for (const place of places) {
      const tile = this.#kept.get(place.key);
      // The map's order is that of use.
      if (this.#kept.delete(place.key)) this.#kept.set(place.key, tile);
      if (!this.#loading.has(place.key) && !this.#isFresh(tile, place)) this.#fetch(place);
    }
  }

  /** Reading a long series whole at every append would load the server for less than a pixel's change. */
  #isFresh(tile, { width, stop }) {
    return tile && stop - tile.stop <= (width > 1 && width === this.wholeWidth ? 8 * width : 0);
  }

  async #fetch({ key, width, start, stop }) {
    const controller = new AbortController();
    this.#loading.set(key, controller);
    const points = Math.max(1, Math.ceil((stop - start) / width));
    const stretch = { id: this.series.id, offset: start, length: stop - start, channels: this.channels };
    try {
      const fields = { ...stretch, points, packed: true, with_annotations: true };
      const reply = await get(inCollection(this.collection, "series/overview"), fields, controller.signal);
      const [minimum, maximum] = [reply.minimum, reply.maximum].map(unpackChannels);
      const { offsets, annotations } = reply;
      if (!offsets.length) this.ondropped();
      this.#kept.set(key, {
        width,
        stop,
        offsets,
        annotations,
        minimum,
        maximum,
        times: reply.times && unpack(reply.times),
      });
    } catch (error) {
      // It stays among those that are loading, so that a failure is not repeated at every frame.
      if (!isAbort(error)) this.onerror(error);
      return;
    }
    this.#loading.delete(key);
    if (this.#kept.size > KEPT_TILES) this.#kept.delete(this.#kept.keys().next().value);
    this.onload();
  }
}

/** Call `visit(tile, bucket)` for each bucket in a stretch, and for the one on either side. */
export function eachBucket(parts, from, to, visit) {
  for (const { tile, start, stop } of parts) {
    const first = Math.max(firstFrom(tile.offsets, start), firstFrom(tile.offsets, from) - 1);
    const last = Math.min(firstFrom(tile.offsets, stop), firstFrom(tile.offsets, to) + 1);
    for (let bucket = first; bucket < last; bucket++) visit(tile, bucket);
  }
}

export function annotationsIn(parts, from, to) {
  return parts.flatMap(({ tile, start, stop }, n) =>
    tile.annotations.filter(
      ({ offset, length }) => (n === 0 || offset >= start) && offset < Math.min(stop, to) && offset + length >= from,
    ),
  );
}
