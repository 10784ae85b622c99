"""One scheduler and one server for all these tests. Each test gets two live workers, whatever the last one killed."""

from typing import NamedTuple

import pytest

import lookalike
from lookalike.server.running import Server, Settings, running
from tests.dask_cluster import Cluster


class Site(NamedTuple):
    cluster: Cluster
    server: Server
    db: lookalike.Client
    database_url: str

    @property
    def link(self):
        return self.server.context.replicas.shards.require_cluster("").link


@pytest.fixture(scope="package")
def _site(tmp_path_factory, new_database):
    url, folder = new_database(), tmp_path_factory.mktemp("cluster")
    with Cluster(folder / "dask", url) as cluster:
        cluster.add_worker()
        cluster.add_worker()
        settings = Settings(folder / "server", url, port=0, grpc_port=0, scheduler=cluster.address, index_limit=10**6)
        with running(settings) as server, lookalike.connect(server.addresses.grpc, server.key) as client:
            yield Site(cluster, server, client, url)


@pytest.fixture
def site(_site, wait_until):
    wait_until(lambda: len(_site.link.workers) <= len(_site.cluster.workers))
    while len(_site.cluster.workers) < 2:
        _site.cluster.add_worker()
    wait_until(lambda: len(_site.link.workers) == 2)
    return _site
