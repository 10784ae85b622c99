// Building the page. Text only ever becomes text nodes and attribute values.

import { go, link } from "./address.js";

function build(element, classes, attributes, children) {
  if (classes.length) element.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

const maker =
  (create) =>
  (selector, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const attributes = children[0]?.constructor === Object ? children.shift() : {};
    return build(create(tag), classes, attributes, children);
  };

/** `h("p.note", {title: "…"}, "text", child)`. The attributes may be left out. */
export const h = maker((tag) => document.createElement(tag));
export const svg = maker((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

/** Children that are null, undefined or false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const button = (label, onclick, kind = "") =>
  h(`button${kind && `.${kind}`}`, { type: "button", onclick }, label);

export const field = (label, control) => h("label.field", h("span", label), control);

/** `options` are pairs of a value and a label. */
export function setOptions(select, options, value = select.value) {
  fill(
    select,
    options.map(([own, label]) => h("option", { value: own, selected: own === value }, label)),
  );
  return select;
}

export const choice = (attributes, options, value) => setOptions(h("select", attributes), options, value);

export const numberInput = (attributes) => h("input", { type: "number", min: 0, step: 1, ...attributes });

export const numberOf = (input) => (input.value === "" ? undefined : Number(input.value));

/** A link to another view. `changes` is called when it is followed, so that it builds on the view of that moment. */
export function viewLink(selector, changes, ...children) {
  const element = h(selector, ...children);
  const refresh = () => element.setAttribute("href", link(changes()));
  refresh();
  element.addEventListener("pointerdown", refresh);
  element.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes());
  });
  return element;
}

export const form = (selector, submit, ...children) =>
  h(
    selector,
    {
      onsubmit: (event) => {
        event.preventDefault();
        submit();
      },
    },
    children,
  );

export const emptyState = (title, advice, ...actions) =>
  h("div.state", h("h3", title), h("p", advice), actions.length > 0 && h("div.row", actions));

export const loadingState = (text) => h("div.state", { role: "status" }, h("span.spinner"), h("p", text));

const FAILURES = {
  0: ["The server cannot be reached"],
  403: ["This key is not allowed to do that", "Ask for a key with wider access, and sign in with it."],
  404: ["That is not here", "It may have been deleted. Choose another from the list."],
  413: ["That is past a limit"],
  429: ["The server is busy"],
  503: ["The server is not ready"],
};

export function errorState(error, retry) {
  if (error instanceof TypeError) reportError(error);
  const [title, advice] = FAILURES[error.status] ?? ["That did not work"];
  const mayPass = retry && (error.mayPass || error.status >= 500);
  return h(
    "div.state.failure",
    { role: "alert" },
    h("h3", title),
    h("p.sentence", error.message),
    advice && h("p", advice),
    mayPass && button("Try again", retry),
  );
}

export const showErrorIn = (element) => (error, retry) => {
  element.removeAttribute("aria-busy");
  fill(element, errorState(error, retry));
};

export const chip = (text, kind = "") => h(`span.chip${kind && `.${kind}`}`, { title: text }, text);

export const table = (headings, rows) =>
  h(
    "table",
    h(
      "thead",
      h(
        "tr",
        headings.map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h(
      "tbody",
      rows.map((cells) =>
        h(
          "tr",
          cells.map((cell) => h("td", cell)),
        ),
      ),
    ),
  );

/** Pairs of a name and a value. Those with no value are left out. */
export const figures = (pairs) =>
  h(
    "dl.figures",
    pairs.filter(([, value]) => value != null).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );

export const bar = (share) => h("span.bar", h("span", { style: { width: `${Math.max(1, 100 * share)}%` } }));

export function toast(text, parent) {
  const element = h("div.toast", { role: "status", onanimationend: () => element.remove() }, text);
  parent.append(element);
}
