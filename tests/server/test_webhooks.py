import base64
import hmac
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import lookalike
from lookalike.server.running import Settings, running
from tests.server.test_monitors import SHAPE, STARTS, VALUES


@contextmanager
def receiver(answer=lambda count: (204, {})):
    """Gives its URL, and the headers and body of each request so far."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append((self.headers, self.rfile.read(int(self.headers["content-length"]))))
            status, headers = answer(len(received))
            self.send_response(status)
            for header in (headers | {"content-length": "0"}).items():
                self.send_header(*header)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", received
        finally:
            server.shutdown()


@contextmanager
def serving(directory, url, *allowed):
    with (
        running(Settings(directory, url, port=0, grpc_port=0, allow_webhook=allowed)) as server,
        lookalike.connect(server.addresses.rest, server.key) as client,
    ):
        yield client


def raise_events(client):
    collection = client.create_collection("c")
    collection.append("a", VALUES)
    collection.create_watch("a", SHAPE, 0.3, events_from=0)


def test_events_are_signed_and_retried_in_order_by_one_of_two_servers(tmp_path, new_database, wait_until):
    url = new_database()
    with (
        receiver(lambda count: (500 if count == 2 else 204, {})) as (address, received),
        serving(tmp_path / "one", url, address) as client,
        serving(tmp_path / "two", url, address),
    ):
        hook = client.create_webhook(f"{address}/in?token=1")
        raise_events(client)
        wait_until(lambda: client.webhooks()[0].cursor == 5)
        assert (client.webhooks()[0].secret, client.webhooks()[0].failures) == (None, 0)
        client.delete_webhook(hook.id)
        assert client.webhooks() == []
    assert [json.loads(body)["offset"] for _, body in received] == [*STARTS[:2], *STARTS[1:]]
    assert received[1][0]["webhook-id"] == received[2][0]["webhook-id"] != received[0][0]["webhook-id"]
    for headers, body in received:
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        digest = hmac.digest(base64.b64decode(hook.secret.removeprefix("whsec_")), signed, "sha256")
        assert headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"


def test_a_receiver_that_hangs_or_redirects_holds_up_nobody_and_leads_nowhere(tmp_path, new_database, wait_until):
    release = threading.Event()
    with (
        receiver() as (good, delivered),
        receiver() as (elsewhere, strayed),
        receiver(lambda _: (307, {"location": elsewhere})) as (redirecting, _),
        receiver(lambda _: (release.wait() and 204, {})) as (hanging, _),
        serving(tmp_path, new_database(), good, redirecting, hanging) as client,
    ):
        try:
            for address in (hanging, redirecting, good):
                client.create_webhook(address)
            raise_events(client)
            wait_until(lambda: len(delivered) == 5 and client.webhooks()[1].error == "the answer was 307")
            assert (client.webhooks()[0].cursor, strayed) == (0, [])
        finally:
            release.set()


def test_only_allowed_addresses_are_taken_or_posted_to(db, tmp_path, new_database):
    url = new_database()
    with receiver() as (address, received), receiver() as (other, _):
        with pytest.raises(lookalike.InvalidInputError, match="--allow-webhook"):
            db.create_webhook(address)
        with serving(tmp_path, url, f"{address}/in/") as client:
            outside = ("", "/inner", "/in/../out", "/in/%2e%2e/out", f"@{other.removeprefix('http://')}/in")
            for refused in (
                *(address + each for each in outside),
                f"{other}/in",
                f"{address}/in".replace("http", "https"),
            ):
                with pytest.raises(lookalike.InvalidInputError, match=r"not allowed|not a plain"):
                    client.create_webhook(refused)
            client.create_webhook(f"{address}/in/deeper")
        with serving(tmp_path, url, other) as client:
            raise_events(client)
            assert (len(list(client.events())), client.webhooks()[0].error) == (
                5,
                "this server does not allow its address",
            )
    assert received == []
