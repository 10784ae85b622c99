// Clusters as small multiples.

import { address, go, only } from "../address.js";
import { inCollection, post, unpackChannels } from "../api.js";
import {
  bar,
  choice,
  emptyState,
  errorState,
  field,
  figures,
  fill,
  form,
  h,
  loadingState,
  numberInput,
  numberOf,
  showErrorIn,
  viewLink,
} from "../dom.js";
import { parseFilter } from "../filters.js";
import { count, counted, figure } from "../format.js";
import { plotShapes } from "../shapes.js";
import { onChange } from "../tasks.js";
import { createProgress, follow, submit } from "./jobs.js";

const METHODS = [
  ["graph", "Neighbour graph"],
  ["spiral", "SPIRAL"],
  ["kmeans", "k-means"],
  ["kmedoids", "k-medoids"],
  ["kshape", "k-Shape"],
  ["features", "Features"],
];
const LINKED_MEMBERS = 4;

function clusterCard(found, cluster, signal) {
  const ids = [cluster.representative, ...cluster.typical];
  const share = cluster.size / found.sizes.reduce((sum, size) => sum + size);
  const plot = h("div", h("div.shapes"));

  async function draw() {
    const fields = { filter: { $id: { $in: ids } }, with_values: true, packed: true };
    const { series } = await post(inCollection(found.collection, "series/list"), fields, signal);
    const traces = series.map(({ id, values }) => ({
      shape: unpackChannels(values),
      kind: id === ids[0] ? "leader" : "member",
    }));
    traces.sort((a, b) => (a.kind === "leader") - (b.kind === "leader"));
    const label = `The most central series of cluster ${cluster.number}, over ${traces.length - 1} others`;
    if (traces.length)
      fill(plot, plotShapes(traces, { label, prepare: found.normalize ? undefined : (values) => values }));
  }
  // There may be a thousand clusters, so each is read when it comes into view.
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    draw().catch((error) => signal.aborted || fill(plot, errorState(error)));
  });
  watcher.observe(plot);

  return h(
    "li.card",
    h(
      "div.title",
      h("strong", `Cluster ${cluster.number}`),
      h("span.muted", counted(cluster.size, "series", "series")),
      h("span.distance", share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`),
    ),
    bar(share),
    plot,
    h(
      "div.places",
      ids.slice(0, LINKED_MEMBERS).map((id) => viewLink("a", () => only({ collection: found.collection, id }), id)),
    ),
  );
}

function describeClusters(found, signal) {
  const optional = (value) => (value == null ? null : figure(value, 2));
  return [
    figures([
      ["Clusters", count(found.k)],
      ["Series", count(found.sizes.reduce((sum, size) => sum + size, 0))],
      ["Method", new Map(METHODS).get(found.method) ?? found.method],
      ["Silhouette", optional(found.silhouette)],
      ["Agreement with labels (NMI)", optional(found.nmi)],
      ["Adjusted Rand index", optional(found.adjusted_rand)],
      ["Left out for gaps", found.left_out.length ? count(found.left_out.length) : null],
    ]),
    h(
      "ol.cards.clusters",
      found.clusters.map((cluster) => clusterCard(found, cluster, signal)),
    ),
  ];
}

export function createClusters({ collection, signal: lifetime }) {
  const k = numberInput({ min: 1, placeholder: "Choose for me" });
  const method = choice({}, METHODS);
  const filter = h("input", { placeholder: "Every series", spellcheck: "false" });
  const against = h("input", { placeholder: "A metadata field" });
  const body = h("div.scroll");
  const progress = createProgress();
  const fail = (error, retry) => {
    progress.clear();
    showErrorIn(body)(error, retry);
  };

  async function start() {
    try {
      const fields = {
        k: numberOf(k),
        method: method.value,
        filter: parseFilter(filter.value),
        against: against.value || undefined,
      };
      go({ cluster: (await submit(collection.name, "cluster", fields, lifetime)).id });
    } catch (error) {
      fail(error, start);
    }
  }

  const following = onChange(
    lifetime,
    async (id, signal) => {
      progress.clear();
      const caveat = collection.length
        ? ""
        : " This suits many short series, such as heartbeats, more than long recordings.";
      if (!id)
        return fill(
          body,
          emptyState(
            "Group whole series by shape",
            `Each cluster is drawn as its most central series, over some of the others.${caveat}`,
          ),
        );
      fill(body, loadingState("It goes on if you leave this page."));
      const { cluster } = await follow(id, {}, signal, ({ job }) => progress.show(job, "Clustering"));
      progress.clear();
      fill(
        body,
        cluster
          ? describeClusters(cluster, signal)
          : emptyState("It was cancelled", "Choose “Find clusters” to start again."),
      );
    },
    fail,
  );

  const fields = [
    field("Clusters", k),
    field("Method", method),
    field("Filter", filter),
    field("Score against", against),
  ];
  return {
    element: h(
      "section.panel.page",
      form("form.toolbar", start, fields, h("button.primary", "Find clusters")),
      progress.element,
      body,
    ),
    update: () => following(address.cluster),
  };
}
