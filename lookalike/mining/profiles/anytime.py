"""The matrix profile itself, which can be read at any time while it is computed."""

from lookalike.kernels.neighbours import Profile
from lookalike.mining.execution import Run
from lookalike.mining.profiles.joins import Join
from lookalike.mining.profiles.recording import Recording
from lookalike.mining.profiles.results import MatrixProfile
from lookalike.mining.profiles.study import Study
from lookalike.mining.profiles.two_series import TwoSeries
from lookalike.model.errors import InvalidInputError
from lookalike.model.profile_options import ProfileOptions


def profile(series: Recording, options: ProfileOptions, run: Run, other: Recording | None = None) -> MatrixProfile:
    """Each window's nearest neighbour in its own series, or in `other`. At the deadline it returns what it has."""
    if other is not None:
        return _ab_join(TwoSeries(series, other, options, run), run)
    if options.reverse:
        raise InvalidInputError("reverse needs another series to join with, which may be the same one")
    study = Study.of(series, options, run)
    basis = study.basis()
    if stored := study.stored(study.normalize):
        return MatrixProfile(basis, *stored, 1.0)
    join = Join(study.windows, None, study.normalize)

    def so_far() -> MatrixProfile:
        right, left, done = join.so_far()
        return MatrixProfile(basis, *Profile.of(left, right), done)

    run.watch.best_so_far = so_far
    join.finish(run, anytime=True)
    if join.done < 1:
        return so_far()
    whole = Profile.of(join.of_columns, join.of_rows)
    study.keep(study.normalize, whole)
    return MatrixProfile(basis, *whole, 1.0)


def _ab_join(both: TwoSeries, run: Run) -> MatrixProfile:
    join, basis = Join(both.a.windows, both.b.windows, both.a.normalize, both_ways=False), both.a.basis(both.b)

    def so_far() -> MatrixProfile:
        nearest, _, done = join.so_far()
        return MatrixProfile(basis, both.all_forward(nearest), None, None, done)

    run.watch.best_so_far = so_far
    join.finish(run, anytime=True)
    return so_far()
