"""Reaching a scheduler."""

import dask
import pytest
import trustme

import lookalike
from lookalike.mining.execution import LocalThreads, Run
from lookalike.server.cluster.executor import DaskExecutor
from lookalike.server.cluster.link import Link
from tests.dask_cluster import Cluster, process_of


@pytest.mark.parametrize("address", ["", "127.0.0.1", "http://127.0.0.1:8786", "tcp://:8786", "tcp://127.0.0.1:port"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(lookalike.InvalidInputError, match="looks like tcp://HOST:8786"):
        Link(address)


def test_tls_admits_only_certificates_of_the_clusters_authority(tmp_path, wait_until):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    for name, issuer in (("member", authority), ("stranger", trustme.CA())):
        issuer.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / f"{name}.pem")

    def variables(name):
        """Those of docs/cluster.md."""
        files = {"CA_FILE": "ca"} | {f"{role}__CERT": name for role in ("SCHEDULER", "WORKER", "CLIENT")}
        return {"DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION": "True"} | {
            f"DASK_DISTRIBUTED__COMM__TLS__{key}": str(tmp_path / f"{file}.pem") for key, file in files.items()
        }

    def configured(name):
        tls = dask.config.collect_env(variables(name))["distributed"]["comm"]["tls"]
        return dask.config.set(
            {"distributed.comm.tls.ca-file": tls["ca_file"], "distributed.comm.tls.client.cert": tls["client"]["cert"]}
        )

    with Cluster(tmp_path / "dask", protocol="tls", **variables("member")) as cluster:
        worker = cluster.add_worker()
        with pytest.raises(lookalike.InvalidInputError, match="TLS needs"), Link(cluster.address):
            pass
        with (
            configured("absent"),
            pytest.raises(lookalike.InvalidInputError, match="certificates"),
            Link(cluster.address),
        ):
            pass
        with configured("stranger"), Link(cluster.address) as link:
            wait_until(lambda: "still connecting" not in link.trouble)
            assert "cannot be reached" in link.trouble
        with configured("member"), Link(cluster.address) as link, LocalThreads(1) as local:
            run = Run(DaskExecutor(link, local))
            assert list(run.map(process_of, [(run.executor.share(0),)] * 2)) == [worker.pid] * 2
