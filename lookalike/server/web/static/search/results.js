// Matches as cards, and what each stage of the search removed.

import { bar, chip, h, viewLink } from "../dom.js";
import { count, describeMetadata, distance, isDate, isPlain, place } from "../format.js";
import { plotShapes } from "../shapes.js";

const LABELS = 6;

/** Spans such as rhythms come first, then points in their order. */
export function labelChips(annotations = []) {
  const spans = new Set(
    annotations
      .filter(({ length }) => length > 1)
      .map(({ label, metadata: { kind } }) => (typeof kind === "string" ? `${kind} ${label}` : label)),
  );
  const points = annotations.filter(({ length }) => length <= 1).map(({ label }) => label);
  const sequence = points.slice(0, LABELS).join(" ") + (points.length > LABELS ? " …" : "");
  return [sequence && chip(sequence, "notable"), [...spans].slice(0, 2).map((label) => chip(label))].filter(Boolean);
}

export function matchCard(match, rank, { queryShape, prepare, changes }) {
  const traces = [
    { shape: queryShape, kind: "query" },
    { shape: match.shape, kind: "match" },
  ];
  // A path counts in the query as it was resampled to the recording's rate.
  const stretch = match.path && (queryShape[0].length - 1) / Math.max(1, match.path.at(-1)[0]);
  const path = match.path?.map(([i, j]) => [Math.round(i * stretch), j]);
  const where = match.length && h("span.muted.when", place(match));
  // A date is too long to share a line with the id.
  const isDated = isDate(match.time);
  const channel = match.channel && match.channel !== "0" ? [match.channel] : [];
  const { label, ...others } = match.metadata;
  const plain = Object.fromEntries(Object.entries(others).filter(([, value]) => isPlain(value)));
  return h(
    "li",
    viewLink(
      "a.card",
      () => changes(match),
      { title: [match.id, ...describeMetadata(match.metadata)].join("\n") },
      h(
        "div.title",
        h("span.rank", rank),
        h("strong", match.id),
        !isDated && where,
        h("span.distance", { title: "Distance" }, distance(match.distance)),
      ),
      plotShapes(traces, { prepare, path }),
      h(
        "div.chips",
        isDated && where,
        label !== undefined && chip(describeMetadata({ label })[0], "notable"),
        labelChips(match.annotations),
        h("span.muted", [...channel, ...describeMetadata(plain)].join(" · ")),
      ),
    ),
  );
}

export function funnel({ stats, matches }) {
  const first =
    stats.windows === undefined
      ? [
          [stats.series, "series"],
          [stats.admitted, "after the filter"],
          [stats.code_reads, "after the tree"],
        ]
      : [
          [stats.windows, "windows"],
          [stats.code_reads, "after the summaries"],
        ];
  const stages = [...first, [stats.raw_reads, "after the codes"], [matches.length, "after exact distances"]];
  return h(
    "ol.funnel",
    { "aria-label": "Candidates left by each stage" },
    stages.map(([left, name], n) => {
      const removed = n > 0 && `${count(Math.max(0, stages[n - 1][0] - left))} removed`;
      return h(
        "li",
        h("div", h("strong", count(left)), ` ${name}`),
        bar(Math.log1p(left) / Math.log1p(stages[0][0] || 1)),
        h("small", removed || "to search"),
      );
    }),
  );
}
