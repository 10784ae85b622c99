"""Searching among whole paths of any lengths: their boxes choose which of them are compared with the query."""

from time import perf_counter

import numpy as np

from lookalike.index.paths.atlas import Atlas
from lookalike.index.recordings.matching import Matches, find_matches
from lookalike.index.recordings.shelf import Read, Shelf
from lookalike.index.recordings.tasks import Question, runs_on
from lookalike.index.recordings.verifying import Rank
from lookalike.kernels.tree import Slots


def find_paths(shelf: Shelf, question: Question, read: Read, rank: Rank, *, atlas: Atlas, band: int) -> Matches:
    """As `find_matches`, where each line is a whole path. Each round's paths meet the best of the earlier ones."""
    started, none = perf_counter(), np.zeros(0, np.int64)
    line_of = np.full(shelf.live + 1, -1)  # The last is for dead paths, whose slot is -1.
    line_of[question.lines.slots] = np.arange(len(question.lines.slots))
    best = Matches(np.zeros(0), none, none, 0, 0, 0.0, 0.0, 0.0)

    def radius() -> float:
        return float(best.distances[-1]) if len(best.lines) == question.quota.k else question.max_distance

    def with_more(lines: Slots) -> Matches:
        numbers = np.arange(len(lines := np.append(best.lines, lines)))
        firsts = shelf.recordings["kept_from"][question.lines.slots[lines]]
        runs = runs_on(numbers, firsts, firsts + 1)
        some = question._replace(lines=question.lines.take(lines), runs=runs, max_distance=radius())
        found = find_matches(shelf, some, read, rank)
        totals = {name: getattr(best, name) + getattr(found, name) for name in Matches._fields[3:]}
        return found._replace(lines=lines[found.lines], **totals)

    for _, paths, slots in atlas.sheets if question.tasks else ():
        for chosen in paths.rounds(question.tasks[0].query.T.copy(), band, line_of[slots] >= 0, radius):
            best = with_more(line_of[slots[chosen]])
    return best._replace(index_seconds=perf_counter() - started - best.fetch_seconds - best.verify_seconds)
