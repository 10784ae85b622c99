// The REST API, and the key.

const STORED_KEY = "lookalike-key";
const ARRAYS = { float32: Float32Array, float64: Float64Array, int32: Int32Array };

export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
    // Out of reach, overloaded, or starting.
    this.mayPass = [0, 429, 503].includes(status);
  }
}

export const storedKey = () => sessionStorage.getItem(STORED_KEY) ?? localStorage.getItem(STORED_KEY);

export function storeKey(key, { lasting = false } = {}) {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(STORED_KEY);
  // Anything else cannot travel in a header, so it is no key.
  if (key && /^[ -~]+$/.test(key)) (lasting ? localStorage : sessionStorage).setItem(STORED_KEY, key);
}

export const inCollection = (name, route = "") => `collections/${encodeURIComponent(name)}${route && `/${route}`}`;
export const ofJob = (id, route = "") => `jobs/${encodeURIComponent(id)}${route && `/${route}`}`;
export const urlOf = (path) => new URL(`v1/${path}`, location.origin + location.pathname).href;

/** Whole numbers that a double cannot hold keep their digits. */
export function parseJson(text) {
  if (!JSON.rawJSON || !/[:,[]\s*-?\d{16}/.test(text)) return JSON.parse(text);
  const isLong = (value, source) => Number.isInteger(value) && !Number.isSafeInteger(value) && /^-?\d+$/.test(source);
  return JSON.parse(text, (_, value, { source }) => (isLong(value, source) ? JSON.rawJSON(source) : value));
}

export function withQuery(path, fields) {
  const pairs = Object.entries(fields).flatMap(([name, value]) => [value ?? []].flat().map((each) => [name, each]));
  return `${path}?${new URLSearchParams(pairs)}`;
}

export async function send(method, path, body, signal) {
  let response, text;
  try {
    const headers = { Authorization: `Bearer ${storedKey()}` };
    response = await fetch(urlOf(path), { method, headers, body, signal, cache: "no-store" });
    text = await response.text();
  } catch {
    signal?.throwIfAborted();
    throw new ApiError(0, "Check that it is running, and try again.");
  }
  signal?.throwIfAborted();
  if (response.ok) return parseJson(text);
  if (response.status === 401) dispatchEvent(new Event("keyrefused"));
  const isProblem = response.headers.get("content-type")?.includes("json");
  throw new ApiError(response.status, isProblem ? JSON.parse(text).detail : `The answer was HTTP ${response.status}.`);
}

export const get = (path, fields = {}, signal) => send("GET", withQuery(path, fields), null, signal);
export const post = (path, fields = {}, signal) => send("POST", path, JSON.stringify(fields), signal);

export function unpack({ dtype, data }) {
  const text = atob(data);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new ARRAYS[dtype](bytes.buffer);
}

/** An array for each channel. */
export function unpackChannels(packed) {
  const values = unpack(packed);
  const [length, count = 1] = packed.shape;
  return Array.from({ length: count }, (_, channel) => {
    const own = new Float64Array(length);
    for (let i = 0; i < length; i++) own[i] = values[i * count + channel];
    return own;
  });
}

/** A series' `length` also counts the samples that retention has dropped. */
export const keptLength = (series) => series.length - series.kept_from;

/** A series without its values. Asking for an empty stretch would fail once retention has dropped its place. */
export async function getHeader(collection, id, signal) {
  const { series } = await post(inCollection(collection, "series/list"), { filter: { $id: id } }, signal);
  if (!series.length) throw new ApiError(404, `There is no series “${id}” in ${collection}.`);
  return series[0];
}

/** A stretch of a series, with `shape`: its values by channel. */
export async function getStretch(collection, fields, signal) {
  const series = await get(inCollection(collection, "series/get"), { ...fields, packed: true }, signal);
  return { ...series, shape: unpackChannels(series.values) };
}
