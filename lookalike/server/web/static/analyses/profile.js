// The profile view: the curve converges under the series, and then its findings are marked.

import { address, go, numberIn, remember } from "../address.js";
import { unpack } from "../api.js";
import {
  choice,
  emptyState,
  errorState,
  field,
  fill,
  form,
  h,
  numberInput,
  numberOf,
  setOptions,
  showErrorIn,
} from "../dom.js";
import { counted, duration } from "../format.js";
import { extent } from "../shapes.js";
import { onChange } from "../tasks.js";
import { describeFindings } from "./findings.js";
import { createProgress, follow, submit } from "./jobs.js";

const CURVE_POINTS = 40000;
const REGIMES = 3;

function curveOf({ series: [own, other], window, distances, kept }) {
  const values = unpack(distances);
  const offsets = kept ? unpack(kept) : Int32Array.from(values, (_, n) => own.offset + n);
  const name = `Distance to the nearest window${other ? ` of ${other.id}` : ""}`;
  return { id: own.id, name, window, offsets, values, highest: extent([values])[1] };
}

/** The jobs that read their findings off a finished profile. */
function followUps({ series: [own, other], window, normalize }) {
  const shared = { id: own.id, offset: own.offset, length: own.length, channels: own.channels, window, normalize };
  if (other)
    return [
      [
        "compare",
        {
          ...shared,
          other: other.id,
          other_collection: other.collection,
          other_offset: other.offset,
          other_length: other.length,
          other_channels: other.channels,
        },
      ],
    ];
  return [
    ["motifs", shared],
    ["discords", shared],
    ["regimes", { ...shared, k: REGIMES }],
  ];
}

export function createProfile({ collection, panel, signal: lifetime }) {
  const { viewer } = panel;
  const window = numberInput({ min: 3, placeholder: "Choose for me", value: numberIn("length") });
  const channel = choice({}, []);
  const scope = choice({}, [
    ["", "The whole series"],
    ["view", "What is in view"],
  ]);
  const other = h("input", { placeholder: "Another series' id", list: "listed-ids", onfocus: suggest });
  const ids = h("datalist", { id: "listed-ids" });
  const progress = createProgress();
  const body = h("div.scroll");
  let offered;

  function suggest() {
    fill(
      ids,
      [...document.querySelectorAll(".list [data-id]")].map(({ dataset }) => h("option", { value: dataset.id })),
    );
  }

  async function start() {
    const stretch = scope.value ? { offset: Math.round(viewer.from), length: Math.round(viewer.span) } : {};
    const fields = {
      id: panel.series.id,
      ...stretch,
      window: numberOf(window),
      channels: channel.value ? [channel.value] : [],
      other: other.value || undefined,
    };
    try {
      const { id } = await submit(collection.name, "profile", fields, lifetime);
      go({ profile: id, found: null, ...(scope.value ? {} : { from: 0, to: panel.series.length }) });
    } catch (error) {
      showErrorIn(body)(error, start);
    }
  }

  async function watch(id, signal) {
    viewer.setCurve(null);
    viewer.setMarks([]);
    progress.clear();
    if (!id)
      return fill(
        body,
        emptyState(
          "Find what repeats, what is odd, and where things change",
          "A profile gives each window its distance to the nearest other. Choose a window about as long as one event, such as a heartbeat.",
        ),
      );
    fill(
      body,
      emptyState(
        "The curve falls as nearer windows are found",
        "You can pan and zoom meanwhile, or cancel and keep the curve so far.",
      ),
    );
    const { job, profile } = await follow(
      id,
      { partial: true, packed: true, points: CURVE_POINTS },
      signal,
      ({ job, profile }) => {
        const size =
          profile &&
          counted(profile.window, "sample") +
            (profile.series[0].rate ? ` (${duration(profile.window / profile.series[0].rate)})` : "");
        const against = job.options.other ? ` against ${job.options.other}` : "";
        progress.show(job, `Profile of ${job.options.id}${against}${size ? `, in windows of ${size}` : ""}`);
        if (profile) viewer.setCurve(curveOf(profile));
      },
    );
    if (job.state === "cancelled" || profile.partial) {
      return fill(
        body,
        emptyState(
          "The profile was stopped early",
          "Each distance in the curve is real, but a nearer window may exist. Motifs, discords and regimes need a whole profile.",
        ),
      );
    }
    window.value ||= profile.window;
    const asked =
      address.found?.split(".") ??
      (await Promise.all(
        followUps(profile).map(
          async ([kind, fields]) => (await submit(job.collection, kind, fields, signal).catch(refusal(kind))).id,
        ),
      ));
    signal.throwIfAborted();
    remember({ found: asked.filter(Boolean).join(".") });
    await showFindings(asked.filter(Boolean), signal);
  }

  // A series that is too short for regimes still has motifs.
  const refusal = (kind) => (error) => (kind === "regimes" && error.status === 400 ? {} : Promise.reject(error));

  async function showFindings(jobs, signal) {
    const slots = jobs.map(() => h("div.slot", h("span.spinner")));
    const marks = jobs.map(() => []);
    fill(body, h("div.columns", slots));
    await Promise.all(
      jobs.map(async (id, n) => {
        try {
          const reply = await follow(id, { points: 2 }, signal, () => {});
          const result = reply[reply.job.kind];
          const found = result ? describeFindings(reply.job.kind, result, signal) : { sections: [], marks: [] };
          fill(slots[n], found.sections);
          marks[n] = found.marks;
          // Where tags compete for room, a motif's later occurrences give way.
          viewer.setMarks(marks.flat().sort((a, b) => a.minor - b.minor));
        } catch (error) {
          fill(slots[n], errorState(error));
        }
      }),
    );
  }

  const watching = onChange(lifetime, watch, (error, retry) => {
    progress.clear();
    showErrorIn(body)(error, retry);
  });
  return {
    element: h(
      "div.split",
      form(
        "form.panel.controls",
        start,
        h("header", h("h2", "Matrix profile")),
        h("div.fields", field("Window, in samples", window), field("Channel", channel)),
        field("Over", scope),
        field("Join with", other),
        ids,
        h("button.primary", "Start profile"),
      ),
      h("section.panel", { "aria-label": "Findings" }, progress.element, body),
    ),
    update() {
      const { channels } = panel.series;
      if (offered !== channels)
        setOptions(
          channel,
          [...channels.map((name) => [name, name]), ["", "All together"]],
          offered ? channel.value : channels[0],
        );
      offered = channels;
      watching(address.profile);
    },
  };
}
