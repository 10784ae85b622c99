"""The private PostgreSQL that a server runs when it is given no database.

Its folder holds:

    data/          PostgreSQL's files and its socket
    data.new/      the same until initdb has finished, so that `data` is never half made
    lock           held by every PostgreSQL process, so it is free exactly when the last has gone
    postgres.log   the log of this start; postgres.log.1 is that of the one before
"""

import fcntl
import logging
import os
import shutil
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self
from urllib.parse import quote

from lookalike.model.errors import UnavailableError
from lookalike.storage import unprivileged
from lookalike.storage.cluster_settings import PORT, cluster_settings
from lookalike.storage.programs import find_programs, reachable_folder
from lookalike.storage.scratch import opened_folder, scratch_folder

logger = logging.getLogger(__name__)

ROLE = "lookalike"
SOCKET_NAME = f".s.PGSQL.{PORT}"
LONGEST_SOCKET_PATH_BYTES = 103  # macOS's limit; Linux allows 107.
POLL_SECONDS = 0.005
START_SECONDS = 600  # Recovery may have gigabytes of log to replay.
STOP_SECONDS = 60
LONGEST_PAUSE_SECONDS = 15
LOG_TAIL_LINES = 12
# Lines of postmaster.pid, as in PostgreSQL's pidfile.h.
PID_LINE, PORT_LINE, STATUS_LINE = 0, 3, 7


@contextmanager
def reaching(directory: Path) -> Iterator[tuple[Path, str]]:
    """The socket folder and the URL of the private cluster in a directory, whichever process runs it."""
    with ExitStack() as cleanup:
        folder = data = directory.absolute() / "data"
        if not _libpq_can_name(data):
            folder = cleanup.enter_context(scratch_folder()) / "data"
            folder.symlink_to(data)
        # Everything is spelt out, so that the user's PG* variables cannot lead elsewhere.
        yield (
            folder,
            f"postgresql://{ROLE}@/postgres?host={quote(str(folder))}&port={PORT}&hostaddr=&client_encoding=UTF8",
        )


class PrivateCluster:
    """Runs PostgreSQL in `directory` for the length of a `with` block, making the cluster if need be.

    The caller sees to it that no other live process uses the directory: a PostgreSQL found running
    there is taken for the leftover of a crash, and stopped.
    """

    url: str
    """A libpq connection string, set on entry."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory.absolute()
        self._data = self._directory / "data"
        self._log = self._directory / "postgres.log"
        self._as_root = os.geteuid() == 0
        self._stopping = threading.Event()

    def __enter__(self) -> Self:
        self._stopping.clear()
        try:
            with ExitStack() as cleanup:
                self._prepare(cleanup)
                if not self._data.exists():
                    self._initialise()
                self._supervise(self._start(), cleanup)
                self._cleanup = cleanup.pop_all()
        except OSError as error:
            raise UnavailableError(f"the private database in {self._directory} cannot start: {error}") from error
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def _prepare(self, cleanup: ExitStack) -> None:
        self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._programs = cleanup.enter_context(reachable_folder(find_programs(self._major_version())))
        self._socket_folder, self.url = cleanup.enter_context(reaching(self._directory))

    def _major_version(self) -> int | None:
        if not self._data.exists():
            return None
        version_file = self._data / "PG_VERSION"
        try:
            return int(version_file.read_bytes())
        except ValueError:
            raise UnavailableError(f"{version_file} is damaged: it holds no version number.") from None

    def _initialise(self) -> None:
        unfinished = self._data.with_suffix(".new")
        with self._sole_use() as lock:
            with suppress(FileNotFoundError):
                shutil.rmtree(unfinished)
            unfinished.mkdir(mode=0o700)
            if self._as_root:
                unprivileged.hand_over(unfinished, unprivileged.initdb_user_id())
            options = ["--encoding=UTF8", "--locale=C", "--auth-local=trust", "--auth-host=reject"]
            initdb = self._launch("initdb", unfinished, [f"--username={ROLE}", *options], lock)
        try:
            initdb.wait()
        except BaseException:
            with suppress(ProcessLookupError):
                os.killpg(initdb.pid, signal.SIGKILL)
            initdb.wait()
            raise
        if initdb.returncode != 0:
            raise self._failure(f"could not be made: initdb ended with status {initdb.returncode}")
        if self._as_root:
            unprivileged.hand_over(unfinished, unprivileged.spare_user_id())
        unfinished.rename(self._data)
        with opened_folder(self._directory) as descriptor:
            os.fsync(descriptor)

    def _start(self) -> subprocess.Popen[bytes]:
        with self._sole_use() as lock:
            self._remove_stale_pid_files()
            if self._as_root and self._data.stat().st_uid == 0:  # As a plain copy by root leaves it.
                unprivileged.hand_over(self._data, unprivileged.spare_user_id())
            settings = [f"--{name}={value}" for name, value in cluster_settings().items()]
            postmaster = self._launch("postgres", self._data, settings, lock)

        def is_ready() -> bool:
            if postmaster.poll() is not None:
                raise self._failure(f"could not start: PostgreSQL ended with status {postmaster.returncode}")
            return self._pid_file(PID_LINE) == str(postmaster.pid) and self._pid_file(STATUS_LINE) == "ready"

        try:
            if not _wait_until(is_ready, START_SECONDS):
                raise self._failure(f"was not ready after {START_SECONDS} s")
        except BaseException:
            _stop(postmaster)
            raise
        return postmaster

    def _supervise(self, postmaster: subprocess.Popen[bytes], cleanup: ExitStack) -> None:
        """Starts PostgreSQL again whenever it is killed or fails, as when the memory or the disk runs out."""
        restarting = threading.Lock()

        def restart_when_killed() -> None:
            nonlocal postmaster
            pause = 0.0
            while postmaster.wait() != 0 and not self._stopping.wait(pause):
                with restarting:
                    if self._stopping.is_set():
                        return
                    logger.warning("The private database was killed, or failed; starting it again.")
                    try:
                        postmaster, pause = self._start(), 0
                    except (UnavailableError, OSError) as error:
                        pause = min(max(1, 2 * pause), LONGEST_PAUSE_SECONDS)
                        logger.error("The private database is down, and will be tried again in %d s: %s", pause, error)

        def stop() -> None:
            self._stopping.set()
            with restarting:
                _stop(postmaster)

        cleanup.callback(stop)
        threading.Thread(target=restart_when_killed, name="postgres-supervisor", daemon=True).start()

    @contextmanager
    def _sole_use(self) -> Iterator[int]:
        """The lock, for a new process to inherit, once every process of an earlier run has gone."""
        lock = os.open(self._directory / "lock", os.O_RDWR | os.O_CREAT, 0o600)

        def take_lock() -> bool:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._ask_leftover_to_stop()
                return False
            return True

        try:
            if not _wait_until(take_lock, STOP_SECONDS):
                raise self._failure(f"is held by an earlier PostgreSQL that did not stop in {STOP_SECONDS} s")
            yield lock
        finally:
            os.close(lock)

    def _ask_leftover_to_stop(self) -> None:
        if self._pid_file(STATUS_LINE) == "stopping":
            return
        with socket.socket(socket.AF_UNIX) as probe, suppress(OSError, ValueError):
            probe.settimeout(1)
            # Only a live postmaster listens, which proves that the recorded id is still its own.
            probe.connect(str(self._socket_folder / SOCKET_NAME))
            os.kill(int(self._pid_file(PID_LINE)), signal.SIGINT)

    def _remove_stale_pid_files(self) -> None:
        """PostgreSQL refuses to start if a zombie or any other process now has the recorded id."""
        # A server that someone started by hand does not hold our lock, so its file is left to PostgreSQL.
        if self._pid_file(PORT_LINE) in ("", str(PORT)):
            (self._data / "postmaster.pid").unlink(missing_ok=True)
            (self._data / f"{SOCKET_NAME}.lock").unlink(missing_ok=True)

    def _pid_file(self, line: int) -> str:
        try:
            return os.fsdecode((self._data / "postmaster.pid").read_bytes().splitlines()[line]).strip()
        except (FileNotFoundError, IndexError):
            return ""

    def _launch(self, program: str, data: Path, options: list[str], lock: int) -> subprocess.Popen[bytes]:
        # Nothing else is passed on: PG* variables would change settings, and others hold secrets.
        environment = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "GMT"}
        if libraries := os.environ.get("LD_LIBRARY_PATH"):
            environment["LD_LIBRARY_PATH"] = libraries
        with suppress(FileNotFoundError):
            self._log.replace(self._log.with_suffix(".log.1"))
        self._log.touch(mode=0o600)
        with opened_folder(data) as descriptor, self._log.open("ab") as log:
            # An inherited descriptor leads into the folder whether or not its parents can be entered.
            shortcut = Path(f"/proc/self/fd/{descriptor}")
            return subprocess.Popen(
                [self._programs / program, "-D", shortcut if shortcut.exists() else data, *options],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                env=environment,
                pass_fds=(lock, descriptor),
                start_new_session=True,  # Out of reach of the terminal's Ctrl-C.
                **(unprivileged.as_user(data.stat().st_uid) if self._as_root else {}),
            )

    def _failure(self, what_happened: str) -> UnavailableError:
        message = f"the private database in {self._directory} {what_happened}."
        with suppress(OSError):
            tail = self._log.read_text(errors="replace").splitlines()[-LOG_TAIL_LINES:]
            message = "\n".join([f"{message} The end of {self._log.name}:", *tail])
        return UnavailableError(message)


def _libpq_can_name(folder: Path) -> bool:
    """A comma separates hosts, and a socket's path is short."""
    path = str(folder / SOCKET_NAME)
    return path.isprintable() and "," not in path and len(os.fsencode(path)) <= LONGEST_SOCKET_PATH_BYTES


def _stop(postmaster: subprocess.Popen[bytes]) -> None:
    # PostgreSQL's fast shutdown, then its immediate one. Neither loses a committed write.
    for request in (signal.SIGINT, signal.SIGQUIT, signal.SIGKILL):
        postmaster.send_signal(request)
        if _wait_until(lambda: postmaster.poll() is not None, STOP_SECONDS):
            return


def _wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True
