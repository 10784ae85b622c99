"""Servers as processes of their own, to be killed."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import psutil

import lookalike
from lookalike.model.local_server import running_server, stored_key
from lookalike.storage.cluster import PrivateCluster

# Of kill -9. Every other fault is repeated in proportion.
ROUNDS = int(os.environ.get("FAULT_ROUNDS", 2))
# The short form leaves out what takes seconds by its nature.
IS_LONG = ROUNDS >= 10


def rounds(share, least=1):
    return range(max(least, int(ROUNDS * share)))


class Server:
    def __init__(self, directory, url=None):
        self.directory, self.url, self.process = directory, url, None
        self.log = directory.with_suffix(".log")
        self.clients = []

    def launch(self, **options):
        line = [sys.executable, "-m", "lookalike", "serve", "--data-dir", self.directory, "--port=0", "--grpc-port=0"]
        environment = os.environ | ({"LOOKALIKE_DATABASE_URL": self.url} if self.url else {})
        return subprocess.Popen(line, env=environment, stdout=subprocess.PIPE, text=True, **options)

    def start(self):
        with self.log.open("a") as log:
            self.process = self.launch(stderr=log)
        assert "ready" in self.process.stdout.readline(), self.log.read_text()
        self.addresses, self.key = running_server(self.directory), stored_key(self.directory)
        earlier, self.clients = self.clients, [lookalike.connect(url, self.key, timeout=120) for url in self.addresses]
        for client in earlier:
            client.close()
        return self

    def refusal(self):
        """What it says where it must not start."""
        with self.launch(stderr=subprocess.STDOUT) as process:
            try:
                output, _ = process.communicate(timeout=120)
            finally:
                process.kill()
        assert process.returncode == 1, output
        return output

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=90)
        assert self.process.returncode == 0, self.log.read_text()

    def close(self):
        for client in self.clients:
            client.close()
        if self.process and self.process.returncode is None:
            self.kill()
        if self.process and (self.directory / "postgres" / "data" / "postmaster.pid").exists():
            with PrivateCluster(self.directory / "postgres"):  # This stops the one that was left.
                pass

    def logged(self, level):
        lines = [json.loads(line) for line in self.log.read_text().splitlines() if line.startswith('{"time"')]
        own = [line for line in lines if line["level"] == level and not line["logger"].startswith("procrastinate")]
        return [f"{line['message']} {line.get('traceback', '')}" for line in own]


def postmaster(cluster_directory):
    return psutil.Process(int((cluster_directory / "data" / "postmaster.pid").read_text().split()[0]))


def kill_postgres(cluster_directory):
    """Every process of it, as a power cut would."""
    parent = postmaster(cluster_directory)
    for process in [parent, *parent.children()]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
