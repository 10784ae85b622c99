"""A Dask scheduler and workers, each a process of its own that listens on 127.0.0.1 alone."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

_LOOPBACK = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")


class Cluster:
    def __init__(self, folder, database_url=None, protocol="tcp", **environment):
        self.workers, self.scheduler, self.address = [], None, f"{protocol}://127.0.0.1:0"
        self._folder, self._protocol = folder, protocol
        self._environment = {name: value for name, value in os.environ.items() if name != "LOOKALIKE_DATABASE_URL"}
        self._environment |= {"NUMBA_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **environment}
        self._environment["DASK_TEMPORARY_DIRECTORY"] = str(folder)
        self._environment["PYTHONPATH"] = str(Path(__file__).parents[1])
        self._database_url = database_url

    def __enter__(self):
        self._folder.mkdir(parents=True, exist_ok=True)
        self.start_scheduler()
        return self

    def __exit__(self, *exception):
        for process in (*self.workers, self.scheduler):
            self.kill(process)

    def start_scheduler(self):
        """At its earlier address, if it had one."""
        file, port = self._folder / "scheduler.json", self.address.rpartition(":")[2]
        file.unlink(missing_ok=True)
        self.scheduler = self._start("scheduler", f"--port={port}", f"--scheduler-file={file}")
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert self.scheduler.poll() is None, self.log
            time.sleep(0.02)
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, **environment):
        if self._database_url:
            environment.setdefault("LOOKALIKE_DATABASE_URL", self._database_url)
        options = ("--nthreads=1", "--no-nanny", "--memory-limit=0", "--death-timeout=120")
        self.workers.append(self._start("worker", self.address, *options, **environment))
        return self.workers[-1]

    def kill(self, process):
        process.kill()
        process.wait()
        self.workers = [worker for worker in self.workers if worker is not process]

    @property
    def log(self):
        return (self._folder / "log").read_text()

    def _start(self, role, *options, **environment):
        command = [sys.executable, "-m", "dask", role, *options, *_LOOPBACK, f"--protocol={self._protocol}"]
        with (self._folder / "log").open("a") as log:
            return subprocess.Popen(command, env=self._environment | environment, stdout=log, stderr=log)


def process_of(_):
    """A task."""
    return os.getpid()
