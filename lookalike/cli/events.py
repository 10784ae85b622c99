"""`lookalike events` and `lookalike webhooks`."""

from typing import Annotated, Any

import typer

from lookalike.cli.options import client_of, connection_options, listing_by_default, taking_options_of
from lookalike.cli.output import print_json, print_table, say
from lookalike.cli.reports import describe_episode

Collection = Annotated[str | None, typer.Option(help="Only this collection's events.")]
Monitor = Annotated[str | None, typer.Option(help="Only this monitor's.")]
Cursor = Annotated[int | None, typer.Option(help="Start after the event with this cursor.")]

webhooks = typer.Typer(help="Have events posted to an address that the admin has allowed.")


@taking_options_of(connection_options)
def events(
    *,
    collection: Collection = None,
    monitor: Monitor = None,
    cursor: Cursor = None,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on printing events as they come.")] = False,
    only_new: Annotated[bool, typer.Option("--only-new", help="Start after the latest.")] = False,
    **arguments: Any,
) -> None:
    """Print the events that monitors have raised, one on each line, beginning with its cursor."""
    for event in client_of(arguments).events(
        cursor, follow=follow, only_new=only_new, collection=collection, monitor=monitor
    ):
        if arguments["as_json"]:
            print_json(event)
        else:
            source = f"{event.kind} {event.monitor}  {event.collection}  {event.series}"
            say(f"{event.cursor}  {source}  {describe_episode(event)}")


@webhooks.command("list")
@taking_options_of(connection_options)
def list_webhooks(**arguments: Any) -> None:
    """List the webhooks."""
    found = client_of(arguments).webhooks()
    rows = [
        (each.id, each.url, each.collection or "", each.monitor or "", each.cursor, each.error or "") for each in found
    ]
    if arguments["as_json"]:
        print_json({"webhooks": found})
    else:
        print_table(("webhook", "url", "collection", "monitor", "cursor", ""), rows) if rows else say(
            "There are no webhooks."
        )


listing_by_default(webhooks, list_webhooks)


@webhooks.command()
@taking_options_of(connection_options)
def create(
    address: Annotated[str, typer.Argument(metavar="URL")],
    *,
    collection: Collection = None,
    monitor: Monitor = None,
    cursor: Cursor = None,
    **arguments: Any,
) -> None:
    """Post each new event to an address."""
    hook = client_of(arguments).create_webhook(address, collection=collection, monitor=monitor, cursor=cursor)
    print_json(hook) if arguments["as_json"] else say(f"Webhook {hook.id}. Its secret is shown only now: {hook.secret}")


@webhooks.command()
@taking_options_of(connection_options)
def delete(webhook: Annotated[str, typer.Argument(metavar="WEBHOOK")], **arguments: Any) -> None:
    """Delete a webhook."""
    client_of(arguments).delete_webhook(webhook)
    print_json({}) if arguments["as_json"] else say(f"Deleted webhook {webhook}.")
