"""Compiling kernels at the first start: those of searches before the server is ready, and the rest beside it."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from lookalike.index.warmup import compile_kernels
from lookalike.mining import clustering, profiles, streams


class _OnFirstCompile(event.Listener):  # type: ignore[misc]
    """If anything has to be compiled, nothing is cached yet. Another process fills the cache, and holds no GIL here."""

    process: subprocess.Popen[bytes] | None = None

    def on_start(self, _: Any) -> None:
        if self.process is None:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                process_group=0,
            )

    def on_end(self, _: Any) -> None:
        pass


@contextmanager
def compiled() -> Iterator[None]:
    listener = _OnFirstCompile()
    try:
        with event.install_listener("numba:run_pass", listener):
            compile_kernels()
        yield
    finally:
        if listener.process:
            listener.process.kill()
            listener.process.wait()


if __name__ == "__main__":
    os.nice(10)
    for room in (profiles, streams, clustering):
        room.warm_up()
