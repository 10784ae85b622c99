// Taking a search elsewhere: its results as a file, or its request as code. None of them holds the key.

import { inCollection, urlOf } from "../api.js";
import { button, h, toast } from "../dom.js";
import { asText, isDate, time } from "../format.js";

const COLUMNS = ["id", "distance", "channel", "offset", "length", "time", "date_utc"];

const shellQuoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function curlOf(collection, { route, body }) {
  return [
    `curl ${shellQuoted(urlOf(inCollection(collection, route)))}`,
    '-H "Authorization: Bearer $LOOKALIKE_API_KEY"',
    `-d ${shellQuoted(JSON.stringify(body))}`,
  ].join(" \\\n  ");
}

function pythonLiteral(value) {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value)) return `[${value.map(pythonLiteral).join(", ")}]`;
  if (typeof value !== "object" || JSON.isRawJSON?.(value)) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map((pair) => pair.map(pythonLiteral).join(": "))
    .join(", ")}}`;
}

function pythonOf(collection, { route, body }) {
  return [
    "import lookalike",
    "",
    `db = lookalike.connect(${pythonLiteral(urlOf("..").replace(/\/$/, ""))})  # reads LOOKALIKE_API_KEY`,
    `found = db.collection(${pythonLiteral(collection)}).${route}(`,
    ...Object.entries(body).map(([name, value]) => `    ${name}=${pythonLiteral(value)},`),
    ")",
    "print(found.to_pandas())",
  ].join("\n");
}

/** A spreadsheet runs text that starts like a formula, unless an apostrophe comes first. */
function csvCell(value) {
  if (value == null) return "";
  if (typeof value === "number") return String(value);
  return `"${asText(value)
    .replace(/^(?=\s*[=+\-@]|[\t\r])/, "'")
    .replaceAll('"', '""')}"`;
}

/** A spreadsheet reads this as a date, which it does not do with seconds. */
const dateOf = (seconds) => time(seconds, Number.isInteger(seconds) ? 1 : 0.001);

function csvOf(found) {
  const matches = found.map((match) => ({ ...match, date_utc: isDate(match.time) ? dateOf(match.time) : null }));
  const columns = COLUMNS.filter((name) => matches.some((match) => match[name] != null));
  const fields = [...new Set(matches.flatMap(({ metadata }) => Object.keys(metadata)))];
  const rows = matches.map((match, n) => [
    n + 1,
    ...columns.map((name) => match[name]),
    match.annotations?.map(({ label }) => label).join(" "),
    ...fields.map((name) => (Object.hasOwn(match.metadata, name) ? match.metadata[name] : null)),
  ]);
  const headings = ["rank", ...columns, "annotations", ...fields.map((name) => `metadata.${name}`)];
  // The byte-order mark tells Excel that it is UTF-8.
  return `\ufeff${[headings, ...rows].map((row) => `${row.map(csvCell).join(",")}\r\n`).join("")}`;
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** The text is shown too, since a page that is not on loopback or HTTPS has no clipboard. */
function showCode(title, text) {
  const code = h("textarea", { readonly: true, rows: 12, "aria-label": title, spellcheck: "false" }, text);
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("h2", title),
    code,
    h(
      "div.row.end",
      button("Close", () => dialog.close()),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  code.select();
  navigator.clipboard?.writeText(text).then(
    () => toast("Copied", dialog),
    () => {},
  );
}

export function exportMenu(collection, request, matches) {
  const plain = matches.map(({ values, path, shape, ...match }) => match);
  return h(
    "details.menu",
    h("summary", "Export"),
    h(
      "div",
      button("Download CSV", () => download("matches.csv", csvOf(plain))),
      button("Download JSON", () =>
        download("matches.json", JSON.stringify({ request: request.body, matches: plain }, null, 2)),
      ),
      button("Copy as curl", () => showCode("The request, for curl", curlOf(collection, request))),
      button("Copy as Python", () => showCode("The request, in Python", pythonOf(collection, request))),
    ),
  );
}
