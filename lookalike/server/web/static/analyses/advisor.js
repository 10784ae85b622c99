// How each representation would do on a collection's own series.

import { go, numberIn } from "../address.js";
import { inCollection, post } from "../api.js";
import {
  bar,
  chip,
  emptyState,
  field,
  figures,
  fill,
  form,
  h,
  loadingState,
  numberInput,
  showErrorIn,
  table,
} from "../dom.js";
import { count, figure } from "../format.js";
import { onChange } from "../tasks.js";

const MEASURES = [
  ["tightness", "Tightness of the bound (higher is better)"],
  ["candidates", "Candidates a query"],
  ["raw_reads", "Raw reads a query"],
  ["bytes", "Bytes a series"],
  ["query_ms", "Milliseconds a query"],
];

function comparison(advice) {
  const most = Object.fromEntries(
    MEASURES.map(([name]) => [name, Math.max(...advice.outcomes.map((each) => each[name])) || 1]),
  );
  const isChosen = (each) => each.representation === advice.representation && each.dimensions === advice.dimensions;
  const offCentre = (each) => Math.abs(Math.log(each.dimensions / advice.dimensions));
  const rows = advice.outcomes
    .toSorted((a, b) => offCentre(a) - offCentre(b))
    .map((each) => [
      h("span.row", h("strong", each.representation), isChosen(each) && chip("recommended", "succeeded")),
      count(each.dimensions),
      ...MEASURES.map(([name]) => h("span.measure", figure(each[name]), bar(each[name] / most[name]))),
    ]);
  return table(["Representation", "Dimensions", ...MEASURES.map(([, heading]) => heading)], rows);
}

export function createAdvisor({ collection, signal }) {
  const { name, length, index, representation, dimensions } = collection;
  if (!length) {
    const advice =
      "Recordings share one index, with nothing to choose. Open a collection whose series have one length, such as heartbeats.";
    return {
      element: h("section.panel.page", emptyState("The advisor is for collections with a length", advice)),
      update() {},
    };
  }
  const sample = numberInput({ min: 2, placeholder: "8,192", value: numberIn("sample") });
  const body = h("div.scroll");

  const advising = onChange(
    signal,
    async ({ run, size }, signal) => {
      if (!run)
        return fill(
          body,
          emptyState(
            "Which representation suits these series?",
            "Each is tried on a sample of this collection. The choice changes how fast a search is, never its answer.",
          ),
        );
      fill(body, loadingState("Trying each representation…"));
      const advice = await post(inCollection(name, "advise"), { sample: size }, signal);
      const summary = figures([
        ["Recommended", `${advice.representation}, ${advice.dimensions} dimensions`],
        ["In use", `${index?.representation ?? representation}, ${dimensions} dimensions`],
        ["Series tried", count(advice.series)],
        ["Queries", count(advice.queries)],
      ]);
      fill(body, summary, h("p.sentence", `${advice.reason}.`), comparison(advice));
    },
    showErrorIn(body),
  );

  const start = () => go({ advice: (numberIn("advice") ?? 0) + 1, sample: sample.value });
  return {
    element: h(
      "section.panel.page",
      form("form.toolbar", start, field("Series to try", sample), h("button.primary", "Compare representations")),
      body,
    ),
    update: () => advising({ run: numberIn("advice"), size: numberIn("sample") }),
  };
}
