// From the address to a request of the API.

import { address, numberIn } from "../address.js";
import { keptLength } from "../api.js";
import { parseFilter } from "../filters.js";
import { clamp } from "../format.js";
import { resampled } from "../shapes.js";
import { decodeDrawing } from "./sketch.js";

export const USUAL_K = 12;
const USUAL_DRAWN_LENGTH = 256;
const LONGEST_DRAWING = 1 << 16;

/** The query, as `{id}`, `{id, offset, length, channel}` or `{drawn, length, channel, rate}`; or undefined. */
export function queryOf(collection, series) {
  const { drawn, query: id, channel } = address;
  if (drawn) {
    const length =
      numberIn("length") ?? collection.length ?? Math.min(USUAL_DRAWN_LENGTH, Math.ceil(keptLength(series) / 2));
    return { drawn, length: clamp(Math.round(length), 3, LONGEST_DRAWING), channel, rate: numberIn("rate") };
  }
  if (id && address.length) return { id, offset: numberIn("at") ?? 0, length: numberIn("length"), channel };
  return collection.length ? { id: id ?? series.id } : undefined;
}

export function optionsOf() {
  const { metric, filter, others, annotation } = address;
  return { metric, filter, others, annotation, k: numberIn("k"), band: numberIn("band") };
}

/** `{route, body}`, without the fields that only the page needs. */
export function requestOf(collection, query, options) {
  // A drawing has no scale of its own, so it is only ever compared normalised.
  const fitsWhole = query.length === collection.length && collection.normalize && collection.channels.length < 2;
  const isWhole = query.drawn ? fitsWhole : !query.length;
  const isElastic = options.metric === "dtw";
  const drawing =
    query.drawn && resampled(decodeDrawing(query.drawn), query.length).map((value) => Math.round(value * 10) / 10);
  const inside = {
    offset: query.offset,
    length: drawing ? undefined : query.length,
    channels: query.channel && [query.channel],
    rate: query.rate,
    normalize: drawing && true,
    with_annotation: options.annotation,
  };
  const body = {
    id: query.id,
    ...(isWhole ? {} : inside),
    k: options.k ?? USUAL_K,
    metric: isElastic ? "dtw" : undefined,
    band: isElastic ? options.band : undefined,
    filter: parseFilter(options.filter),
    exclude_same: drawing ? undefined : options.others,
    query: drawing,
  };
  return {
    route: isWhole ? "search" : "match",
    body: Object.fromEntries(Object.entries(body).filter(([, value]) => value !== undefined)),
  };
}
