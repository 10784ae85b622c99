"""Creating, describing and dropping collections."""

from typing import Any

from lookalike.index.space import Recipe
from lookalike.model.base import Empty, InCollection
from lookalike.model.collections import (
    CollectionInfo,
    CollectionList,
    CollectionSettings,
    CreateCollection,
    Reindex,
    SetRetention,
)
from lookalike.model.documents import dump_json, quoted
from lookalike.model.errors import AlreadyExistsError
from lookalike.server.context import Context
from lookalike.server.memory import series_bytes
from lookalike.server.series_replica import space_of
from lookalike.storage import catalog
from lookalike.storage.changes import log_change, next_batch
from lookalike.storage.keys import NO_KEYS
from lookalike.storage.reads import keys_in_collection
from lookalike.storage.retention import discard_dropped, overgrown
from lookalike.storage.writes import rewrite_headers

_RETENTION = ("keep_samples", "keep_seconds")

_SWITCHABLE = (*Recipe._fields, "shards")


def create_collection(context: Context, request: CreateCollection) -> CollectionInfo:
    settings = CollectionSettings(**request.model_dump(exclude={"exist_ok"}))
    if settings.shards:
        context.replicas.shards.require_cluster(settings.name)
    with context.database.transaction() as connection:
        created = catalog.create_collection(connection, settings)
        collection = catalog.find_collection(connection, settings.name)
    if not created:
        differences = [
            f"{name} {dump_json(value).decode()}"
            for name, value in collection.settings
            if value != getattr(settings, name) and name not in _left_open(settings)
        ]
        if differences or not request.exist_ok:
            how = f", with {' and '.join(differences)}" if differences else ""
            raise AlreadyExistsError(f"collection {quoted(settings.name)} exists already{how}")
    return _describe(context, collection)


def _left_open(settings: CollectionSettings) -> list[str]:
    """The changeable settings that are at their defaults. They accept whatever a collection has been switched to."""
    plain = CreateCollection(name=settings.name, length=settings.length, channels=settings.channels)
    return [name for name in (*_SWITCHABLE, *_RETENTION) if getattr(settings, name) == getattr(plain, name)]


def reindex(context: Context, request: Reindex) -> CollectionInfo:
    given = request.model_dump(include=set(_SWITCHABLE), exclude_none=True)
    if request.shards:
        context.replicas.shards.require_cluster(request.collection)
    with context.database.transaction() as connection:
        locked = catalog.find_collection(connection, request.collection, lock=True)
        if (settings := _changed(locked.settings, given)) != locked.settings:
            if locked.settings.shards and not settings.shards:
                context.index_room.take_bytes(series_bytes(locked.size * space_of(settings).size, locked.size))
            catalog.store_settings(connection, locked, settings)
            log_change(connection, locked, None, 0, NO_KEYS)
    context.replicas.changed(request.collection)
    return get_collection(context, request)


def set_retention(context: Context, request: SetRetention) -> CollectionInfo:
    given = request.model_dump(include=set(_RETENTION))
    with context.database.transaction() as connection:
        locked = catalog.find_collection(connection, request.collection, lock=True)
        if (settings := _changed(locked.settings, given)) != locked.settings:
            catalog.store_settings(connection, locked, settings)
            if headers := list(overgrown(connection, settings, keys_in_collection(connection, locked.id))):
                rewrite_headers(connection, locked, headers, next_batch(connection))
                discard_dropped(connection, locked.id, [header.id for header in headers])
            else:
                log_change(connection, locked, None, 0, NO_KEYS)
    return get_collection(context, request)


def _changed(settings: CollectionSettings, changes: dict[str, Any]) -> CollectionSettings:
    checked = CreateCollection.parse(settings.model_dump() | changes)
    return CollectionSettings(**checked.model_dump(exclude={"exist_ok"}))


def list_collections(context: Context, request: Empty) -> CollectionList:
    found = context.database.read(catalog.list_collections)
    return CollectionList(
        collections=[_describe(context, each) for each in found if context.caller.covers(each.settings.name)]
    )


def get_collection(context: Context, request: InCollection) -> CollectionInfo:
    collection = context.database.read(lambda connection: catalog.find_collection(connection, request.collection))
    return _describe(context, collection)


def drop_collection(context: Context, request: InCollection) -> Empty:
    with context.database.transaction() as connection:
        catalog.drop_collection(connection, request.collection)
    context.replicas.forget(request.collection)
    return Empty()


def _describe(context: Context, collection: catalog.CollectionRow) -> CollectionInfo:
    index = context.replicas.of(collection).describe(collection.settings)
    return CollectionInfo(
        **collection.settings.model_dump(),
        count=collection.size,
        version=collection.version,
        index=index,
    )
