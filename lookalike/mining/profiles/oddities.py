"""Discords: the windows farthest from their nearest neighbours."""

from collections.abc import Iterator

from lookalike.mining.execution import Run
from lookalike.mining.profiles.farthest import FarthestWindows
from lookalike.mining.profiles.joins import QUICK_SHARE, TASK_CELLS
from lookalike.mining.profiles.recording import Recording
from lookalike.mining.profiles.results import Discord, Discords
from lookalike.mining.profiles.selection import bar_overlaps, lowest
from lookalike.mining.profiles.study import Study
from lookalike.model.profile_options import DiscordOptions


def discords(series: Recording, options: DiscordOptions, run: Run) -> Discords:
    """With both kinds, they take turns, and one that overlaps a discord of the other kind only marks that."""
    study = Study.of(series, options, run)
    kinds = (True, False) if options.normalize is None else (options.normalize,)
    rankings = [
        _ranking(study, kind, options, run.stage(turn / len(kinds), (turn + 1) / len(kinds)))
        for turn, kind in enumerate(kinds)
    ]
    found: list[Discord] = []
    for _ in range(options.k):
        for ranking in rankings:
            for discord in ranking:
                rivals = [
                    place for place, taken in enumerate(found) if abs(taken.offset - discord.offset) < study.window
                ]
                for place in rivals:
                    found[place] = found[place]._replace(both_kinds=True)
                if not rivals:
                    found.append(discord)
                    break
    return Discords(study.basis(), found)


def _ranking(study: Study, normalize: bool, options: DiscordOptions, run: Run) -> Iterator[Discord]:
    # A stuck sensor is a fault of level, so raw discords have no floor unless one is asked for.
    allowed = study.eligible.copy() if normalize or options.min_amplitude is not None else ~study.windows.gaps
    profile, quick = study.stored(normalize), None
    if profile is None and study.join_cells > TASK_CELLS:
        quick = FarthestWindows(study.windows, normalize, QUICK_SHARE * study.join_cells, run)
    while True:
        if profile is None and quick and quick.settle_highest(allowed):
            nearest = quick.bounds
        else:
            profile = profile or study.compute(normalize, run)
            nearest = profile.nearest
        if (offset := lowest(-nearest.distances, allowed)) is None:
            return
        yield Discord(offset, *nearest.of(offset), normalize)
        bar_overlaps(allowed, offset, study.window)
