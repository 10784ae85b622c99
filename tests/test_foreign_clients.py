"""The manual's examples that need other programs: grpcurl, and a client in JavaScript."""

import json
import os
import re
import shutil
import subprocess

import pytest

from tests.test_docs import ROOT

NODE_EXAMPLE = ROOT / "examples" / "node"


def require(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def output_of(line, server, **options):
    environment = os.environ | {"LOOKALIKE_API_KEY": server.key, "no_proxy": "*"}
    ended = subprocess.run(line, env=environment, capture_output=True, text=True, timeout=120, **options)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def test_the_grpcurl_example(server, clients):
    require(shutil.which("grpcurl"), "grpcurl is not installed")
    (example,) = re.findall(r"^```\w+\n(grpcurl .*?)^```", (ROOT / "docs" / "interfaces.md").read_text(), re.M | re.S)
    assert "127.0.0.1:8751" in example
    collection = clients["grpc"].create_collection("by-grpcurl", 4)
    collection.upsert([[0, 1, 3, 0], [0, 1, 2, 0]], ["peak", "other"], [{"label": "V"}, {"label": "N"}])
    address = server.addresses.grpc.removeprefix("grpc://")
    script = example.replace("127.0.0.1:8751", address).replace("by-curl", "by-grpcurl")
    (match,) = json.loads(output_of(script, server, shell=True))["matches"]
    assert (match["id"], match["distance"]) == ("peak", collection.search([0, 1, 2, 0]).matches[1].distance)


def test_the_client_in_javascript(server):
    require(shutil.which("node"), "Node.js is not installed")
    require((NODE_EXAMPLE / "node_modules").exists(), "`npm install` has not been run in examples/node")
    line = ["node", NODE_EXAMPLE / "search.js", server.addresses.grpc.removeprefix("grpc://")]
    assert output_of(line, server) == "peak 1 V\ndip 5 N\n"
