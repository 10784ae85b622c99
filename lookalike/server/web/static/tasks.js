// Work that newer work replaces.

export const isAbort = (error) => error.name === "AbortError";

/** Returns a function that gives a new signal, and aborts the one that it gave before. */
export function newest(lifetime) {
  let controller;
  lifetime?.addEventListener("abort", () => controller?.abort());
  return () => {
    controller?.abort();
    controller = new AbortController();
    if (lifetime?.aborted) controller.abort();
    return controller.signal;
  };
}

/** Returns a function that starts `work(input, signal)` when its input differs from the last, and stops the last. */
export function onChange(lifetime, work, fail) {
  const nextSignal = newest(lifetime);
  let last;
  async function start(input) {
    const signal = nextSignal();
    try {
      await work(input, signal);
    } catch (error) {
      if (!signal.aborted) fail(error, () => start(input));
    }
  }
  return (input) => {
    const text = JSON.stringify([input]);
    if (text !== last) start(input);
    last = text;
  };
}

export function pause(milliseconds, signal) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds)).then(() => signal.throwIfAborted());
}
