"""A real PostgreSQL, and real servers on loopback."""

import itertools
import os
import time
from contextlib import contextmanager

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import lookalike
from lookalike.server.running import Settings, running
from lookalike.storage.cluster import PrivateCluster

numbers = itertools.count()


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """No test may find, or change, the server of whoever runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("LOOKALIKE_") and name != "LOOKALIKE_POSTGRES_BIN":
                patch.delenv(name)
        patch.setenv("LOOKALIKE_DATA_DIR", str(tmp_path_factory.mktemp("unused")))
        yield


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    """A superuser's connection, and its URL."""
    with (
        PrivateCluster(tmp_path_factory.mktemp("postgres")) as cluster,
        psycopg.connect(cluster.url, autocommit=True) as connection,
    ):
        connection.execute("CREATE ROLE ordinary LOGIN")
        yield connection, cluster.url


@pytest.fixture(scope="session")
def new_database(postgres):
    """Makes an empty database, and gives its URL for an unprivileged role."""

    def make(options="OWNER ordinary"):
        name = f"test{next(numbers)}"
        postgres[0].execute(f"CREATE DATABASE {name} {options}")
        return make_conninfo(postgres[1], dbname=name, user="ordinary")

    return make


@pytest.fixture(scope="session")
def start_server():
    @contextmanager
    def start(directory, url):
        with (
            running(Settings(directory, url, port=0, grpc_port=0)) as server,
            lookalike.connect(server.addresses.grpc, server.key) as client,
        ):
            yield server, client

    return start


@pytest.fixture(scope="session")
def server_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="session")
def server(server_directory, new_database):
    with running(Settings(server_directory, new_database(), port=0, grpc_port=0)) as started:
        yield started


@pytest.fixture(scope="session")
def clients(server):
    with (
        lookalike.connect(server.addresses.grpc, server.key) as grpc,
        lookalike.connect(server.addresses.rest, server.key) as rest,
    ):
        yield {"grpc": grpc, "rest": rest}


@pytest.fixture(params=["grpc", "rest"])
def db(request, clients):
    return clients[request.param]


@pytest.fixture
def name():
    """For a collection of the test's own."""
    return f"c{next(numbers)}"


@pytest.fixture(scope="session")
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return wait


def pytest_make_parametrize_id(val, argname):
    """A file's bytes make a poor name, and may differ between the processes that share the tests."""
    return argname if isinstance(val, bytes) else None
