// Starting a job, following it and cancelling it.

import { get, inCollection, ofJob, post } from "../api.js";
import { button, errorState, fill, h } from "../dom.js";
import { percent } from "../format.js";
import { pause } from "../tasks.js";

const WAIT_SECONDS = 0.5;
const RETRY_MS = 2000;

export const submit = (collection, kind, fields, signal) => post(inCollection(collection, kind), fields, signal);

/** Call `show(reply)` as the job goes on, through a restart of the server too. Returns the last reply. */
export async function follow(id, fields, signal, show) {
  for (let wait = 0; ; wait = WAIT_SECONDS) {
    let reply;
    try {
      reply = await get(ofJob(id, "result"), { ...fields, wait }, signal);
    } catch (error) {
      if (!wait || !error.mayPass) throw error;
      await pause(RETRY_MS, signal);
      continue;
    }
    show(reply);
    if (reply.job.state === "failed") throw new Error(reply.job.error);
    if (reply.job.finished) return reply;
  }
}

export function cancelButton(id) {
  const element = button("Cancel", async () => {
    element.disabled = true;
    await post(ofJob(id(), "cancel")).catch((error) => element.replaceWith(errorState(error)));
    element.disabled = false;
  });
  return element;
}

/** A line that says how far a job is. Its parts stay in place, so that Cancel keeps the focus. */
export function createProgress() {
  const element = h("div.progress");
  const text = h("span.muted", { role: "status" });
  const meter = h("progress", { "aria-label": "Progress" });
  let shown;
  let cancel;
  return {
    element,
    show(job, words) {
      if (shown?.id !== job.id || !element.firstChild)
        fill(element, text, meter, (cancel = cancelButton(() => job.id)));
      shown = job;
      meter.value = job.progress;
      meter.hidden = cancel.hidden = Boolean(job.finished);
      const stage = {
        queued: "waiting for its turn",
        running: percent(job.progress),
        cancelled: `cancelled at ${percent(job.progress)}`,
      }[job.state];
      fill(text, stage ? `${words}: ${stage}` : words);
    },
    clear: () => fill(element),
  };
}
