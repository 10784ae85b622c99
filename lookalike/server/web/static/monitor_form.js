// Starting a monitor: for the marked shape, or for anything new.

import { address } from "./address.js";
import { follow, submit } from "./analyses/jobs.js";
import { getStretch, inCollection, post } from "./api.js";
import { choice, errorState, field, fill, form, h, numberInput, numberOf } from "./dom.js";
import { counted, figure } from "./format.js";
import { queryOf, requestOf } from "./search/request.js";

// By default a watch wants a correlation of this much.
const LIKENESS = 0.95;
const HISTORY_WINDOWS = 200;

export function createMonitorForm(collection, panel, signal) {
  const kind = choice({ onchange: update }, [
    ["watch", "The marked shape recurs"],
    ["profile", "Something new happens"],
  ]);
  const distance = numberInput({ step: "any" });
  const past = h("input", { type: "checkbox" });
  const window = numberInput({ min: 3, required: true, value: address.length });
  const threshold = numberInput({ step: "any", placeholder: "From history" });
  const forWatch = h("div.fields", field("Within distance", distance), h("label.check.low", past, "In the past too"));
  const forProfile = h("div.fields", field("Window, in samples", window), field("Beyond distance", threshold));
  const note = h("div.muted");
  const begin = h("button.primary", "Start monitor");

  const marked = () => (address.length || address.drawn ? queryOf(collection, panel.series) : undefined);
  const usualDistance = () => Number(Math.sqrt(2 * marked().length * (1 - LIKENESS)).toPrecision(3));

  async function startWatch(id) {
    const query = marked();
    const stretch = { id: query.id, offset: query.offset, length: query.length, channels: query.channel };
    const stored = query.id && (await getStretch(collection.name, stretch, signal));
    const fields = {
      id,
      query: stored ? stored.values : requestOf(collection, query, {}).body.query,
      channels: stored ? stored.channels : [query.channel ?? panel.viewer.channels[0]],
      max_distance: numberOf(distance) ?? usualDistance(),
      normalize: query.drawn || distance.value === "" ? true : undefined,
      events_from: past.checked ? 0 : undefined,
    };
    await post(inCollection(collection.name, "watches"), fields, signal);
  }

  async function startProfile(id) {
    const history = HISTORY_WINDOWS * numberOf(window);
    const options = { window: numberOf(window), history, threshold: numberOf(threshold) };
    const channels = panel.viewer.channels.slice(0, 1);
    if (!options.threshold) {
      fill(note, "Finding a distance at which the recent past would have been quiet…");
      const trial = { id, channels, offset: Math.max(0, panel.series.length - history), profile: options };
      const job = await submit(collection.name, "backtest", trial, signal);
      const { backtest } = await follow(job.id, { packed: true }, signal, () => {});
      if (!backtest) throw new Error("The trial on the past was cancelled.");
      options.threshold = backtest.threshold;
    }
    await post(inCollection(collection.name, "live-profiles"), { id, channels, ...options }, signal);
  }

  async function start() {
    try {
      begin.disabled = true;
      await (kind.value === "watch" ? startWatch : startProfile)(panel.series.id);
      update();
    } catch (error) {
      begin.disabled = false;
      fill(note, errorState(error));
    }
  }

  function update() {
    const [isWatch, query] = [kind.value === "watch", marked()];
    forWatch.hidden = !isWatch;
    forProfile.hidden = window.disabled = isWatch;
    distance.placeholder = query ? figure(usualDistance()) : "";
    begin.disabled = isWatch && !query;
    const shape = query
      ? `The shape has ${counted(query.length, "sample")}.`
      : "Drag across the series to mark the shape.";
    fill(note, isWatch ? shape : `It follows ${panel.viewer.channels[0]}.`);
  }

  return {
    element: form("form.stack", start, field("Tell me when", kind), forWatch, forProfile, begin, note),
    update,
    marks: () => (marked()?.id ? [{ ...marked(), colour: "query", tag: "Shape" }] : []),
  };
}
