"""Slow, obvious float64 versions of what the product computes."""

import json
import operator
from collections import Counter

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

MISSING = object()


def prepare(values, normalize=True, detrend=False):
    """(length, channels), as it is compared."""
    series = np.asarray(values, np.float64).reshape(len(values), -1)
    if not normalize and not detrend:
        return series
    channels = []
    for channel in series.T:
        channel = channel - channel[0]
        if detrend:
            time = np.arange(len(channel))
            channel = channel - np.polyval(np.polyfit(time, channel, 1), time)
        if normalize:
            flat = channel.max() == channel.min()
            channel = np.zeros(len(channel)) if flat else channel / np.abs(channel).max()
            channel = channel if flat else (channel - channel.mean()) / channel.std()
        channels.append(channel)
    return np.stack(channels, axis=1)


def distance(a, b, normalize=True, detrend=False):
    return float(np.sqrt(np.sum((prepare(a, normalize, detrend) - prepare(b, normalize, detrend)) ** 2)))


def distances(query, others, band=None):
    """From a prepared query (length, channels) to each of many prepared series: Euclidean, or with a band, DTW."""
    if band is None:
        return np.sqrt(((others - query) ** 2).sum(axis=(1, 2)))
    rows, columns = len(query), others.shape[1]
    back, ahead = band + max(rows - columns, 0), band + max(columns - rows, 0)
    above = {-1: np.zeros(len(others))}
    for i in range(rows):
        row = {}
        for j in range(max(i - back, 0), min(i + ahead + 1, columns)):
            before = [each for each in (above.get(j - 1), above.get(j), row.get(j - 1)) if each is not None]
            row[j] = np.min(before, axis=0) + ((others[:, j] - query[i]) ** 2).sum(axis=1)
        above = row
    return np.sqrt(above[columns - 1])


def window_distances(query, values, normalize=True, band=None):
    """To every window of a recording (samples, channels). NaN where the window holds a gap."""
    query = prepare(query, normalize)
    if len(values) < len(query):
        return np.zeros(0)
    windows = sliding_window_view(np.asarray(values, np.float64).reshape(len(values), -1), len(query), axis=0).mT
    if normalize:
        windows = windows - windows[:, :1]
        reach = np.abs(windows).max(axis=1, keepdims=True)
        windows = windows / np.where(reach == 0, 1, reach)
        windows = (windows - windows.mean(axis=1, keepdims=True)) / np.where(
            reach == 0, 1, windows.std(axis=1, keepdims=True)
        )
    return distances(query, windows, band)


def matches(profiles, exclusion, **options):
    """`profiles` maps each line to its windows' distances. Gives (distance, (line, offset)) pairs."""
    picks = []
    for line, profile in profiles.items():
        dropped = np.isnan(profile)
        for offset in np.argsort(profile, kind="stable").tolist():
            if not dropped[offset]:
                picks.append((profile[offset], (line, offset)))
                dropped[max(offset - exclusion, 0) : offset + exclusion + 1] = True
    return select(picks, **options)


def field(metadata, name):
    if name in metadata:
        return metadata[name]
    for step in name.split("."):
        if not isinstance(metadata, dict) or step not in metadata:
            return MISSING
        metadata = metadata[step]
    return metadata


def same(a, b):
    a = None if a is MISSING else a
    return a == b and isinstance(a, bool) == isinstance(b, bool)


def passes(filter, series_id, metadata):
    def test(value, condition):
        if not isinstance(condition, dict) or not any(name.startswith("$") for name in condition):
            return same(value, condition)
        return all(apply(value, name, operand) for name, operand in condition.items())

    def apply(value, name, operand):
        match name:
            case "$eq" | "$ne":
                return same(value, operand) == (name == "$eq")
            case "$in" | "$nin":
                return any(same(value, each) for each in operand) == (name == "$in")
            case "$exists":
                return (value is not MISSING) == operand
            case "$not":
                return not test(value, operand)
        comparable = type(value) is str if type(operand) is str else type(value) in (int, float)
        order = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}[name]
        return comparable and order(value, operand)

    def entry(name, condition):
        if name in ("$and", "$or"):
            return (all if name == "$and" else any)(passes(each, series_id, metadata) for each in condition)
        if name == "$not":
            return not passes(condition, series_id, metadata)
        return test(series_id if name == "$id" else field(metadata, name), condition)

    return all(entry(*each) for each in (filter or {}).items())


def group_of(metadata, name):
    value = field(metadata, name)
    return json.dumps(None if value is MISSING else float(value) if type(value) is int else value)


def select(ranked, k=None, max_distance=None, group=None, per_group=1):
    """The answer, from (distance, id) pairs."""
    answer, taken = [], Counter()
    for each in sorted(ranked):
        if max_distance is not None and each[0] > max_distance:
            break
        if group:
            taken[group(each[1])] += 1
            if taken[group(each[1])] > per_group:
                continue
        answer.append(each)
    return answer[: k or (10 if max_distance is None else None)]


def search(stored, query=None, *, measure=distance, id=None, filter=None, group_by=None, exclude_same=None, **options):
    """`stored` maps each id to (values, metadata)."""
    query = stored[id][0] if query is None else query
    ranked = [
        (measure(query, values), other)
        for other, (values, metadata) in stored.items()
        if other != id
        and passes(filter, other, metadata)
        and not (exclude_same and group_of(metadata, exclude_same) == group_of(stored[id][1], exclude_same))
    ]
    return select(ranked, group=group_by and (lambda other: group_of(stored[other][1], group_by)), **options)


def assert_same_answer(found, expected, true_distance, scale=1.0):
    """Pairs of (distance, id). An id may differ only where rounding alone separates it from the expected one."""
    tolerance = {"rtol": 1e-9, "atol": 1e-9 * scale}
    assert len(found) == len(expected)
    assert len({name for _, name in found}) == len(found)
    assert found == sorted(found)
    np.testing.assert_allclose([each for each, _ in found], [each for each, _ in expected], **tolerance)
    np.testing.assert_allclose([each for each, _ in found], [true_distance(name) for _, name in found], **tolerance)


def pairs(result):
    return [(match.distance, match.id) for match in result.matches]
