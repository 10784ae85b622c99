"""Named keys, on every route and RPC; and TLS."""

import itertools
import logging

import grpc
import numpy as np
import psycopg
import pytest
import trustme
import urllib3

import lookalike
from lookalike.cli.logs import Formatter
from lookalike.model.json_bodies import to_json
from lookalike.model.operations import FOLLOW_EVENTS, OPERATIONS, SERVICE
from lookalike.proto.convert import codecs
from lookalike.server.rest.openapi import _EXAMPLES
from lookalike.server.running import Settings, running

EVERY = [*OPERATIONS, FOLLOW_EVENTS]
WEAKER = {"write": "read", "admin": "write"}
# These give only what a key's collections hold, or touch none.
FILTERED = {"ListCollections", "ListJobs", "ListMonitors", "ListEvents", "FollowEvents", "GetOwnKey"}
numbers = itertools.count()


@pytest.fixture(scope="module")
def wards(clients):
    """Two collections, each with a job, a monitor and an event."""
    made = {}
    for ward in ("ward-a", "ward-b"):
        collection = clients["grpc"].create_collection(ward)
        collection.append("lead", np.random.default_rng(0).normal(size=60))
        watch = collection.create_watch("lead", collection.get("lead", 9, 9).values, 0.001, events_from=0)
        made[ward] = {"collection": ward, "job": collection.profile("lead", 5).id, "monitor": watch.id}
    yield made
    for ward in made:
        clients["grpc"].drop_collection(ward)


@pytest.fixture
def new_key(clients):
    return lambda *arguments: clients["grpc"].create_key(f"key{next(numbers)}", *arguments)


@pytest.fixture
def connect(server, db, new_key):
    """With a new key, over the transport of `db`."""
    opened = []

    def as_key(*arguments):
        opened.append(lookalike.connect(db._transport.url, new_key(*arguments).key))
        return opened[-1]

    yield as_key
    for client in opened:
        client.close()


@pytest.fixture
def attempt(server):
    """The error codes that REST and gRPC give for an operation's example, aimed at one ward."""
    with (
        urllib3.connection_from_url(server.addresses.rest) as pool,
        grpc.insecure_channel(
            server.addresses.grpc.removeprefix("grpc://"), [("grpc.enable_http_proxy", 0)]
        ) as channel,
    ):

        def send(operation, key, ward):
            known = ward | {"name": ward["collection"], "webhook": "any"}
            fields = dict(_EXAMPLES.get(operation.name, {}))
            fields |= {name: known[name] for name in operation.request.model_fields if name in known}
            fields |= {"id": "lead"} if "id" in operation.request.model_fields and not operation.has_body else {}
            fields |= {"url": server.addresses.rest} if "url" in fields else {}
            request, authorization = operation.request.parse(fields), {"authorization": f"Bearer {key}"} if key else {}

            path = operation.path.format_map(known)
            options = {"body": to_json(request, True)} if operation.has_body else {"fields": fields}
            reply = pool.request(operation.method, path, headers=authorization, **options)
            kind = (
                "stream_unary"
                if operation.streamed
                else "unary_stream"
                if operation is FOLLOW_EVENTS
                else "unary_unary"
            )
            message = codecs(operation.name)[0].encode(request, True)
            with pytest.raises(grpc.RpcError) as caught:
                next(
                    getattr(channel, kind)(f"/{SERVICE}/{operation.name}")(
                        iter([message]) if operation.streamed else message, metadata=list(authorization.items())
                    )
                )
            return {reply.json()["type"].rpartition(":")[2], dict(caught.value.trailing_metadata())["lookalike-error"]}

        yield send


@pytest.mark.parametrize("operation", EVERY, ids=lambda operation: operation.name)
def test_every_route_and_rpc_refuses_no_key_and_too_weak_a_key(attempt, wards, new_key, clients, operation):
    revoked = new_key("admin")
    clients["rest"].revoke_key(revoked.name)
    for key in (None, "wrong", "lk_" + "0" * 48, revoked.key):
        assert attempt(operation, key, wards["ward-a"]) == {"unauthenticated"}
    if operation.permission in WEAKER:
        assert attempt(operation, new_key(WEAKER[operation.permission]).key, wards["ward-a"]) == {"permission-denied"}
    if operation.name not in ("ListCollections", "GetOwnKey"):
        # Another ward's jobs are not even known to exist.
        expected = "not-found" if "job" in operation.request.model_fields else "permission-denied"
        assert attempt(operation, new_key("admin", ["ward-b"]).key, wards["ward-a"]) == {expected}


def test_a_key_for_some_collections_sees_nothing_of_the_others(db, connect, wards):
    client = connect("admin", ["ward-a"])
    join = db.collection("ward-a").profile("lead", 5, other="lead", other_collection="ward-b")
    assert [each.name for each in client.collections()] == ["ward-a"]
    assert {each.collection for each in [*client.jobs(), *client.monitors(), *client.events()]} == {"ward-a"}
    assert join.id not in [each.id for each in client.jobs("ward-a")]
    with pytest.raises(lookalike.NotFoundError):
        client.job(join.id)
    for refused in (
        lambda: client.collection("ward-a").profile("lead", 5, other="lead", other_collection="ward-b"),
        lambda: client.create_key("wider", "admin", ["ward-a"]),
        lambda: client.events(monitor=wards["ward-b"]["monitor"], collection="ward-a"),
        lambda: client.create_webhook(db._transport.url, collection="ward-a"),
    ):
        with pytest.raises(lookalike.PermissionDeniedError):
            refused()
    assert connect("read", ["ward-a", "ward-b"]).job(join.id).result().window == 5


def test_a_reader_runs_and_ends_its_own_jobs_but_changes_nothing(db, connect, name):
    db.create_collection(name, 8).upsert(np.eye(8), range(8))
    reader, other, writer = connect("read"), connect("read"), connect("write", [name])
    job = reader.collection(name).cluster(2)
    for refused in (
        lambda: reader.collection(name).cluster(2, store_as="x"),
        lambda: job.assign(ids=["1"], store_as="x"),
        other.job(job.id).delete,
    ):
        with pytest.raises(lookalike.PermissionDeniedError, match="needs write permission"):
            refused()
    assert job.cancel().state == "succeeded"
    assert writer.collection(name).cluster(2, store_as="x").result().stored == 8
    writer.job(job.id).delete()
    assert (reader.own_key().permission, writer.own_key().collections) == ("read", [name])


def test_keys_are_stored_hashed_and_revoked_on_every_server(tmp_path, new_database, start_server, wait_until):
    def works(client):
        try:
            return client.collections() == []
        except lookalike.AuthenticationError:
            return False

    with (
        start_server(tmp_path / "one", url := new_database()) as (_, admin),
        start_server(tmp_path / "two", url) as (two, _),
    ):
        key = admin.create_key("night-shift").key
        with pytest.raises(lookalike.AlreadyExistsError):
            admin.create_key("night-shift")
        listed = admin.keys()
        with psycopg.connect(url) as connection:
            assert key[3:] not in str(connection.execute("SELECT keys::text FROM lookalike_keys keys").fetchall())
        assert [(each.name, each.key) for each in listed] == [("night-shift", None)]
        with lookalike.connect(two.addresses.rest, key) as client:
            wait_until(lambda: works(client))
            admin.revoke_key("night-shift")
            wait_until(lambda: not works(client))
            assert admin.create_key("night-shift").key != key
            assert not works(client)


def test_no_key_or_password_reaches_the_log_or_an_error(server, db, new_key, caplog):
    caplog.set_level(logging.DEBUG, "lookalike")
    key = new_key().key
    for given in (key, key[:-1], server.key + "0"):
        with lookalike.connect(db._transport.url, given) as client, pytest.raises(lookalike.LookalikeError) as caught:
            client.drop_collection("any")
        assert given[3:20] not in str(caught.value) + repr(client)
    logged = "".join(map(Formatter(as_json=True).format, caplog.records))
    assert '"code":"permission-denied"' in logged
    assert key[3:20] not in logged
    assert server.key not in logged

    slip = logging.makeLogRecord({"msg": f"{key} postgresql://me:hunter2@host/db password='hunter 2' password=hunter2"})
    assert Formatter(as_json=False).format(slip).endswith("lk_*** postgresql://***@host/db password=*** password=***")


def test_both_ports_speak_tls_and_a_certificate_is_checked(tmp_path, new_database):
    authority, (trusted, stranger, pem) = trustme.CA(), (tmp_path / each for each in ("ca", "other", "pem"))
    authority.cert_pem.write_to_path(trusted)
    trustme.CA().cert_pem.write_to_path(stranger)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    with (
        pytest.raises(lookalike.InvalidInputError, match="for TLS"),
        running(Settings(tmp_path, tls_cert=pem, tls_key=trusted)),
    ):
        pass
    with running(Settings(tmp_path, new_database(), port=0, grpc_port=0, tls_cert=pem, tls_key=pem)) as server:
        with lookalike.connect(data_dir=tmp_path) as local:
            local.create_collection("c")
        for url in server.addresses:
            with lookalike.connect(url, server.key, ca_file=trusted) as client:
                assert client.collection("c").count() == 0
            for address, ca_file in ((url, stranger), (url, None), (url.replace("s://", "://"), None)):
                with (
                    lookalike.connect(address, server.key, ca_file=ca_file) as client,
                    pytest.raises(lookalike.UnavailableError),
                ):
                    client.collections()
