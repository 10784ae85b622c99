// The page's frame, and which view fills it.

import { address, followAddress, go, only } from "./address.js";
import { createAdvisor } from "./analyses/advisor.js";
import { createClusters } from "./analyses/clusters.js";
import { createJobList } from "./analyses/job_list.js";
import { createProfile } from "./analyses/profile.js";
import { get, storedKey, storeKey } from "./api.js";
import { button, emptyState, errorState, fill, h, loadingState, viewLink } from "./dom.js";
import { createLive } from "./live.js";
import { createSearch, queryChanges } from "./search/search.js";
import { brand, signInPage, themeButton } from "./session.js";
import { createSidebar } from "./sidebar.js";
import { newest } from "./tasks.js";
import { createUpload } from "./upload.js";
import { SeriesPanel } from "./viewer/panel.js";

// `create({collection, panel, signal})` returns `{element, update}`. The signal is aborted when the view closes.
const VIEWS = new Map([
  ["search", { title: "Search", create: createSearch, ofSeries: true }],
  ["profile", { title: "Profile", create: createProfile, ofSeries: true }],
  ["live", { title: "Live", create: createLive, ofSeries: true }],
  ["clusters", { title: "Clusters", create: createClusters }],
  ["advisor", { title: "Advisor", create: createAdvisor }],
  ["jobs", { title: "Jobs", create: createJobList }],
]);

let collections;
// They are listed again whenever another is chosen.
let listedFor = null;
let firstId;
let open;
const [nextLoad, nextView] = [newest(), newest()];

const panel = new SeriesPanel({
  onopen: render,
  onselect: (stretch) =>
    go({ view: address.view === "live" ? "live" : null, ...queryChanges({ id: panel.series.id, ...stretch }) }),
});
const sidebar = createSidebar({
  onlisted: (first) => {
    firstId = first;
    render();
  },
});
const upload = createUpload({
  onstored: (collection, id) => {
    collections = undefined;
    go(only({ collection, id }));
  },
});
const tabs = new Map([...VIEWS].map(([name, { title }]) => [name, viewLink("a", () => ({ view: name }), title)]));
const stage = h("main", { tabindex: -1 });
const signOut = button(
  "Sign out",
  () => {
    storeKey(null);
    location.reload();
  },
  "quiet",
);
const frame = h(
  "div.frame",
  button("Skip to the view", () => stage.focus(), "skip"),
  h(
    "aside",
    brand(),
    sidebar.element,
    button("Add files…", () => upload.choose()),
  ),
  h(
    "header",
    h("nav.tabs", { "aria-label": "Views" }, [...tabs.values()]),
    h("div.row", h("a.quiet", { href: "docs" }, "API"), themeButton(), signOut),
  ),
  stage,
  upload.element,
);

function showAlone(element) {
  nextView();
  open = undefined;
  fill(stage, h("section.panel.page", element));
}

async function loadCollections() {
  const signal = nextLoad();
  [collections, listedFor] = [undefined, address.collection];
  if (!frame.isConnected) fill(document.body, frame);
  showAlone(loadingState("Loading…"));
  try {
    ({ collections } = await get("collections", {}, signal));
  } catch (error) {
    if (!signal.aborted) showAlone(errorState(error, loadCollections));
    return;
  }
  render();
}

function signIn(refused) {
  [nextLoad, nextView].forEach((next) => next());
  // What one key could read must not stay on the page for another.
  fill(document.body, signInPage({ refused, onkey: () => (storedKey() ? location.reload() : signIn(true)) }));
}

function render() {
  if (!storedKey()) return signIn(false);
  if (!collections || listedFor !== address.collection) return loadCollections();
  if (!address.collection && collections.length) {
    const usual = collections.find(({ length, count }) => !length && count) ?? collections[0];
    listedFor = usual.name;
    return go({ collection: usual.name }, { replace: true });
  }
  const collection = collections.find(({ name }) => name === address.collection);
  const name = VIEWS.has(address.view) ? address.view : "search";
  const { title, create, ofSeries } = VIEWS.get(name);
  document.title = [ofSeries ? address.id : title, collection?.name, "Lookalike"].filter(Boolean).join(" · ");
  for (const [own, tab] of tabs) tab.ariaCurrent = own === name ? "page" : null;
  sidebar.update(collections, collection);
  upload.update(collections, collection);

  const addFiles = button("Choose files…", () => upload.choose(), "primary");
  if (address.collection && !collection) {
    return showAlone(
      emptyState(
        `There is no collection “${address.collection}”`,
        "It may have been dropped, or this key may not read it. Choose another on the left.",
      ),
    );
  }
  if (!collection || (ofSeries && !address.id && firstId?.collection === collection.name && !firstId.id)) {
    return showAlone(
      emptyState(
        "Nothing is stored here yet",
        "Drop a recording on this page: CSV, Excel, EDF, WFDB and more. You will see what was understood before it is stored.",
        addFiles,
      ),
    );
  }
  if (ofSeries && !address.id) {
    return firstId?.collection === collection.name
      ? go({ id: firstId.id }, { replace: true })
      : showAlone(loadingState("Loading…"));
  }
  if (open?.name !== name || open.collection !== collection) {
    panel.viewer.setMarks([]);
    panel.viewer.setCurve(null);
    open = { name, collection, ...create({ collection, panel, signal: nextView() }) };
    stage.dataset.view = name;
    // Moving the viewer would take the focus from it.
    for (const child of [...stage.children]) if (!ofSeries || child !== panel.element) child.remove();
    stage.append(...(ofSeries && !panel.element.isConnected ? [panel.element] : []), open.element);
  }
  if (ofSeries) panel.update(collection);
  if (!ofSeries || panel.series) open.update();
}

addEventListener("keyrefused", () => {
  storeKey(null);
  signIn(true);
});
addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll("details.menu[open]"))
    menu.open = menu.contains(target) && !target.closest("button");
});
addEventListener("keydown", ({ key, target }) => {
  const menu = key === "Escape" && target.closest("details.menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
followAddress((key) => {
  const isAnother = key && key !== storedKey();
  if (isAnother) storeKey(key);
  if (isAnother && listedFor !== null) location.reload();
  else render();
});
