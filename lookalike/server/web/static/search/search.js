// The search view: a query on the left, and its matches beside it.

import { go } from "../address.js";
import { getStretch, inCollection, post, unpackChannels } from "../api.js";
import { button, emptyState, fill, h, loadingState, showErrorIn } from "../dom.js";
import { counted, figure } from "../format.js";
import { detrended, normalised } from "../shapes.js";
import { onChange } from "../tasks.js";
import { around } from "../viewer/panel.js";
import { createControls } from "./controls.js";
import { exportMenu } from "./exports.js";
import { optionsOf, queryOf, requestOf } from "./request.js";
import { funnel, matchCard } from "./results.js";

// A slip of the mouse over a whole recording must not keep the server busy for minutes.
const LONGEST_UNASKED = { euclidean: 20000, dtw: 3000 };

/** The changes to the address that make a stored stretch the query. */
export const queryChanges = ({ id, offset, length, channel }) => ({
  query: id,
  at: offset,
  length,
  channel,
  drawn: null,
  rate: null,
});

export function createSearch({ collection, panel, signal: lifetime }) {
  const controls = createControls(collection, panel);
  const results = h("section.panel.results", { "aria-label": "Matches" });
  let source;

  async function search(input, signal, confirmed = false) {
    const { query, options } = input;
    const queryMark = query?.id && query.length ? [{ ...query, colour: "query", tag: "Query" }] : [];
    panel.viewer.setMarks(queryMark);
    results.removeAttribute("aria-busy");
    if (!query?.id) controls.showQuery(query, (source = undefined));
    if (!query)
      return fill(
        results,
        emptyState(
          "Mark a shape to find its lookalikes",
          "Drag across the series above, or draw a shape on the left. By keyboard, go to the series and press Enter.",
        ),
      );
    const request = requestOf(collection, query, options);
    if (query.length > LONGEST_UNASKED[request.body.metric ?? "euclidean"] && !confirmed) {
      const anyway = () => search(input, signal, true).catch((error) => signal.aborted || showErrorIn(results)(error));
      return fill(
        results,
        emptyState(
          `That is ${counted(query.length, "sample")}`,
          "So long a query may be slow. Zoom in and mark a shorter stretch, or search for all of it.",
          query.id && button("Zoom to it", () => go(around(query, 0.05)), "primary"),
          button("Search anyway", anyway),
        ),
      );
    }

    results.setAttribute("aria-busy", true);
    if (!results.querySelector(".cards")) fill(results, loadingState("Searching…"));
    const began = performance.now();
    const extras = { packed: true, with_values: true, with_path: request.body.metric === "dtw" };
    const finding = post(inCollection(collection.name, request.route), { ...request.body, ...extras }, signal);
    // A gap explains a refusal better than the refusal does, so the stretch is looked at first.
    finding.catch(() => {});
    if (query.id) {
      const stretch = { id: query.id, offset: query.offset, length: query.length, channels: query.channel };
      source = await getStretch(collection.name, stretch, signal);
      controls.showQuery(query, source);
      controls.update(query, source);
      if (source.shape.some((values) => values.includes(NaN))) {
        results.removeAttribute("aria-busy");
        return fill(
          results,
          emptyState("Values are missing from that stretch", "Mark one in which the line is unbroken."),
        );
      }
    }
    const found = await finding;
    show(found, request, query, performance.now() - began, queryMark);
  }

  function show(found, request, query, milliseconds, queryMark) {
    const matches = found.matches.map((match) => ({ ...match, shape: unpackChannels(match.values) }));
    const isWhole = request.route === "search";
    const level = isWhole && collection.detrend ? detrended : (values) => values;
    const style = {
      queryShape: query.id ? source.shape : [request.body.query],
      prepare: query.drawn || collection.normalize ? (values) => normalised(level(values)) : level,
      changes: (match) => ({ query: query.id, ...(isWhole ? { id: match.id, from: null, to: null } : around(match)) }),
    };
    const cards = h(
      "ol.cards",
      matches.map((match, n) => matchCard(match, n + 1, style)),
    );
    const lacking =
      found.lacking_channels > 0 &&
      ` · ${counted(found.lacking_channels, "series", "series")} without this channel left out`;
    fill(
      results,
      h(
        "header",
        h("h2", { role: "status" }, counted(matches.length, "match", "matches")),
        h("span.muted", `exact, in ${figure(milliseconds, 2)} ms`, lacking),
        h("span.legend", h("span.query", "query"), h("span.match", "match")),
        exportMenu(collection.name, request, matches),
      ),
      matches.length
        ? cards
        : emptyState(
            "Nothing fits",
            "Loosen the filter, look in everything, or try a shorter query: a window that holds a gap matches nothing.",
          ),
      funnel(found),
    );
    results.setAttribute("aria-busy", false);
    const marks = matches.map((match, n) => ({
      ...match,
      colour: "accent",
      tag: String(n + 1),
      open: () => cards.children[n].firstChild.focus(),
    }));
    panel.viewer.setMarks([...queryMark, ...(isWhole ? [] : marks)]);
  }

  const searching = onChange(lifetime, search, showErrorIn(results));
  return {
    element: h("div.split", controls.element, results),
    update() {
      const query = queryOf(collection, panel.series);
      controls.update(query, source?.id === query?.id ? source : undefined);
      searching({ query, options: optionsOf() });
    },
  };
}
