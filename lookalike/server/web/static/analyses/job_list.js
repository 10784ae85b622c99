// A collection's jobs.

import { only } from "../address.js";
import { get } from "../api.js";
import { chip, emptyState, fill, h, loadingState, showErrorIn, table, viewLink } from "../dom.js";
import { readable, duration, percent, time } from "../format.js";
import { onChange, pause } from "../tasks.js";
import { cancelButton } from "./jobs.js";

const REFRESH_MS = 1000;
const VIEW_OF_KIND = { profile: "profile", cluster: "clusters" };

function cellsOf({ id, kind, collection, state, progress, options, created, started, finished, error }) {
  const view = VIEW_OF_KIND[kind];
  const asked = Object.entries(options)
    .filter(([, value]) => value)
    .map(([name, value]) => `${name} ${readable(value)}`);
  return [
    view ? viewLink("a", () => only({ collection, view, id: options.id, [kind]: id }), kind) : kind,
    [h("span.muted.long", asked.join(" · ")), error && h("p.warning", error)],
    chip(state === "running" ? `running, ${percent(progress)}` : state, state),
    time(created, 1),
    started && finished ? duration(finished - started) : "",
    !finished && cancelButton(() => id),
  ];
}

export function createJobList({ collection, signal: lifetime }) {
  const body = h("div.scroll", loadingState("Loading…"));
  const watching = onChange(
    lifetime,
    async (_, signal) => {
      let shown;
      for (;;) {
        const { jobs } = await get("jobs", { collection: collection.name }, signal);
        const states = jobs.map(({ id, state }) => id + state).join();
        if (states === shown) {
          // Rebuilding the table for progress alone would take Cancel from under the keyboard.
          body
            .querySelectorAll(".chip")
            .forEach((each, n) => jobs[n].state === "running" && fill(each, `running, ${percent(jobs[n].progress)}`));
        } else if (jobs.length)
          fill(body, table(["Job", "Options", "State", "Submitted (UTC)", "Took", ""], jobs.map(cellsOf)));
        else
          fill(
            body,
            emptyState("No jobs yet", "Profiles and clusterings are listed here, and go on if you close the page."),
          );
        shown = states;
        await pause(REFRESH_MS, signal);
      }
    },
    showErrorIn(body),
  );
  return { element: h("section.panel.page", h("header", h("h2", "Jobs")), body), update: () => watching() };
}
