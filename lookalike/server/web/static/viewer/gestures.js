// What the mouse, a finger and the keyboard do in the viewer.

import { keptLength } from "../api.js";
import { clamp } from "../format.js";

const SHORTEST_STRETCH = 3;
const LEAST_DRAG_PIXELS = 4;
const WHEEL_PIXELS_TO_DOUBLE = 250;
const LINE_PIXELS = 30;

export const KEYS_HELP = "Arrows pan, + and − zoom, 0 shows everything. Enter starts a selection.";
const SELECTING_HELP = "← → move, Shift ← → resize, ↑ ↓ change channel, Enter accepts, Esc cancels.";

/** `begin(event)` returns `{move, end}`, which get the later events of that drag. */
export function onDrag(element, begin) {
  element.addEventListener("pointerdown", (down) => {
    if (down.button > 1) return;
    const { move, end } = begin(down);
    const drag = new AbortController();
    element.setPointerCapture(down.pointerId);
    element.addEventListener("pointermove", move, { signal: drag.signal });
    for (const type of ["pointerup", "pointercancel"]) {
      element.addEventListener(
        type,
        (event) => {
          drag.abort();
          end?.(event);
        },
        { signal: drag.signal },
      );
    }
  });
}

export function listenToPointer(viewer, canvas, map) {
  onDrag(canvas, (down) => {
    const anchor = viewer.offsetAt(down.offsetX);
    const channel = viewer.channelAt(down.offsetY);
    if (down.shiftKey || down.button === 1 || channel === undefined || viewer.tool === "pan") {
      const end = (up) => Math.abs(up.offsetX - down.offsetX) < LEAST_DRAG_PIXELS && viewer.markAt(up)?.open?.();
      return { move: (event) => viewer.pan(anchor - viewer.offsetAt(event.offsetX)), end };
    }
    const stretchTo = (event) => {
      const { kept_from: first, length: stop } = viewer.series;
      const ends = [anchor, viewer.offsetAt(event.offsetX)].map((at) => clamp(Math.round(at), first, stop));
      const length = Math.abs(ends[1] - ends[0]);
      const isDrag = Math.abs(event.offsetX - down.offsetX) >= LEAST_DRAG_PIXELS && length >= SHORTEST_STRETCH;
      return isDrag ? { offset: Math.min(...ends), length, channel } : null;
    };
    return {
      move: (event) => viewer.setDraft(stretchTo(event)),
      end(event) {
        viewer.setDraft(null);
        if (event.type === "pointercancel") return;
        if (stretchTo(event)) viewer.onselect(stretchTo(event));
        else viewer.markAt(event)?.open?.();
      },
    };
  });
  canvas.addEventListener("pointermove", (event) => viewer.point(event));
  canvas.addEventListener("pointerleave", () => viewer.point(null));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const unit = event.deltaMode ? LINE_PIXELS : 1;
      const sideways = event.shiftKey
        ? event.deltaX || event.deltaY
        : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
      if (sideways) viewer.pan(viewer.offsetAt(sideways * unit) - viewer.offsetAt(0));
      else viewer.zoom(2 ** ((event.deltaY * unit) / WHEEL_PIXELS_TO_DOUBLE), viewer.offsetAt(event.offsetX));
    },
    { passive: false },
  );

  onDrag(map, (down) => {
    const at = (event) => viewer.series.kept_from + (event.offsetX / map.clientWidth) * keptLength(viewer.series);
    const grip = at(down) > viewer.from && at(down) < viewer.to ? at(down) - viewer.from : viewer.span / 2;
    const move = (event) => viewer.pan(at(event) - grip - viewer.from);
    move(down);
    return { move };
  });
}

export function listenToKeys(viewer, canvas) {
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = (viewer.draft ? selectingKeys(viewer, event) : {})[event.key] ?? viewingKeys(viewer)[event.key];
    if (!action) return;
    event.preventDefault();
    action();
    viewer.announce(viewer.draft && SELECTING_HELP);
  });
  canvas.addEventListener("blur", () => viewer.setDraft(null));
}

function viewingKeys(viewer) {
  const { span, series } = viewer;
  const [closer, further] = [() => viewer.zoom(0.5), () => viewer.zoom(2)];
  const length = Math.max(Math.round(span / 5), SHORTEST_STRETCH);
  return {
    ArrowLeft: () => viewer.pan(-span / 5),
    ArrowRight: () => viewer.pan(span / 5),
    PageUp: () => viewer.pan(-span),
    PageDown: () => viewer.pan(span),
    Home: () => viewer.pan(-series.length),
    End: () => viewer.pan(series.length),
    ArrowUp: closer,
    "+": closer,
    "=": closer,
    ArrowDown: further,
    "-": further,
    0: () => viewer.zoom(series.length),
    Enter: () =>
      length <= span &&
      viewer.setDraft({ offset: Math.round(viewer.from + (span - length) / 2), length, channel: viewer.channels[0] }),
  };
}

function selectingKeys(viewer, { shiftKey }) {
  const { draft, channels, series } = viewer;
  const step = Math.ceil(viewer.span / 100);
  const along = (sign) => () => {
    const length = clamp(draft.length + sign * step * shiftKey, SHORTEST_STRETCH, series.length - draft.offset);
    const offset = clamp(draft.offset + sign * step * !shiftKey, series.kept_from, series.length - length);
    viewer.pan(Math.min(0, offset - viewer.from) || Math.max(0, offset + length - viewer.to));
    viewer.setDraft({ ...draft, offset, length });
  };
  const across = (sign) => () =>
    viewer.setDraft({ ...draft, channel: channels.at((channels.indexOf(draft.channel) + sign) % channels.length) });
  return {
    ArrowLeft: along(-1),
    ArrowRight: along(1),
    ArrowUp: across(-1),
    ArrowDown: across(1),
    Enter: () => {
      viewer.setDraft(null);
      viewer.onselect(draft);
    },
    Escape: () => viewer.setDraft(null),
  };
}
