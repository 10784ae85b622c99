// Dropping files on the page: they are read first with nothing stored, and stored when the summary looks right.

import { inCollection, send, withQuery } from "./api.js";
import { button, choice, errorState, field, fill, form, h, loadingState, numberInput } from "./dom.js";
import { counted } from "./format.js";
import { newest } from "./tasks.js";
import { describeSummary } from "./upload_summary.js";
import { zipOf } from "./zip.js";

const LONGEST_NAME = 100;

const guessed = (name, options) => choice({ name }, [["", "Work it out"], ...options]);
const typed = (name, placeholder) => h("input", { name, placeholder });

const readingOptions = () => [
  field(
    "Layout",
    guessed("layout", [
      ["columns", "A channel a column"],
      ["rows", "A series a row"],
      ["long", "Rows of id, time, value"],
    ]),
  ),
  field(
    "Header row",
    guessed("header", [
      ["true", "Yes"],
      ["false", "No"],
    ]),
  ),
  field("Time column", typed("time_column", "A name, or none")),
  field("Id column", typed("id_column", "A name, or none")),
  field(
    "Date order",
    guessed("date_order", [
      ["dmy", "Day first"],
      ["mdy", "Month first"],
      ["ymd", "Year first"],
    ]),
  ),
  field(
    "Time unit",
    guessed(
      "time_unit",
      ["ns", "us", "ms", "s", "min", "h", "d", "excel"].map((unit) => [unit, unit]),
    ),
  ),
  field("Time zone", typed("timezone", "UTC")),
  field("Rate, if it has no times", typed("rate", "250, or 5min")),
  field(
    "Decimal mark",
    guessed("decimal", [
      ["point", "Point"],
      ["comma", "Comma"],
    ]),
  ),
  field("Delimiter", typed("delimiter", "; or tab")),
  field("Code for missing", typed("missing", "-200")),
  field(
    "Fill gaps",
    choice({ name: "fill" }, [
      ["", "Leave them"],
      ["linear", "Linearly"],
      ["previous", "With the last value"],
    ]),
  ),
  field("Skip lines", numberInput({ name: "skip_lines", placeholder: 0 })),
  field("Encoding", typed("encoding", "Work it out")),
  field("Only this sheet", typed("sheet", "All")),
  field("Labels column", typed("labels", "A name, or none")),
  field("Only this channel", typed("channel", "All")),
  field("Cut into windows of", numberInput({ name: "window", min: 2, placeholder: "Samples" })),
  field("Cut into beats of", numberInput({ name: "beats", min: 2, placeholder: "Samples" })),
  field(
    "If the id is stored",
    choice({ name: "stored" }, [
      ["", "Replace if no date is lost"],
      ["append", "Append to it"],
      ["replace", "Always replace"],
    ]),
  ),
];

/** Pairs of a path and a file, from what was dropped. Folders are read to the bottom. */
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...done) => entry.file(...done))]];
  const [reader, found] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((...done) => reader.readEntries(...done))).length;) {
    found.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
  return found;
}

function freeName(path, taken) {
  const stem =
    path
      .split(/[./]/)[0]
      .replace(/[^\p{L}\p{N}_-]+/gu, "-")
      .replace(/^-+|-+$/g, "")
      .slice(0, LONGEST_NAME) || "series";
  for (let n = 1; ; n++) if (!taken.includes(n > 1 ? `${stem}-${n}` : stem)) return n > 1 ? `${stem}-${n}` : stem;
}

export function createUpload({ onstored }) {
  const named = (files) => [...files].map((file) => [file.name, file]);
  const picker = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => {
      open(named(picker.files));
      picker.value = "";
    },
  });
  let names = [];
  let empty;

  function open(entries) {
    if (!entries.length || document.querySelector("dialog[open]")) return;
    const [[path, file]] = entries;
    const content = entries.length > 1 ? zipOf(entries) : Promise.resolve(file);
    const nextSignal = newest();
    const target = h("input", { value: empty ?? freeName(path, names), required: true, list: "collection-names" });
    const options = h("div.fields.quarters", readingOptions());
    const report = h("div.scroll");
    const store = h("button.primary", { type: "button", onclick: () => read(false) }, "Store");
    const cancel = button("Cancel", () => dialog.close());
    const settings = form(
      "form.stack",
      () => {},
      field("Into the collection, new or existing", target),
      h(
        "datalist",
        { id: "collection-names" },
        names.map((value) => h("option", { value })),
      ),
      h("details.more", h("summary", "How to read it"), options),
    );
    const title = `Add ${entries.length > 1 ? counted(entries.length, "file") : file.name}`;
    const dialog = h(
      "dialog.upload",
      {
        "aria-label": title,
        onclose: () => {
          nextSignal();
          dialog.remove();
        },
      },
      h("h2", title),
      settings,
      report,
      h("div.row.end", cancel, store),
    );

    async function read(isDryRun) {
      const signal = nextSignal();
      const collection = target.value.trim();
      const { stored, ...given } = Object.fromEntries([...new FormData(settings)].filter(([, value]) => value !== ""));
      const fields = {
        ...given,
        ...(stored && { [stored]: true }),
        name: entries.length > 1 ? "files.zip" : file.name,
        dry_run: isDryRun,
      };
      store.disabled = true;
      // Storing goes on in the server whatever happens here, so nothing offers to stop it.
      settings.inert = cancel.disabled = !isDryRun;
      fill(report, loadingState(isDryRun ? "Reading. Nothing is stored yet…" : "Storing…"));
      try {
        if (!collection) throw new Error("Name a collection to store it in.");
        const summary = await send(
          "POST",
          withQuery(inCollection(collection, "files"), fields),
          await content,
          isDryRun ? signal : undefined,
        );
        if (isDryRun) {
          fill(report, describeSummary(summary));
          fill(store, `Store ${counted(summary.stored, "series", "series")}`).disabled = !summary.stored;
          return;
        }
        const failures = Object.values(summary.failed);
        if (failures.length)
          fill(report, errorState(new Error(`The rest was stored, but not this: ${failures.join(" ")}`)));
        else dialog.close();
        onstored(collection, summary.files.flatMap((each) => each.first_series)[0]?.id);
      } catch (error) {
        if (signal.aborted) return;
        fill(
          report,
          errorState(error, () => read(true)),
        );
        // The message names an option that would settle it.
        options.parentElement.open ||= error.message.includes(" --");
      }
      settings.inert = cancel.disabled = false;
    }

    settings.addEventListener("change", () => read(true));
    // A name that is half typed has not been tried.
    settings.addEventListener("input", () => (store.disabled = true));
    document.body.append(dialog);
    dialog.showModal();
    read(true);
  }

  const isWelcome = ({ dataTransfer }) => dataTransfer.types.includes("Files") && picker.isConnected;
  addEventListener("dragover", (event) => {
    if (!isWelcome(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", async (event) => {
    if (!isWelcome(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
    open(
      entries.some((entry) => entry?.isDirectory)
        ? (await Promise.all(entries.filter(Boolean).map(filesIn))).flat()
        : named(event.dataTransfer.files),
    );
  });

  return {
    element: picker,
    choose: () => picker.click(),
    /** Files go into a collection of their own unless the open one is empty, so that nothing is replaced by accident. */
    update(collections, chosen) {
      names = collections.map(({ name }) => name);
      empty = chosen && !chosen.count ? chosen.name : undefined;
    },
  };
}
