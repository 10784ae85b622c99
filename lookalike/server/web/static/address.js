// The view, kept in the address's fragment so that it can be shared.

const REMEMBER_MS = 200;
const listeners = [];
let pending;

/** Every field is text, or absent. */
export let address = {};

function read() {
  const { key, ...view } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  address = view;
  if (key !== undefined) history.replaceState(null, "", link({}));
  return key;
}

const changed = (changes) =>
  Object.entries({ ...address, ...changes })
    .filter(([, value]) => value != null && value !== "")
    .map(([name, value]) => [name, String(value)]);

export const link = (changes) => `#${new URLSearchParams(changed(changes))}`;

/** The changes that forget everything but these fields. */
export const only = (fields) => ({
  ...Object.fromEntries(Object.keys(address).map((name) => [name, null])),
  ...fields,
});

function write() {
  clearTimeout(pending);
  history.replaceState(null, "", link({}));
}

/** Show another view. With `replace`, Back passes over the present one. */
export function go(changes, { replace = false } = {}) {
  write();
  history[replace ? "replaceState" : "pushState"](null, "", link(changes));
  read();
  for (const listener of listeners) listener();
}

/** Record what is on the screen already. Browsers limit how often the address may change. */
export function remember(changes) {
  address = Object.fromEntries(changed(changes));
  clearTimeout(pending);
  pending = setTimeout(write, REMEMBER_MS);
}

/** Call the listener now and at each change, with the key if the address brought one. */
export function followAddress(listener) {
  listeners.push(listener);
  addEventListener("popstate", () => {
    clearTimeout(pending);
    listener(read());
  });
  listener(read());
}

export function numberIn(name) {
  const value = Number(address[name]);
  return Number.isFinite(value) ? value : undefined;
}
