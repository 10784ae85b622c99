// The live view: the series as it grows, its monitors, and their events.

import { address, go } from "./address.js";
import { get, getHeader, keptLength, send } from "./api.js";
import { button, emptyState, errorState, fill, h, showErrorIn, table, viewLink } from "./dom.js";
import { counted, figure, place, time } from "./format.js";
import { createMonitorForm } from "./monitor_form.js";
import { onChange, pause } from "./tasks.js";
import { around, hasMoved } from "./viewer/panel.js";

const REFRESH_MS = 300;
const RETRY_MS = 2000;
const WAIT_SECONDS = 25;
const SHOWN_EVENTS = 200;
// A long backlog is passed over, as far as this many of the server's latest events.
const RECENT_EVENTS = 5000;
const KINDS = {
  watch: { name: "Known shape", colour: "accent" },
  profile: { name: "Something new", colour: "bad" },
  sketch: { name: "Channels drift", colour: "curve" },
};

export function createLive({ collection, panel, signal: lifetime }) {
  const { viewer } = panel;
  const status = h("span.muted");
  const monitors = h("ul.monitors", { "aria-label": "Monitors" });
  const feed = h("div.scroll");
  const maker = createMonitorForm(collection, panel, lifetime);
  const toEnd = () => viewer.pan(panel.series.length);
  let events = [];

  /** It goes on through a restart of the server. */
  async function forever(signal, step) {
    for (;;) {
      try {
        await step();
      } catch (error) {
        if (!error.mayPass) throw error;
        fill(status, h("span.warning", "The server is out of reach; trying again"));
        await pause(RETRY_MS, signal);
      }
    }
  }

  function monitorItem({ id, kind, options, error }) {
    const limit = options.max_distance ?? options.threshold;
    const stop = h("button.quiet", { type: "button", "aria-label": `Stop ${KINDS[kind].name}` }, "Stop");
    stop.onclick = () => send("DELETE", `monitors/${id}`).catch((failure) => item.append(errorState(failure)));
    const item = h(
      "li",
      h("strong", KINDS[kind].name),
      h("span.muted", error ?? (limit == null ? "" : `${kind === "watch" ? "within" : "beyond"} ${figure(limit)}`)),
      stop,
    );
    return item;
  }

  const growing = onChange(
    lifetime,
    (id, signal) => {
      let listed;
      return forever(signal, async () => {
        const [series, all] = await Promise.all([
          getHeader(collection.name, id, signal),
          get("monitors", { collection: collection.name }, signal),
        ]);
        if (panel.series?.id === id && hasMoved(panel.series, series)) panel.grow(series);
        fill(status, h("span.pulse"), `Following ${counted(keptLength(series), "sample")}`);
        const own = all.monitors.filter((monitor) => monitor.series === id);
        const now = own.map((monitor) => monitor.id + monitor.error).join();
        if (now !== listed) fill(monitors, own.map(monitorItem));
        listed = now;
        await pause(REFRESH_MS, signal);
      });
    },
    showErrorIn(monitors),
  );

  function showEvents() {
    const windowOf = (event) => ({ ...event, id: event.series });
    const marks = events.map((event) => ({
      ...windowOf(event),
      colour: KINDS[event.kind].colour,
      tag: figure(event.score),
      open: () => go(around(windowOf(event))),
    }));
    viewer.setMarks([...maker.marks(), ...marks]);
    return events.map((event) => [
      viewLink("a.long", () => around(windowOf(event)), `${event.series} at ${place(event)}`),
      h(
        "span",
        { style: { color: `var(--${KINDS[event.kind].colour})` } },
        [KINDS[event.kind].name, ...event.channels].join(" · "),
      ),
      figure(event.score),
      h("span.muted", time(event.raised, 1)),
    ]);
  }

  const listening = onChange(
    lifetime,
    async (_, signal) => {
      const { cursor: latest } = await get("events", { only_new: true }, signal);
      const list = table(["Where", "Event", "Score", "Raised (UTC)"], []);
      let cursor;
      events = [];
      fill(
        feed,
        emptyState(
          "No events yet",
          "Start a monitor on the left. Samples that are appended to this series appear above as they come, and events here.",
        ),
      );
      await forever(signal, async () => {
        const page = await get("events", { collection: collection.name, cursor, wait: WAIT_SECONDS }, signal);
        cursor = page.more ? Math.max(page.cursor, latest - RECENT_EVENTS) : page.cursor;
        if (!page.events.length) return;
        events = [...page.events.reverse(), ...events].slice(0, SHOWN_EVENTS);
        // Only new rows are added, so that the focus stays on an old one.
        const rows = list.tBodies[0];
        rows.prepend(...table([], showEvents().slice(0, page.events.length)).tBodies[0].rows);
        while (rows.children.length > SHOWN_EVENTS) rows.lastChild.remove();
        if (!list.isConnected) fill(feed, list);
      });
    },
    showErrorIn(feed),
  );

  let followed;
  return {
    element: h(
      "div.split",
      h(
        "section.panel.controls",
        { "aria-label": "Monitors" },
        h("header", h("h2", "Monitors")),
        monitors,
        maker.element,
      ),
      h(
        "section.panel",
        { "aria-label": "Events" },
        h("header", h("h2", "Events"), status, button("Go to the latest", toEnd)),
        feed,
      ),
    ),
    update() {
      if (!followed && !address.to) toEnd();
      followed = true;
      maker.update();
      showEvents();
      growing(panel.series.id);
      listening();
    },
  };
}
