"""Using a clustering after its job has ended."""

import orjson

from lookalike.mining import clustering
from lookalike.mining.execution import LocalThreads, Run
from lookalike.model.choices import ManySeries
from lookalike.model.clusters import Assign, Assigned, GetVectors, Vectors, check_assignable
from lookalike.model.errors import ConflictError, InvalidInputError
from lookalike.model.jobs import JobInfo
from lookalike.server.checks import checked_block
from lookalike.server.context import Context
from lookalike.server.jobs.clustering import WholeSeries
from lookalike.storage.catalog import find_collection
from lookalike.storage.database import Connection
from lookalike.storage.jobs import find_attachment, find_job


def get_vectors(context: Context, request: GetVectors) -> Vectors:
    def read(connection: Connection) -> Vectors:
        _finished_clustering(connection, request.job)
        if not (arrays := find_attachment(connection, request.job, "vectors")):
            raise InvalidInputError("only the methods spiral and features make vectors")
        return Vectors(values=arrays["values"], **orjson.loads(arrays["names"].tobytes()))

    return context.database.read_snapshot(read)


def assign(context: Context, request: Assign) -> Assigned:
    def read(connection: Connection) -> tuple[clustering.Model, clustering.Stored, WholeSeries | None]:
        job = _finished_clustering(connection, request.job)
        model, names = (find_attachment(connection, job.id, name) or {} for name in ("model", "channels"))
        collection = find_collection(connection, job.collection)
        if request.series:
            # A new series may have any length that the method can compare, and only the channels that were used.
            shape = collection.settings.model_copy(update={"length": None, "channels": names["names"].tolist()})
            values = [
                checked_block(shape, each.values[None], lambda _, number=number: f"series {number}")[0]  # type: ignore[misc]
                for number, each in enumerate(request.series)
            ]
            return dict(model), values, None
        channels = names["names"].tolist() if len(names["names"]) > 1 or "channels" in job.options else []
        choice = {"collection": job.collection, "ids": request.ids, "filter": request.filter, "channels": channels}
        chosen = WholeSeries(
            connection, collection, ManySeries.parse({name: value for name, value in choice.items() if value != []})
        )
        check_assignable(chosen.extent.series, chosen.extent.values)
        chosen.read(connection)
        return dict(model), chosen.values, chosen

    model, values, chosen = context.database.read_snapshot(read)
    with LocalThreads() as threads:
        labels = clustering.assign(model, values, Run(threads)).tolist()
    if chosen and request.store_as:
        with context.database.transaction() as connection:
            chosen.store(connection, request.store_as, labels)
    return Assigned(clusters=labels, ids=chosen.members.ids if chosen else [])


def _finished_clustering(connection: Connection, job_id: str) -> JobInfo:
    job, _ = find_job(connection, job_id, "wanted")
    if job.kind != "cluster":
        raise InvalidInputError(f"job {job.id} is of the kind {job.kind}, not cluster")
    if job.state != "succeeded":
        raise ConflictError(f"job {job.id} has no clusters: its state is {job.state}")
    return job
