"""The job that computes a matrix profile."""

import time
from dataclasses import replace

import numpy as np

from lookalike.mining import profiles
from lookalike.mining.execution import Run
from lookalike.mining.profiles.results import Basis, MatrixProfile
from lookalike.model import findings, operations
from lookalike.model.profiles import FindProfile
from lookalike.server.jobs.stored_profiles import identity_of, packed, unpacked
from lookalike.server.jobs.windowed import OfStretches, recording_of


class Profile(OfStretches[FindProfile]):
    operation = operations.PROFILE
    needs_annotations = False

    def compute(self, run: Run) -> findings.Profile:
        if self.request.budget:
            run = replace(run, deadline=time.monotonic() + self.request.budget)
        is_join = len(self.sources) > 1
        return self._describe(self._join(run) if is_join else profiles.profile(self.recording, self.options, run))

    def best_so_far(self, run: Run) -> findings.Profile | None:
        return self._describe(best()) if (best := run.watch.best_so_far) else None

    def _join(self, run: Run) -> MatrixProfile:
        options, other = self.options, self.sources[1]
        settings = (options.normalize, options.reverse, identity_of(other))
        if options.window and (arrays := self.stored.find_arrays(options.window, *settings)):
            basis = Basis(options.window, [], float(arrays["lost_to_gaps"]))
            return MatrixProfile(basis, unpacked(arrays, "nearest"), None, None, 1.0)
        found = profiles.profile(self.recording, options, run, recording_of(other))
        if not found.partial:
            arrays = packed(found.nearest, "nearest") | {"lost_to_gaps": np.array(found.basis.lost_to_gaps)}
            self.stored.keep_arrays(arrays, found.basis.window, *settings)
        return found

    def _describe(self, found: MatrixProfile) -> findings.Profile:
        fields = {}
        for side, neighbours in {"": found.nearest, "left_": found.left, "right_": found.right}.items():
            if neighbours is not None:
                fields[f"{side}distances"] = neighbours.distances
                fields[f"{side}indices"] = self.sources[-1].offsets(neighbours.indices)
        timestamps = self.source.window_times(found.basis.window)
        return self.describe(
            findings.Profile, found.basis, partial=found.partial, done=found.done, timestamps=timestamps, **fields
        )
