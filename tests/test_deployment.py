"""The compose file and the Dockerfile, as far as they can be checked without starting a container."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.test_docs import ROOT
from tests.test_foreign_clients import require

SECRETS = {"POSTGRES_PASSWORD": "p@ss/word", "LOOKALIKE_API_KEY": "a-key"}
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def configure(secrets):
    require(shutil.which("docker-compose"), "docker-compose is not installed")
    line = ["docker-compose", "--env-file", os.devnull, "--profile", "*", "config", "--format", "json"]
    return subprocess.run(line, cwd=ROOT, env={"PATH": os.environ["PATH"], **secrets}, capture_output=True, text=True)


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(missing):
    ended = configure(SECRETS | {missing: ""})
    assert ended.returncode
    assert missing in ended.stderr


def test_only_the_server_has_ports_and_only_on_loopback():
    services = json.loads(configure(SECRETS).stdout)["services"]
    ports = [(name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", ())]
    assert ports == [("server", "127.0.0.1")] * 2
    assert re.search(r"^USER [1-9]", DOCKERFILE, re.M)


def test_the_servers_command_and_health_check_run(new_database, tmp_path):
    service = json.loads(configure(SECRETS).stdout)["services"]["server"]
    here = {"DATABASE_URL": new_database(), "DATA_DIR": str(tmp_path), "PORT": "0", "GRPC_PORT": "0"}
    environment = os.environ | service["environment"] | {f"LOOKALIKE_{name}": value for name, value in here.items()}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    health_check = json.loads(re.search(r"^HEALTHCHECK .*\n +CMD (.*)", DOCKERFILE, re.M)[1])

    def is_healthy():
        return subprocess.run(health_check, env=environment, capture_output=True).returncode == 0

    assert not is_healthy()
    with subprocess.Popen(service["command"], env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert "ready" in server.stdout.readline()
            assert is_healthy()
        finally:
            server.terminate()
        assert server.wait() == 0
