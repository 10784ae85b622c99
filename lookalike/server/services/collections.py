"""Creating, describing and dropping collections."""

from lookalike.model.base import Empty, InCollection
from lookalike.model.collections import CollectionInfo, CollectionList, CollectionSettings, CreateCollection
from lookalike.model.documents import dump_json, quoted
from lookalike.model.errors import AlreadyExistsError
from lookalike.server.context import Context
from lookalike.storage import catalog


def create_collection(context: Context, request: CreateCollection) -> CollectionInfo:
    settings = CollectionSettings(**request.model_dump(exclude={"exist_ok"}))
    with context.database.transaction() as connection:
        created = catalog.create_collection(connection, settings)
        collection = catalog.find_collection(connection, settings.name)
    if not created:
        differences = [
            f"{name} {dump_json(value).decode()}"
            for name, value in collection.settings
            if value != getattr(settings, name)
        ]
        if differences or not request.exist_ok:
            how = f", with {' and '.join(differences)}" if differences else ""
            raise AlreadyExistsError(f"collection {quoted(settings.name)} exists already{how}")
    return _describe(context, collection)


def list_collections(context: Context, request: Empty) -> CollectionList:
    collections = context.database.read(catalog.list_collections)
    return CollectionList(collections=[_describe(context, collection) for collection in collections])


def get_collection(context: Context, request: InCollection) -> CollectionInfo:
    collection = context.database.read(lambda connection: catalog.find_collection(connection, request.collection))
    return _describe(context, collection)


def drop_collection(context: Context, request: InCollection) -> Empty:
    with context.database.transaction() as connection:
        catalog.drop_collection(connection, request.collection)
    return Empty()


def _describe(context: Context, collection: catalog.CollectionRow) -> CollectionInfo:
    return CollectionInfo(
        **collection.settings.model_dump(),
        count=collection.size,
        version=collection.version,
        index=context.replicas.of(collection).describe(),
    )
