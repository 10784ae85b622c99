"""The jobs that find things in one stretch, or between two."""

from lookalike.mining import profiles
from lookalike.mining.execution import Run
from lookalike.mining.profiles.results import Pair
from lookalike.model import findings, operations
from lookalike.model import profiles as requests
from lookalike.server.jobs.windowed import (
    OfStretches,
    describe_motif,
    describe_occurrences,
    describe_pair,
    recording_of,
)
from lookalike.storage.database import Connection


class Motifs(OfStretches[requests.FindMotifs]):
    operation = operations.MOTIFS

    def compute(self, run: Run) -> findings.Motifs:
        basis, found = profiles.motifs(self.recording, self.options, run)
        motifs = [describe_motif(motif, basis.window, self.source) for motif in found]
        return self.describe(findings.Motifs, basis, motifs=motifs)


class Discords(OfStretches[requests.FindDiscords]):
    operation = operations.DISCORDS

    @property
    def options(self) -> requests.FindDiscords:
        """Without a choice of normalisation, both kinds are found."""
        return self.request

    def compute(self, run: Run) -> findings.Discords:
        basis, found = profiles.discords(self.recording, self.options, run)
        discords = [
            describe_pair(Pair(each.offset, each.neighbour, each.distance), basis.window, self.source, self.source)
            | {"normalized": each.normalized, "both_kinds": each.both_kinds}
            for each in found
        ]
        return self.describe(findings.Discords, basis, discords=discords)


class Compare(OfStretches[requests.Compare]):
    operation = operations.COMPARE

    def compute(self, run: Run) -> findings.Comparison:
        source, other = self.sources
        found = profiles.compare(self.recording, recording_of(other), self.options, run)
        sides = {"conserved": (source, other), "different": (source, other), "different_in_other": (other, source)}
        lists = {
            name: [describe_pair(pair, found.basis.window, *order) for pair in getattr(found, name)]
            for name, order in sides.items()
        }
        return self.describe(findings.Comparison, found.basis, reverse=self.request.reverse, **lists)


class Regimes(OfStretches[requests.FindRegimes]):
    operation = operations.REGIMES

    def check(self, connection: Connection) -> None:
        super().check(connection)
        profiles.check_regimes(self.source.length, len(self.source.cut.channels), self.request.window)

    def compute(self, run: Run) -> findings.Regimes:
        basis, boundaries, scores, arc_curve = profiles.regimes(self.recording, self.options, run)
        return self.describe(
            findings.Regimes,
            basis,
            boundaries=self.source.offsets(boundaries).tolist(),
            changes=[
                self.source.place(at, basis.window) | {"score": score}
                for at, score in zip(boundaries, scores, strict=True)
            ],
            arc_curve=arc_curve,
            timestamps=self.source.window_times(basis.window),
        )


class Chains(OfStretches[requests.FindChains]):
    operation = operations.CHAINS

    def compute(self, run: Run) -> findings.Chains:
        basis, found = profiles.chains(self.recording, self.options, run)
        chains = [
            {
                "offsets": self.source.offsets(chain.offsets).tolist(),
                "drift": chain.drift,
                "links": describe_occurrences(self.source, chain.offsets, chain.distances, basis.window),
            }
            for chain in found
        ]
        return self.describe(findings.Chains, basis, chains=chains)


class Snippets(OfStretches[requests.FindSnippets]):
    operation = operations.SNIPPETS

    def compute(self, run: Run) -> findings.Snippets:
        basis, found = profiles.snippets(self.recording, self.options, run)
        snippets = [
            self.source.place(each.offset, basis.window)
            | {"share": each.share, "spans": self.source.offsets(each.spans).tolist()}
            for each in found
        ]
        return self.describe(findings.Snippets, basis, snippets=snippets)


class Density(OfStretches[requests.FindDensity]):
    operation = operations.DENSITY

    def compute(self, run: Run) -> findings.Density:
        basis, counts, radius = profiles.density(self.recording, self.options, run)
        return self.describe(
            findings.Density,
            basis,
            counts=counts,
            radius=radius,
            densest=self.source.place(counts.argmax(), basis.window) if counts.any() else None,
            timestamps=self.source.window_times(basis.window),
        )


class Rules(OfStretches[requests.FindRules]):
    operation = operations.RULES

    def compute(self, run: Run) -> findings.Rules:
        basis, found = profiles.rules(self.recording, self.options, run)
        rules = [rule._asdict() for rule in found]
        for rule in rules:
            for side in ("antecedent", "consequent"):
                rule[side] = self.source.place(rule[side], basis.window)
                rule[f"{side}_offsets"] = self.source.offsets(rule[f"{side}_offsets"]).tolist()
        return self.describe(findings.Rules, basis, rules=rules)
