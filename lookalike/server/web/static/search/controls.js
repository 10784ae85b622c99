// The query, and how it is compared. Each control shows and changes a field of the address.

import { address, go } from "../address.js";
import { unpack } from "../api.js";
import { button, choice, field, h, numberInput, setOptions } from "../dom.js";
import { duration, isPlain, place } from "../format.js";
import { USUAL_K } from "./request.js";
import { createSketch } from "./sketch.js";

const MOST_MATCHES = 500;

export function createControls(collection, panel) {
  const bound = (name) => ({
    name,
    onchange: ({ target }) => target.reportValidity() && go({ [name]: target.value }, { replace: true }),
  });
  const sketch = createSketch((drawn) => {
    const channel = address.channel ?? (panel.series.channels.length > 1 ? panel.viewer.channels[0] : null);
    go({ drawn, query: null, at: null, ...(address.drawn ? {} : { channel, rate: panel.series.rate }) });
  });
  const about = h("span.muted");
  const clear = button(
    "Clear",
    () => go({ query: null, at: null, length: null, drawn: null, channel: null, rate: null }),
    "quiet",
  );
  const metric = (value, label) => h("label", h("input", { type: "radio", value, ...bound("metric") }), label);
  const inputs = {
    at: numberInput(bound("at")),
    length: numberInput({ ...bound("length"), min: 3 }),
    channel: choice(bound("channel"), []),
    band: numberInput({ ...bound("band"), placeholder: "10%", title: "In samples. By default, a tenth of the query" }),
    k: numberInput({ ...bound("k"), min: 1, max: MOST_MATCHES, placeholder: USUAL_K }),
    others: choice(bound("others"), []),
    annotation: h("input", { ...bound("annotation"), placeholder: "Any" }),
    filter: h("input", { ...bound("filter"), placeholder: "label=V, age>=60", spellcheck: "false" }),
  };
  const element = h(
    "section.panel.controls",
    { "aria-label": "Query" },
    h("header", h("h2", "Query"), about, clear),
    sketch.element,
    h(
      "div.fields.thirds",
      field("Start", inputs.at),
      field("Samples", inputs.length),
      field("Channel", inputs.channel),
    ),
    h(
      "div.fields.wide-first",
      h(
        "div.field",
        h("span", "Distance"),
        h(
          "div.segments",
          { role: "radiogroup", "aria-label": "Distance" },
          metric("", "Euclidean"),
          metric("dtw", "DTW"),
        ),
      ),
      field("Band", inputs.band),
      field("Matches", inputs.k),
    ),
    h("div.fields.two-to-one", field("Look in", inputs.others), field("Annotated", inputs.annotation)),
    field("Filter on metadata", inputs.filter),
  );

  return {
    element,
    /** `source` is the stored stretch, once it has been read. */
    update(query, source) {
      const { channels, metadata } = source ?? panel.series;
      const names = new Set(
        [
          ...(query?.id === panel.series.id || !source ? panel.series.channels : channels),
          address.channel ?? [],
        ].flat(),
      );
      const fields = new Set(
        [...Object.keys(metadata).filter((name) => isPlain(metadata[name])), address.others ?? []].flat(),
      );
      setOptions(inputs.channel, [["", query?.drawn ? "Any" : "All"], ...[...names].map((name) => [name, name])]);
      setOptions(inputs.others, [["", "Everything"], ...[...fields].map((name) => [name, `Another ${name} only`])]);
      for (const [name, input] of Object.entries(inputs)) {
        // What is being typed is not overwritten.
        if (input !== document.activeElement || input.type === "select-one") input.value = address[name] ?? "";
      }
      if (query?.drawn) {
        inputs.length.value = query.length;
        inputs.others.value = "";
      }
      for (const radio of element.querySelectorAll("[name=metric]"))
        radio.checked = radio.value === (address.metric ?? "");
      inputs.at.disabled = query?.offset === undefined;
      inputs.length.disabled = inputs.channel.disabled = !query?.length;
      inputs.annotation.disabled = Boolean(collection.length) && query?.offset === undefined;
      inputs.band.disabled = address.metric !== "dtw";
      inputs.others.disabled = Boolean(query?.drawn);
      clear.hidden = !address.query && !address.drawn;
    },
    showQuery(query, source) {
      if (query?.drawn) sketch.showDrawing(query.drawn);
      else sketch.showShape(source?.shape);
      const rate = query?.rate ?? source?.rate;
      const time = source?.rate
        ? (source.start ?? 0) + source.offset / source.rate
        : source?.timestamps && unpack(source.timestamps)[0];
      const where = query?.drawn
        ? "drawn"
        : source && (query.length ? `${place({ time, offset: source.offset })} in ${source.id}` : source.id);
      about.title = about.textContent = [where, rate && query.length && duration(query.length / rate)]
        .filter(Boolean)
        .join(" · ");
    },
  };
}
