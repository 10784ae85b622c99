// What the server understood of some files.

import { chip, figures, h, table } from "./dom.js";
import { count, counted, rate, time } from "./format.js";

const SHOWN_FILES = 20;
const SHOWN_CHANNELS = 8;

const notes = (lines) =>
  lines.length > 0 &&
  h(
    "ul.notes",
    lines.map((line) => h("li", line)),
  );

function describeFile(file) {
  const rows = file.first_series.map((series) => [
    h("strong.long", series.id),
    count(series.length),
    h(
      "span.long",
      series.channels.slice(0, SHOWN_CHANNELS).join(", "),
      series.channels.length > SHOWN_CHANNELS && ` and ${series.channels.length - SHOWN_CHANNELS} more`,
    ),
    series.rate ? rate(series.rate) : "",
    series.start == null ? "" : [h("div", time(series.start, 1)), h("div", `to ${time(series.end, 1)}`)],
  ]);
  const counts = [
    [file.gaps, "gap"],
    [file.missing_values, "missing value"],
    [file.repeated_timestamps, "repeated timestamp"],
    [file.annotations, "annotation"],
  ];
  const codes = Object.entries(file.missing_codes).map(([code, times]) =>
    h(
      "p.warning",
      `${code} occurs ${counted(times, "time")}. If it means that a value is missing, say so under “How to read it”.`,
    ),
  );
  return h(
    "section.stack",
    h(
      "div.chips",
      h("h3", file.path),
      [file.format, ...counts.map(([number, name]) => number && counted(number, name))]
        .filter(Boolean)
        .map((text) => chip(text)),
    ),
    codes,
    rows.length > 0 && table(["Series", "Samples", "Channels", "Rate", "Time"], rows),
    file.series > rows.length && h("p.muted", `And ${count(file.series - rows.length)} more.`),
    notes([...file.notes, ...file.left_out.map((text) => `Left out: ${text}`)]),
  );
}

export function describeSummary(summary) {
  const reasons = (files) => Object.entries(files).map(([path, why]) => (why.includes(path) ? why : `${path}: ${why}`));
  return [
    figures([
      ["Series", count(summary.stored)],
      ["Values", count(summary.samples)],
      ["Samples in each", summary.length && count(summary.length)],
    ]),
    summary.replaced > 0 &&
      h(
        "p.warning",
        `${counted(summary.replaced, "stored series", "stored series")} with the same id will be replaced.`,
      ),
    reasons(summary.failed).map((text) => h("p.warning", text)),
    summary.files.slice(0, SHOWN_FILES).map(describeFile),
    summary.files.length > SHOWN_FILES &&
      h("p.muted", `And ${counted(summary.files.length - SHOWN_FILES, "more file")}.`),
    notes([...summary.notes, ...reasons(summary.no_series)]),
  ];
}
