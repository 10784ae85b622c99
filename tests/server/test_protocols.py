"""REST and gRPC as programs in other languages meet them, and the key."""

import base64
import http.client
import json
import os
import re
import stat
import subprocess
import sys
from urllib.parse import urlsplit

import grpc
import numpy as np
import pytest
import urllib3
from google.protobuf.json_format import MessageToDict, ParseDict
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

import lookalike
from lookalike.model.local_server import running_server
from lookalike.model.operations import OPERATIONS, SERVICE
from lookalike.proto import lookalike_pb2 as messages
from lookalike.server.running import Settings, running


@pytest.fixture
def rest(server):
    with urllib3.connection_from_url(server.addresses.rest, retries=False) as pool:

        def send(route, body=None, key=server.key):
            headers = {"Authorization": f"Bearer {key}"} if key else {}
            return pool.request(
                *route.split(), body=json.dumps(body) if isinstance(body, dict) else body, headers=headers
            )

        yield send


@pytest.fixture
def channel(server):
    with grpc.insecure_channel(
        server.addresses.grpc.removeprefix("grpc://"), [("grpc.enable_http_proxy", 0)]
    ) as opened:
        yield opened


@pytest.fixture
def rpc(server, channel):
    def send(method, payload, key=server.key):
        kind = channel.stream_unary if isinstance(payload, list) else channel.unary_unary
        payload = iter(payload) if isinstance(payload, list) else payload
        return kind(f"/{SERVICE}/{method}")(payload, metadata=[("authorization", f"Bearer {key}")] if key else [])

    return send


def test_plain_numbers_and_packed_bytes_work_over_rest(rest, name):
    rest("POST /v1/collections", {"name": name, "length": 2, "normalize": False})
    packed = {
        "dtype": "float32",
        "shape": [2],
        "data": base64.b64encode(np.float32([0.1, 0]).tobytes()).decode(),
    }
    series = [{"id": "a", "values": [3, 4], "metadata": {"n": 1}}, {"id": "b", "values": packed}]
    assert rest(f"POST /v1/collections/{name}/series", {"series": series}).json()["stored"] == 2
    found = rest(f"POST /v1/collections/{name}/search", {"query": [0, 0], "k": 10}).json()
    assert found["matches"][1] == {"id": "a", "distance": 5, "metadata": {"n": 1}}
    assert rest(f"GET /v1/collections/{name}/series/get?id=b").json()["values"] == [float(np.float32(0.1)), 0]
    assert rest(f"GET /v1/collections/{name}/series/get?id=b&packed=true").json()["values"] == packed


def test_plain_numbers_work_over_grpc(rpc, name):
    def call(method, request, fields, result):
        return MessageToDict(result.FromString(rpc(method, ParseDict(fields, request()).SerializeToString())))

    call(
        "CreateCollection",
        messages.CreateCollectionRequest,
        {"name": name, "length": 2},
        messages.CollectionInfo,
    )
    series = [{"id": "a", "values": {"values": [3, 4]}, "metadata": '{"n": 1}'}]
    call("Upsert", messages.UpsertRequest, {"collection": name, "series": series}, messages.Stored)
    request = {"collection": name, "query": {"values": [1, 0]}, "withValues": True}
    (match,) = call("Search", messages.SearchRequest, request, messages.SearchResult)["matches"]
    assert (match["distance"], match["metadata"], match["values"]["values"]) == (8**0.5, '{"n":1}', [3, 4])


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("POST {}/search", {"query": [1, 2], "kk": 3}, 400, 'unknown field "kk"'),
        ("POST {}/search?k=3", {"query": [1, 2]}, 400, "not in the query string"),
        ("POST {}/search", '{"query": [NaN, 2]}', 400, "write null for NaN"),
        ("POST {}/search", "[1, 2]", 400, "must be a JSON object"),
        ("POST {}/search", "[" * 100_000, 400, "not valid JSON"),
        ("POST {}/search", {"query": {"dtype": "float32", "data": "AAAA"}}, 400, "not a whole number"),
        ("POST {}/search", {"query": {"dtype": "float32", "data": "!"}}, 400, "base64"),
        ("POST {}/search", {"query": [1, 2], "collection": "other"}, 400, "the path names"),
        (
            "POST {}/series",
            {"series": [{"id": "a", "value": [1, 2]}]},
            400,
            r'unknown field "series\[0\].value"',
        ),
        ("POST {}/series", {"batch": {"values": [[1, 2], [1]]}}, 400, "rows are ragged"),
        ("POST {}/series/load", {"batch": {"values": [[1, 2]]}}, 400, 'before a part with "last"'),
        ("POST {}/series/load", "", 400, "the stream is empty"),
        ("POST {}/cluster", {"ids": []}, 400, "ids is empty"),
        ("GET {}/series/get", None, 400, "id: Field required"),
        ("GET {}/nothing", None, 404, "no route"),
        ("PUT {}/search", None, 405, "no route"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_rest_errors_are_problem_documents(rest, name, route, body, status, cause):
    rest("POST /v1/collections", {"name": name, "length": 2})
    reply = rest(route.format(f"/v1/collections/{name}"), body)
    assert (reply.status, reply.json()["status"]) == (status, status)
    assert reply.headers["content-type"] == "application/problem+json"
    assert re.search(cause, reply.json()["detail"])
    assert rest(f"GET /v1/collections/{name}").json()["count"] == 0


@pytest.mark.parametrize(
    ("method", "tail", "cause"),
    [
        ("Search", b"\xf8\x07\x01", "unknown field number 127"),
        ("Search", b"\xff", "not a valid SearchRequest"),
        ("Search", messages.SearchRequest(filter="{").SerializeToString(), "filter is not valid JSON"),
        (
            "Load",
            messages.LoadPart(series=[{"values": {"values": [1, 2]}}]).SerializeToString(),
            'with "last"',
        ),
    ],
)
def test_grpc_errors_have_a_status_and_a_cause(rpc, clients, name, method, tail, cause):
    collection = clients["grpc"].create_collection(name, 2)
    payload = messages.CollectionRequest(collection=name).SerializeToString() + tail
    with pytest.raises(grpc.RpcError) as caught:
        rpc(method, [payload] if method == "Load" else payload)
    assert caught.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert cause in caught.value.details()
    assert collection.count() == 0


def test_an_oversized_body_is_refused_before_it_is_sent(server):
    connection = http.client.HTTPConnection(urlsplit(server.addresses.rest).netloc)
    headers = {"Authorization": f"Bearer {server.key}", "Content-Length": str(2**30)}
    connection.request("POST", "/v1/collections/any/series", headers=headers)
    assert connection.getresponse().status == 413
    connection.close()


def test_health_and_reflection_need_no_key(rest, channel):
    assert rest("GET /healthz", key=None).status == rest("GET /readyz", key=None).status == 200
    status = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=SERVICE)).status
    assert status == health_pb2.HealthCheckResponse.SERVING
    question = reflection_pb2.ServerReflectionRequest(file_containing_symbol=SERVICE)
    (reply,) = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo(iter([question]))
    assert messages.DESCRIPTOR.serialized_pb in reply.file_descriptor_response.file_descriptor_proto


def test_the_docs_page_needs_nothing_from_another_host(rest):
    links = re.findall(r'(?:src|href)="([^"]+)"', rest("GET /docs", key=None).data.decode())
    assert links
    assert all(link.startswith("/") and rest(f"GET {link}", key=None).status == 200 for link in links)


def test_every_example_in_the_openapi_document_works(rest):
    document = rest("GET /openapi.json", key=None).json()
    assert set(re.findall(r"schemas/(\w+)", json.dumps(document))) <= set(document["components"]["schemas"])
    rest("POST /v1/collections", {"name": "grown"})
    job = monitor = None
    # Series are stored, then analysed; then the last job is used; and then things are removed.
    for operation in sorted(
        OPERATIONS,
        key=lambda each: (
            each.method == "DELETE",
            each.name == "DropCollection",
            each.slow or "{job}" in each.path or "onitor" in each.result.__name__,
            "{job}" in each.path,
            each.name == "CancelJob",
        ),
    ):
        if "Webhook" in operation.name:  # These need a receiver, and have tests with one.
            continue
        described = document["paths"][operation.path][operation.method.lower()]
        (content,) = described.get("requestBody", {"content": {"": {}}})["content"].values()
        example = content.get("example")
        grown = "Append" in operation.name or "Retention" in operation.name or (example or {}).get("id") == "lead"
        path = operation.path.format(collection="grown" if grown else "shapes", job=job, monitor=monitor, name="ward-3")
        query = "?id=peak" if any(each["name"] == "id" for each in described["parameters"]) else ""
        reply = rest(f"{operation.method} {path}{query}", example)
        assert reply.status == 200, (operation.name, reply.data)
        monitor = reply.json()["id"] if operation.name == "CreateSketch" else monitor
        if operation.slow and "{collection}" in operation.path:
            result = rest(f"GET /v1/jobs/{reply.json()['id']}/result?wait=60").json()
            assert operation.kind in result, result
            job = reply.json()["id"] if operation.kind == "cluster" else job


def test_the_local_key_is_private_and_goes_to_its_own_server_alone(server, server_directory, new_database, tmp_path):
    assert stat.S_IMODE((server_directory / "admin.key").stat().st_mode) == 0o600
    for url in (None, server.addresses.rest, server.addresses.grpc.replace("127.0.0.1", "localhost")):
        with lookalike.connect(url, data_dir=server_directory) as client:
            assert isinstance(client.collections(), list)
    # This server would accept the key, so its refusal shows that none was sent.
    with (
        running(Settings(tmp_path, new_database(), server.key, port=0, grpc_port=0)) as other,
        lookalike.connect(other.addresses.rest, data_dir=server_directory) as client,
        pytest.raises(lookalike.AuthenticationError, match="a key is needed"),
    ):
        client.collections()
    assert running_server(tmp_path) is None
    for url in other.addresses:
        with (
            lookalike.connect(url) as client,
            pytest.raises(lookalike.UnavailableError, match="no answer from"),
        ):
            client.collections()


def test_a_second_server_cannot_take_the_directory_or_the_ports(server, server_directory, tmp_path):
    port, grpc_port = (urlsplit(url).port for url in server.addresses)
    for cause, settings in {
        "another server is using": Settings(server_directory, port=0, grpc_port=0),
        "another --port": Settings(tmp_path, port=port, grpc_port=0),
        "another --grpc-port": Settings(tmp_path, port=0, grpc_port=grpc_port),
    }.items():
        with pytest.raises(lookalike.UnavailableError, match=cause), running(settings):
            pass
    assert running_server(server_directory) == server.addresses


def test_the_grpc_client_leaves_no_trace_in_the_environment_and_prints_nothing(server, server_directory):
    code = "import os, sys, lookalike; lookalike.connect(data_dir=sys.argv[1]).collections(); print(*os.environ)"
    output = subprocess.run([sys.executable, "-c", code, server_directory], capture_output=True, text=True, check=True)
    assert ("GRPC_EXPERIMENTS" in output.stdout, output.stderr) == ("GRPC_EXPERIMENTS" in os.environ, "")
