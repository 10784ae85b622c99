// Choosing a collection, and one of its series.

import { address, go, only } from "./address.js";
import { inCollection, keptLength, post } from "./api.js";
import { button, choice, errorState, field, fill, h, setOptions, showErrorIn, viewLink } from "./dom.js";
import { looksLikeFilter, parseFilter } from "./filters.js";
import { asText, counted, duration, isPlain } from "./format.js";
import { onChange } from "./tasks.js";

const PAGE = 100;
const LAST_CHARACTER = "\u{10FFFF}";

function filterOf(text) {
  const prefix = { $id: { $gte: text, $lte: text + LAST_CHARACTER } };
  if (text.trim().startsWith("{")) return parseFilter(text);
  return looksLikeFilter(text) ? { $or: [prefix, parseFilter(text)] } : text ? prefix : undefined;
}

export function createSidebar({ onlisted }) {
  const picker = choice({ onchange: () => go(only({ collection: picker.value })) }, []);
  const about = h("p.muted");
  const finder = h("input", {
    type: "search",
    placeholder: "Id, or label=V",
    "aria-label": "Find series",
    oninput: () => relist(),
  });
  const list = h("nav.list", { "aria-label": "Series", onkeydown: step });
  let collection;

  function item(series) {
    const label = series.metadata.label;
    const size = series.rate ? duration(keptLength(series) / series.rate) : counted(keptLength(series), "sample");
    const note = collection.length ? (isPlain(label ?? null) ? asText(label) : "") : size;
    // A whole series is its own query, so another series starts afresh.
    const fresh = collection.length ? { query: null, at: null, length: null, drawn: null } : {};
    const view = () => (["profile", "live"].includes(address.view) ? address.view : null);
    const changes = () => ({ ...fresh, id: series.id, view: view(), from: null, to: null, lanes: null, lit: null });
    return viewLink("a", changes, { "data-id": series.id, title: series.id }, h("span", series.id), h("small", note));
  }

  async function addPage(filter, cursor, signal) {
    const page = await post(inCollection(collection.name, "series/list"), { filter, cursor, limit: PAGE }, signal);
    const items = page.series.map(item);
    if (!cursor) fill(list, items.length === 0 && h("p.muted", filter ? "No series fits that." : "No series yet."));
    const next = () => {
      more.remove();
      addPage(filter, page.cursor, signal).then(
        ([first]) => first?.focus(),
        (error) => signal.aborted || list.append(errorState(error)),
      );
    };
    const more = button("Show more", next, "quiet");
    list.append(...items, ...(page.cursor ? [more] : []));
    highlight();
    if (!cursor && !filter) onlisted({ collection: collection.name, id: page.series[0]?.id });
    return items;
  }

  const listing = onChange(
    undefined,
    ({ text }, signal) => addPage(filterOf(text), undefined, signal),
    showErrorIn(list),
  );
  const relist = () =>
    collection && listing({ name: collection.name, version: collection.version, text: finder.value });

  /** The list is one stop for Tab, and arrows move within it. */
  function highlight() {
    const links = [...list.querySelectorAll("a")];
    const current = links.find((link) => link.dataset.id === address.id);
    for (const link of links) {
      link.ariaCurrent = link === current ? "true" : null;
      link.tabIndex = link === (current ?? links[0]) ? 0 : -1;
    }
  }

  function step(event) {
    const next = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling }[
      event.key
    ];
    if (!next) return;
    event.preventDefault();
    next.focus();
  }

  return {
    element: h("div.browser", field("Collection", picker), about, finder, list),
    update(collections, chosen) {
      if (chosen?.name !== collection?.name) {
        finder.value = "";
        fill(list);
      }
      collection = chosen;
      const options = collections.map(({ name }) => [name, name]);
      setOptions(
        picker,
        chosen ? options : [["", options.length ? "Choose…" : "None yet"], ...options],
        chosen?.name ?? "",
      );
      const kind = chosen?.length ? ["series", "series"] : ["recording"];
      fill(
        about,
        chosen && counted(chosen.count, ...kind) + (chosen.length ? ` of ${counted(chosen.length, "sample")}` : ""),
      );
      finder.hidden = !chosen;
      relist();
      highlight();
    },
  };
}
