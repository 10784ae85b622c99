"""Appending to many recordings, and choosing how much of them is kept."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from numpy.typing import ArrayLike

from lookalike.clients.base import CollectionBase, Json, Time
from lookalike.clients.frames import for_append, is_pandas
from lookalike.model import operations
from lookalike.model.collections import CollectionInfo
from lookalike.model.errors import InvalidInputError
from lookalike.model.recordings import AppendedMany, AppendMany

# By id: samples, or the arguments of `append`, such as {"values": samples, "offset": 3600}.
Appends = Mapping[Any, ArrayLike | Json]


class Appending(CollectionBase):
    def append_many(
        self,
        appends: Appends,
        *,
        channels: Sequence[str] | None = None,
        rate: float | None = None,
        start: Time | None = None,
    ) -> AppendedMany:
        """Add samples to many recordings as one version, making any if need be. All are stored or none is.

        Args:
            appends: By id: samples, or the arguments of `append`, such as `{"values": samples, "offset": 3600}`.
            channels: With `rate` and `start`: for each recording that does not give its own.
        """
        shared = {"channels": channels, "rate": rate, "start": start}
        return self._transport.call(operations.APPEND_MANY, self._batch_of(appends, shared))

    @contextmanager
    def append_stream(
        self, *, channels: Sequence[str] | None = None, rate: float | None = None, start: Time | None = None
    ) -> Iterator[Callable[[Appends], AppendedMany]]:
        """Gives a function that does as `append_many`, over one connection that may stay open for any time.

        Each call returns once its batch is committed. After an error, the next call connects again if it must.
        """
        shared = {"channels": channels, "rate": rate, "start": start}
        with self._transport.appending() as send:
            yield lambda appends: send(self._batch_of(appends, shared))

    def set_retention(self, *, keep_samples: int | None = None, keep_seconds: float | None = None) -> CollectionInfo:
        """Drop each recording's oldest samples, now and as it grows. A limit that is left out is lifted.

        Args:
            keep_samples: Keep only this many of the latest.
            keep_seconds: Keep only those that are less than this much older than their recording's latest.
        """
        return self._ask(operations.SET_RETENTION, locals())

    def _batch_of(self, appends: Appends, shared: Json) -> AppendMany:
        if not hasattr(appends, "items"):
            raise InvalidInputError('appends maps ids to samples, such as {"pump": [0.5, 0.7]}')
        shared, members = _given(shared), []
        for series_id, each in appends.items():
            own = shared | (_given(each) if isinstance(each, dict) and "data" not in each else {"values": each})
            if is_pandas(own.get("values")):
                own = _given(for_append(dict.fromkeys(("channels", "timestamps", "rate")) | own))
            members.append(own | {"id": series_id})
        return AppendMany.parse({"collection": self.name, "appends": members})


def _given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
