// Numbers, times and metadata, for people to read.

export const count = (number) => number.toLocaleString("en");
export const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;
export const percent = (share) => `${Math.floor(share * 100)}%`;
export const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));
export const readable = (value) => (Array.isArray(value) ? value.map(asText).join(", ") : asText(value));
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export function figure(value, digits = 3) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  if (size >= 1e9 || (size > 0 && size < 1e-4)) return value.toExponential(digits - 1);
  return size >= 10 ** digits ? count(Math.round(value)) : String(Number(value.toPrecision(digits)));
}

// As in the API: no recording's own clock runs for three years, and no date is past the year 5000.
export const isDate = (seconds) => Math.abs(seconds) >= 1e8 && Math.abs(seconds) < 1e11;

/** A date in UTC, or the time on a recording's own clock, as finely as `step` seconds need. */
export function time(seconds, step = 0.01) {
  const places = clamp(Math.ceil(-Math.log10(step) - 1e-9), 0, 9);
  if (Math.abs(seconds) >= 1e11) return figure(seconds, 9);
  const rounded = Number((isDate(seconds) ? seconds : Math.abs(seconds)).toFixed(places));
  const whole = Math.floor(rounded);
  const tail = (rounded - whole).toFixed(places).slice(1);
  if (isDate(seconds)) {
    return (
      new Date(whole * 1000)
        .toISOString()
        .replace("T", " ")
        .slice(0, step >= 86400 ? 10 : step >= 60 ? 16 : 19) + tail
    );
  }
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  const minutes = whole >= 3600 ? `${Math.floor(whole / 3600)}:${two((whole % 3600) / 60)}` : Math.floor(whole / 60);
  return `${seconds < 0 ? "−" : ""}${minutes}:${two(whole % 60)}${tail}`;
}

/** With trailing zeros, so that a column of them is easy to compare. */
export const distance = (value) => (value >= 1e-4 && value < 999 ? value.toPrecision(3) : figure(value));

export function duration(seconds) {
  const units = [
    [86400 * 365.25, "years"],
    [86400, "days"],
    [3600, "h"],
    [60, "min"],
    [0.5, "s", 1],
  ];
  const [least, name, size = least] = units.find(([unit]) => seconds >= 2 * unit) ?? [1e-3, "ms"];
  return `${figure(seconds / size)} ${name}`;
}

export const rate = (hertz) => (hertz >= 1 ? `${figure(hertz, 5)} Hz` : `every ${duration(1 / hertz)}`);

/** One sample's time. Its date alone could be a day out, if it was midnight in another zone. */
export const moment = (seconds, step) => time(seconds, seconds % 86400 ? Math.min(step, 60) : step);

/** Where a window starts: its time if it has one. */
export function place(window) {
  if (window.time == null) return `sample ${count(window.offset)}`;
  return time(window.time, (isDate(window.time) && [60, 1].find((step) => window.time % step === 0)) || 0.01);
}

export const isPlain = (value) => value !== null && (typeof value !== "object" || Boolean(JSON.isRawJSON?.(value)));

/** Plain fields come first, since lists and objects are long. */
export const describeMetadata = (metadata) =>
  Object.entries(metadata)
    .sort(([, a], [, b]) => isPlain(b) - isPlain(a))
    .map(([name, value]) => `${name} ${readable(value)}`);
