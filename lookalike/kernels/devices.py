"""Which device does a piece of work. The setting belongs to the process, since its card does.

Nothing here imports numba-cuda until the NVIDIA driver has been found, or `cuda` has been asked for.
"""

import ctypes
import logging
import math
import os
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple, TypeVar

import numpy as np

Result = TypeVar("Result")

SETTINGS = ("auto", "cpu", "cuda")
VARIABLE = "LOOKALIKE_DEVICE"

FAULTS_BEFORE_REST = 3
REST_SECONDS = 300

logger = logging.getLogger(__name__)

_card_calls: ContextVar[int] = ContextVar("card_calls", default=0)
_setting: str | None = None


class DeviceError(Exception):
    """The device that was asked for cannot be had."""


class Cost(NamedTuple):
    """Estimated seconds: of the one core that would be spared, and of the card, with its transfers."""

    cpu: float
    card: float


class Card:
    """One call at a time, since each sizes itself to the memory that is free. If `always`, it takes all work."""

    def __init__(self, always: bool) -> None:
        self.always = always
        self._turn, self._counting = threading.Lock(), threading.Lock()
        self._backlog, self._faults, self._ready_at = 0.0, 0, math.inf

    def open(self) -> bool:
        """Compile what a search may need, so that none waits for it. False where there is no card."""
        from lookalike.kernels import cuda

        if (name := cuda.card_name()) is None:
            return False
        for channels, band in (1, None), (1, 1), (2, 1):
            batch = cuda.Batch.of_series(np.zeros((1, 2, channels)))
            cuda.pair_distances(batch, batch, [(0, 0)], band=band, normalize=False)
        self._ready_at = 0.0
        logger.info("Using the GPU (%s) for %s", name, "all work that it can do" if self.always else "large work")
        return True

    def wins(self, cost: Cost) -> bool:
        return self.always or (cost.card < cost.cpu and time.monotonic() >= self._ready_at)

    def attempt(self, cost: Cost, work: Callable[[], Result]) -> Result | None:
        """The result of `work`, which calls the card; or None where the CPU should do it."""
        with self._counting:
            if not self.wins(Cost(cost.cpu, cost.card + self._backlog)):
                return None
            self._backlog += cost.card
        try:
            # The backlog is only an estimate: the call ahead may be compiling, or hung.
            if not self._turn.acquire(timeout=-1 if self.always else cost.cpu):
                return None
            try:
                return self._call(work) if self.wins(cost) else None
            finally:
                self._turn.release()
        finally:
            with self._counting:
                self._backlog -= cost.card

    def _call(self, work: Callable[[], Result]) -> Result | None:
        try:
            result = work()
        except Exception:
            if self.always:
                raise
            self._faults += 1
            logger.exception("The GPU failed, so the CPU answers")
            if self._faults >= FAULTS_BEFORE_REST:
                self._ready_at = time.monotonic() + REST_SECONDS
                logger.warning("The GPU has failed %d times in a row, and rests for %d s", self._faults, REST_SECONDS)
            return None
        self._faults = 0
        _card_calls.set(_card_calls.get() + 1)
        return result


def choose(setting: str | None) -> None:
    """For the whole process, at its start. None leaves it to the environment."""
    global _setting
    _setting = setting
    current_card.cache_clear()
    current_card()


@cache
def current_card() -> Card | None:
    """None where all work stays on the CPU."""
    with _finding:
        return _card_for(_setting or os.environ.get(VARIABLE) or "auto")


def noting_device(task: Callable[..., Result], *arguments: Any) -> tuple[Result, bool]:
    """A task's result, and whether the card did any of it. This can run in another process."""
    before = _card_calls.get()
    return task(*arguments), _card_calls.get() > before


def device_name(card_used: int) -> str:
    return "cuda" if card_used else "cpu"


# `cache` lets threads that arrive together each make the first call, and they must get the same card.
_finding = threading.Lock()


@cache
def _card_for(setting: str) -> Card | None:
    if setting not in SETTINGS:
        raise DeviceError(f"{VARIABLE} is {setting!r}; expected one of {', '.join(SETTINGS)}")
    if setting == "cuda":
        return _demanded_card()
    if setting == "cpu" or not _has_driver() or not find_spec("numba_cuda"):
        return None
    card = Card(always=False)
    threading.Thread(target=_open_if_usable, args=(card,), name="gpu", daemon=True).start()
    return card


def _has_driver() -> bool:
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def _open_if_usable(card: Card) -> None:
    try:
        card.open()
    except Exception:
        logger.exception("The GPU cannot be used, so all work stays on the CPU")


def _demanded_card() -> Card:
    card, advice = Card(always=True), "Use --device auto or cpu to do without."
    if not find_spec("numba_cuda"):
        raise DeviceError(f"the device cuda needs numba-cuda: pip install 'lookalike[gpu]'. {advice}")
    try:
        found = card.open()
    except Exception as error:
        raise DeviceError(f"the device cuda cannot run a kernel ({error!r}). {advice}") from error
    if not found:
        raise DeviceError(f"the device cuda needs an NVIDIA GPU and its driver, and none was found. {advice}")
    return card
