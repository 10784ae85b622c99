"""What a key may do. Every request of either transport passes through here, and nothing else decides."""

from typing import Any, get_args

from lookalike.model import operations
from lookalike.model.base import Request
from lookalike.model.documents import quoted
from lookalike.model.errors import PermissionDeniedError
from lookalike.model.keys import KeyInfo, Permission
from lookalike.model.operations import Operation
from lookalike.storage import jobs, monitors
from lookalike.storage.database import Database

# The admin key's name is one that no other can have.
ADMIN = KeyInfo(name="(admin)", permission="admin")

_RANKS = {permission: rank for rank, permission in enumerate(get_args(Permission))}
# These may name no collection. They touch none then, or give only what is in the caller's scope.
_FOR_ANY_SCOPE = {
    operation.name
    for operation in (
        operations.GET_OWN_KEY,
        operations.LIST_COLLECTIONS,
        operations.LIST_JOBS,
        operations.LIST_MONITORS,
        operations.LIST_EVENTS,
        operations.REPRESENT,
        operations.SAX_WORDS,
        operations.SEGMENTS,
    )
}
_ENDING_A_JOB = {operations.CANCEL_JOB.name, operations.DELETE_JOB.name}


def require(key: KeyInfo, permission: Permission, action: str) -> None:
    if _RANKS[key.permission] < _RANKS[permission]:
        raise PermissionDeniedError(
            f'{action} needs {permission} permission; the key "{key.name}" has {key.permission}'
        )


def require_collection(key: KeyInfo, collection: str | None, action: str) -> None:
    """None stands for the whole server."""
    if key.collections and collection not in key.collections:
        needed = "a key for all collections" if collection is None else f"a key for the collection {quoted(collection)}"
        raise PermissionDeniedError(f'{action} needs {needed}, which "{key.name}" is not')


def authorize(database: Database, key: KeyInfo, operation: Operation[Any, Any], request: Request) -> None:
    """What depends on the request's fields. The operation's own permission is checked before any is read."""
    fields = vars(request)
    if fields.get("store_as"):
        require(key, "write", "store_as")
    ends_a_job = operation.name in _ENDING_A_JOB and key.permission == "read"
    if not key.collections and not ends_a_job:
        return
    touched = [fields.get("collection"), fields.get("other_collection")]
    if operation is operations.CREATE_COLLECTION:
        touched.append(fields["name"])
    if fields.get("monitor") and operation.permission != "admin":
        touched.append(database.read(lambda connection: monitors.owner_of(connection, fields["monitor"])))
        if not key.covers(str(touched[-1])):
            raise PermissionDeniedError(f'the monitor is in a collection that the key "{key.name}" is not for')
    if "job" in fields:
        job, owner = database.read(lambda connection: jobs.find_job(connection, fields["job"], "owner"))
        if not all(map(key.covers, job.collections)):
            raise jobs.no_such_job(job.id)
        touched.append(job.collection)
        if ends_a_job and owner != key.name:
            require(key, "write", "ending another key's job")
    named = [] if operation is operations.CREATE_WEBHOOK else [each for each in touched if each]
    for collection in named or ([] if operation.name in _FOR_ANY_SCOPE else [None]):
        require_collection(key, collection, operation.name)
