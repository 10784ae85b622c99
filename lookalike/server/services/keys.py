"""Making, listing and revoking keys."""

from lookalike.model.base import Empty
from lookalike.model.keys import CreateKey, KeyInfo, KeyList, NamedKey
from lookalike.server.context import Context
from lookalike.server.keyring import digest_of, new_key
from lookalike.storage import api_keys


def create_key(context: Context, request: CreateKey) -> KeyInfo:
    key = new_key()
    with context.database.transaction() as connection:
        api_keys.add_key(connection, request, digest_of(key))
    return _refreshed(context, request.name).model_copy(update={"key": key})


def list_keys(context: Context, request: Empty) -> KeyList:
    return KeyList(keys=context.keyring.refresh())


def revoke_key(context: Context, request: NamedKey) -> KeyInfo:
    with context.database.transaction() as connection:
        api_keys.revoke_key(connection, request.name)
    return _refreshed(context, request.name)


def get_own_key(context: Context, request: Empty) -> KeyInfo:
    return context.caller


def _refreshed(context: Context, name: str) -> KeyInfo:
    return next(key for key in context.keyring.refresh() if key.name == name)
