"""Where shards belong. Every server works out the same places from the same workers, so none needs to be told."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from xxhash import xxh3_64_intdigest

from lookalike.index.space import Recipe
from lookalike.model.collections import CollectionSettings, IndexInfo
from lookalike.server.cluster.errands import ShardName


class Status(NamedTuple):
    """Of a shard on a worker."""

    index_info: IndexInfo | None  # once it is loaded
    recipe: Recipe | None
    trouble: str | None

    @property
    def is_ready(self) -> bool:
        return self.index_info is not None

    @property
    def is_settled(self) -> bool:
        return self.index_info is not None and not self.index_info.merging and not self.trouble


class Report(NamedTuple):
    """Of a worker."""

    held: dict[ShardName, Status]
    unfit: str | None  # why it can hold no shard


def names_of(uuid: UUID, settings: CollectionSettings) -> tuple[ShardName, ...]:
    return tuple(ShardName(settings.name, uuid, number, settings.shards) for number in range(settings.shards))


def place(names: Sequence[ShardName], workers: Sequence[str]) -> dict[ShardName, str]:
    """Rendezvous hashing with even loads: when a worker comes or goes, most shards stay where they are."""
    if not workers:
        return {}
    least, spare = divmod(len(names), len(workers))
    pairs = sorted(
        (xxh3_64_intdigest(f"{name.uuid.int} {name.number} {worker}".encode()), name, worker)
        for name in names
        for worker in workers
    )
    places: dict[ShardName, str] = {}
    loads: Counter[str] = Counter()
    for _, name, worker in pairs:
        if name not in places and loads[worker] < least + bool(spare):
            places[name] = worker
            loads[worker] += 1
            spare -= loads[worker] > least
    return places
