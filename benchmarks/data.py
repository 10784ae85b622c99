"""Collections and queries. Queries never come from a recording that is in the collection."""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lookalike.formats.wfdb_records import find_records, read_signal

LENGTH = 256
QUERIES = 1000
_HELD_OUT_EVERY = 6


class Dataset(NamedTuple):
    name: str
    series: np.ndarray
    queries: np.ndarray

    @property
    def ids(self) -> list[str]:
        return list(map(str, range(len(self.series))))


def five_percent(length: int) -> int:
    return math.ceil(length / 20)


@cache
def ecg_leads(folder: Path) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Every lead of the records to store, and of those that are held out."""
    stored, held_out = [], []
    for number, record in enumerate(find_records([folder])):
        leads = held_out if number % _HELD_OUT_EVERY == _HELD_OUT_EVERY // 2 else stored
        leads += [read_signal(record, channel).astype(np.float32) for channel in record.channels]
    return stored, held_out


def windows(leads: list[np.ndarray], count: int, length: int = LENGTH) -> np.ndarray:
    """Evenly spaced over all the leads, and shuffled."""
    each = -(-count // len(leads))
    cut = [sliding_window_view(lead, length)[np.linspace(0, len(lead) - length, each).astype(int)] for lead in leads]
    return np.concatenate(cut)[np.random.default_rng(0).permutation(each * len(leads))[:count]]


def ecg_windows(folder: Path, count: int) -> Dataset:
    stored, held_out = ecg_leads(folder)
    return Dataset("ECG", windows(stored, count), windows(held_out, QUERIES))


def ecg_recordings(folder: Path, length: int, scale: float = 1) -> Dataset:
    """One lead a row, cut to a share of its samples, with queries of this length."""
    stored, held_out = ecg_leads(folder)
    samples = int(min(map(len, stored)) * min(scale, 1))
    return Dataset("ECG", np.array([lead[:samples] for lead in stored]), windows(held_out, QUERIES, length))


def white_noise(count: int) -> Dataset:
    values = np.random.default_rng(1).standard_normal((count + QUERIES, LENGTH), np.float32)
    return Dataset("white noise", values[:count], values[count:])


def random_walks(count: int) -> Dataset:
    _, *steps = white_noise(count)
    return Dataset("random walks", *(each.cumsum(axis=1, out=each) for each in steps))


def normalised(series: np.ndarray, dtype: type = np.float32) -> np.ndarray:
    result = np.empty(series.shape, dtype)
    for start in range(0, len(series), 8192):
        block = series[start : start + 8192].astype(np.float64)
        block -= block.mean(axis=1, keepdims=True)
        result[start : start + 8192] = block / np.maximum(block.std(axis=1, keepdims=True), 1e-300)
    return result
