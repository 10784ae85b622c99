"""`lookalike keys`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lookalike.cli.options import client_of, connection_options, listing_by_default, taking_options_of
from lookalike.cli.output import complain, describe_time, print_json, print_table, say

if TYPE_CHECKING:
    from lookalike.model.keys import KeyInfo

app = typer.Typer(help="List, create or revoke named keys.")

Name = Annotated[str, typer.Argument(metavar="NAME")]


@app.command("list")
@taking_options_of(connection_options)
def list_keys(**arguments: Any) -> None:
    """List the named keys."""
    keys = client_of(arguments).keys()
    if arguments["as_json"]:
        print_json({"keys": keys})
    else:
        _print_keys(keys) if keys else say("There are no named keys. `lookalike keys create` makes one.")


listing_by_default(app, list_keys)


@app.command()
@taking_options_of(connection_options)
def create(
    name: Name,
    *,
    permission: Annotated[str | None, typer.Option(help="read (the default), write or admin.")] = None,
    collection: Annotated[list[str] | None, typer.Option(help="Only this collection. Repeat it for several.")] = None,
    **arguments: Any,
) -> None:
    """Make a key, and print it. It cannot be shown again."""
    made = client_of(arguments).create_key(name, permission, collection or None)
    if arguments["as_json"]:
        print_json(made)
    else:
        complain(f"This key can {made.permission} in {_scope(made)}. It cannot be shown again.")
        say(made.key or "")


@app.command()
@taking_options_of(connection_options)
def revoke(name: Name, **arguments: Any) -> None:
    """Refuse a key from now on."""
    revoked = client_of(arguments).revoke_key(name)
    print_json(revoked) if arguments["as_json"] else _print_keys([revoked])


def _scope(key: "KeyInfo") -> str:
    return ", ".join(key.collections) or "all collections"


def _print_keys(keys: Sequence["KeyInfo"]) -> None:
    print_table(
        ("name", "permission", "in", "created", "revoked"),
        (
            (
                key.name,
                key.permission,
                _scope(key),
                describe_time(key.created)[:10],
                describe_time(key.revoked)[:10] if key.revoked else "",
            )
            for key in keys
        ),
    )
