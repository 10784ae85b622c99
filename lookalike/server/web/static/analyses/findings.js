// What follows from a profile, as cards and as marks on the series.

import { go } from "../address.js";
import { getStretch } from "../api.js";
import { fill, h, viewLink } from "../dom.js";
import { counted, figure, isDate, place } from "../format.js";
import { labelChips } from "../search/results.js";
import { queryChanges } from "../search/search.js";
import { plotShapes } from "../shapes.js";
import { around } from "../viewer/panel.js";

const DRAWN_PLACES = 5;
const LINKED_PLACES = 3;
const MARKED_PLACES = 500;
const REGIME_ROOM = 8;

const ofPair = (pair) => ({ places: [pair, pair.neighbour], distance: pair.distance });

// For each kind of job, its columns. A finding's first place is the finding itself.
const COLUMNS = {
  motifs: ({ motifs }) => [
    {
      title: "Motifs: shapes that repeat",
      letter: "M",
      colour: "good",
      marksAll: true,
      findings: motifs.map(({ occurrences, distance }) => ({
        places: occurrences,
        distance,
        note: counted(occurrences.length, "time"),
      })),
    },
  ],
  discords: ({ discords }) => [
    { title: "Discords: shapes seen once", letter: "D", colour: "bad", findings: discords.map(ofPair) },
  ],
  regimes: ({ changes }) => [
    {
      title: "Regimes: where it changes",
      letter: "R",
      colour: "accent",
      isBoundary: true,
      findings: changes.map((change) => ({ places: [change], note: `arc curve ${figure(change.score, 2)}` })),
    },
  ],
  compare: ({ conserved, different, different_in_other: theirs, series: [own, other] }) => [
    { title: "In both", letter: "S", colour: "good", marksAll: true, findings: conserved.map(ofPair) },
    { title: `Only in ${own.id}`, letter: "A", colour: "bad", findings: different.map(ofPair) },
    { title: `Only in ${other.id}`, letter: "B", colour: "curve", findings: theirs.map(ofPair) },
  ],
};

function card({ places, distance, note }, tag, column, stretches, signal) {
  const [first] = places;
  const plot = h("div", h("div.shapes"));
  const sourceOf = ({ id }) => stretches.find((stretch) => stretch.id === id);
  const read = (each) => {
    const margin = column.isBoundary ? REGIME_ROOM * each.length : 0;
    const stretch = { offset: Math.max(0, each.offset - margin), length: 2 * margin || each.length };
    return getStretch(
      sourceOf(each).collection,
      { id: each.id, ...stretch, channels: sourceOf(each).channels[0] },
      signal,
    );
  };
  Promise.all(places.slice(0, DRAWN_PLACES).map(read)).then(
    (found) =>
      fill(
        plot,
        plotShapes(found.map(({ shape }, n) => ({ shape, kind: n ? "member" : "leader" })).reverse(), {
          prepare: column.prepare,
        }),
      ),
    (error) => fill(plot, h("p.muted", error.message)),
  );
  const link = (each) =>
    viewLink(
      "a",
      () => around(each, column.isBoundary ? REGIME_ROOM : undefined),
      each.id === first.id ? place(each) : `${each.id} at ${place(each)}`,
    );
  const { channels } = sourceOf(first);
  const asQuery = () => ({
    view: null,
    ...around(first),
    ...queryChanges({ ...first, channel: channels.length > 1 ? null : channels[0] }),
  });
  // A date leaves no room beside it.
  const [isDated, aside] = [isDate(first.time), note && h("span.muted", note)];
  const others = places.slice(1, LINKED_PLACES).map(link);
  return h(
    "div.card",
    { style: { "--tone": `var(--${column.colour})` } },
    h(
      "div.title",
      h("span.rank", tag),
      h("strong", link(first)),
      !isDated && aside,
      distance !== undefined && h("span.distance", { title: "Distance" }, figure(distance)),
    ),
    plot,
    h(
      "div.places",
      isDated && aside,
      labelChips(first.annotations).slice(0, 1),
      others.length > 0 && h("span.muted", column.marksAll ? "also" : "nearest"),
      others,
      !column.isBoundary && viewLink("a.last", asQuery, "Search"),
    ),
  );
}

/** Returns `{sections, marks}` for a job's result. */
export function describeFindings(kind, result, signal) {
  const prepare = result.normalize === false ? (values) => values : undefined;
  const columns = (COLUMNS[kind]?.(result) ?? []).map((column) => ({ ...column, prepare }));
  const sections = columns.map((column) =>
    h(
      "section",
      h("h3", column.title),
      column.findings.map((finding, n) => card(finding, `${column.letter}${n + 1}`, column, result.series, signal)),
      column.findings.length === 0 && h("p.muted", "None was found. Try another window."),
    ),
  );
  const marks = columns.flatMap(({ findings, letter, colour, marksAll, isBoundary }) =>
    findings.flatMap(({ places }, n) =>
      places.slice(0, marksAll ? MARKED_PLACES : 1).map((each, rank) => ({
        ...each,
        colour,
        minor: rank > 1,
        tag: `${letter}${n + 1}`,
        length: isBoundary ? 0 : each.length,
        open: () => go(around(each, isBoundary ? REGIME_ROOM : undefined)),
      })),
    ),
  );
  return { sections, marks };
}
