"""What Prometheus is told."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from lookalike.model.errors import UnavailableError
from lookalike.server.context import Context
from lookalike.server.lanes import Lane
from lookalike.storage import catalog, events, jobs, monitors

_SECONDS = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics(Collector):
    def __init__(self, lanes: Mapping[str, Lane], context: Callable[[], Context | None]) -> None:
        self._lanes, self._context, self._registry = lanes, context, CollectorRegistry()
        labels = ("operation", "transport", "code")
        requests = Counter("lookalike_requests", "Requests, by their error code or ok", labels, registry=self._registry)
        seconds = Histogram(
            "lookalike_request_seconds", "From arrival to answer", labels[:1], buckets=_SECONDS, registry=self._registry
        )
        # Looking a label up costs more than counting.
        self._requests, self._seconds = cache(requests.labels), cache(seconds.labels)
        ProcessCollector(registry=self._registry)
        self._registry.register(self)

    def record(self, operation: str, transport: str, code: str, seconds: float) -> None:
        self._requests(operation, transport, code).inc()
        self._seconds(operation).observe(seconds)

    def render(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield _gauge(
            "lane_requests", "Running and waiting", "lane", {name: lane.load for name, lane in self._lanes.items()}
        )
        found = None
        if context := self._context():
            with suppress(UnavailableError):
                found = list(_of_database(context))
        yield GaugeMetricFamily("lookalike_database_up", "Whether PostgreSQL answers", found is not None)
        yield from found or ()


def _of_database(context: Context) -> Iterator[GaugeMetricFamily]:
    read = context.database.read
    collections = {each.settings.name: each for each in read(catalog.list_collections)}
    indexes = {
        name: index
        for name, each in collections.items()
        if (index := context.replicas.of(each).describe(each.settings))
    }
    yield _gauge("series", "Stored", "collection", {name: each.size for name, each in collections.items()})
    yield _gauge("index_bytes", "In this server", "collection", {name: each.bytes for name, each in indexes.items()})
    behind = {name: max(0, collections[name].version - each.version) for name, each in indexes.items()}
    yield _gauge("index_versions_behind", "A query catches up before it answers", "collection", behind)
    yield _gauge("jobs", "That have not ended", "state", read(jobs.count_unfinished))
    rows = read(monitors.monitor_rows)
    stopped = sum(bool(row.error) or row.header is None for row in rows)
    yield _gauge(
        "monitors", "Watches, live profiles and sketches", "state", {"running": len(rows) - stopped, "stopped": stopped}
    )
    lags = [row.header.length - context.followers.position_of(row) for row in rows if row.header and not row.error]
    yield GaugeMetricFamily("lookalike_monitor_samples_behind", "Of the monitor furthest behind", max([0, *lags]))
    yield GaugeMetricFamily("lookalike_events_cursor", "Of the latest event", read(events.read_log).latest)


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"lookalike_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
