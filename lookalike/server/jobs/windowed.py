"""What the analyses of windows share: finding their series, and saying what a result rests on."""

from typing import Any, TypeVar

from numpy.typing import NDArray

from lookalike.mining import profiles
from lookalike.mining.profiles.results import Basis, Motif, Pair
from lookalike.model.choices import TwoSeries
from lookalike.model.errors import InvalidInputError
from lookalike.model.findings import Findings
from lookalike.server.cuts import find_cut
from lookalike.server.jobs.analysis import Analysis, Asked
from lookalike.server.jobs.sources import Source, read_sources, same_channels
from lookalike.server.jobs.stored_profiles import StoredProfiles
from lookalike.storage.catalog import find_collection
from lookalike.storage.database import Connection

Found = TypeVar("Found", bound=Findings)

# Pairs of windows × channels that take a few hundredths of a second.
_SHORT_PAIRS = 1 << 27
# Reading the samples takes time too, and so does each finding.
_SHORT_VALUES = 1 << 17
_SHORT_FINDINGS = 16
# With no more values than this to find neighbours in, a profile is computed about as quickly as it is stored.
UNSTORED_VALUES = 1 << 13


class Windowed(Analysis[Asked]):
    sources: list[Source]

    @property
    def options(self) -> Asked:
        """The request, with the collection's choice of normalisation if it has none."""
        if (request := self.request).normalize is not None:  # type: ignore[attr-defined]
            return request
        return request.model_copy(update={"normalize": self.collection.settings.normalize})

    def describe(self, kind: type[Found], basis: Basis, /, **fields: Any) -> Found:
        shared = {
            "series": [source.describe() for source in self.sources],
            "window": basis.window,
            "tried": [trial._asdict() for trial in basis.tried],
            "normalize": vars(self.options)["normalize"],
            "lost_to_gaps": basis.lost_to_gaps,
            "version": self.collection.version,
        }
        return kind.model_validate(shared | fields)


class OfStretches(Windowed[Asked]):
    """Of one stretch, or of its join with another."""

    needs_annotations = True

    def check(self, connection: Connection) -> None:
        request: Any = self.request
        place = (request.id, request.offset, request.length, request.channels)
        cut, _ = find_cut(connection, self.collection.id, self.collection.settings, *place)
        self.source = Source(self.collection, cut)
        self.sources = [self.source]
        length, channels = self.source.length, len(cut.channels)
        if isinstance(request, TwoSeries) and request.other is not None:
            self.sources.append(self._find_other(connection, request, request.other))
            profiles.check_join(length, self.sources[1].length, channels, vars(request)["window"])
        else:
            profiles.check_self_join(length, channels, request.window)
        pairs = length * self.sources[-1].length * channels
        self.is_short = (
            bool(vars(request)["window"])
            and pairs <= _SHORT_PAIRS
            and sum(source.length for source in self.sources) * channels <= _SHORT_VALUES
            and all(getattr(request, count, 0) <= _SHORT_FINDINGS for count in ("k", "motifs"))
        )
        self.stored = StoredProfiles(self.database, self.source, worthwhile=pairs > length * UNSTORED_VALUES)

    def read(self, connection: Connection) -> None:
        for source in self.sources:
            read_sources(connection, [source], annotated=self.needs_annotations)
        self.recording = recording_of(self.source)._replace(store=self.stored)

    def commit(self, connection: Connection) -> None:
        self.stored.commit(connection)

    def describe(self, kind: type[Found], basis: Basis, /, **fields: Any) -> Found:
        return super().describe(kind, basis, reused=self.stored.reused, **fields)

    def _find_other(self, connection: Connection, request: TwoSeries, other: str) -> Source:
        collection = find_collection(connection, request.other_collection or request.collection)
        place = (other, request.other_offset, request.other_length, request.other_channels)
        cut, _ = find_cut(connection, collection.id, collection.settings, *place)
        wanted = self.source.names
        if not request.other_channels:
            # One channel can only be set against one channel, whatever they are called.
            chosen = bool(request.channels) and len(cut.channels) > 1
            cut = cut._replace(channels=same_channels(collection.settings, cut.header, wanted, chosen))
        elif len(cut.channels) != len(wanted):
            raise InvalidInputError(f"other_channels names {len(cut.channels)}, to compare with {len(wanted)}")
        return Source(collection, cut)


def recording_of(source: Source) -> profiles.Recording:
    return profiles.Recording(source.values, source.jumps())


def describe_pair(pair: Pair, window: int, source: Source, other: Source) -> dict[str, Any]:
    return source.place(pair.offset, window) | {
        "distance": pair.distance,
        "neighbour": other.place(pair.neighbour, window),
    }


def describe_motif(motif: Motif, window: int, source: Source) -> dict[str, Any]:
    return {
        "offsets": source.offsets(motif.offsets).tolist(),
        "distance": motif.distance,
        "radius": motif.radius,
        "occurrences": describe_occurrences(source, motif.offsets, motif.distances, window),
    }


def describe_occurrences(
    source: Source, positions: NDArray[Any], distances: NDArray[Any], window: int
) -> list[dict[str, Any]]:
    return [
        source.place(at, window) | {"distance": distance} for at, distance in zip(positions, distances, strict=True)
    ]
