"""The private cluster's settings. They go on its command line, so they apply at each start."""

import os
from contextlib import suppress
from pathlib import Path

# No TCP port is opened. The number names the socket, and marks a postmaster.pid as one of ours.
PORT = 8752

MEGABYTE = 2**20
CONTAINER_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def cluster_settings() -> dict[str, str | int]:
    # Modest, because the index needs memory too and the system's cache holds the rest.
    shared_megabytes = min(max(_memory_bytes() // 8 // MEGABYTE, 32), 1024)
    return {
        # The only way in is a socket inside the owner-only data folder, PostgreSQL's working directory.
        "listen_addresses": "",
        "port": PORT,
        "unix_socket_directories": ".",
        "unix_socket_permissions": "0700",
        # An acknowledged write survives a power cut.
        "fsync": "on",
        "synchronous_commit": "on",
        "full_page_writes": "on",
        # A load of a gigabyte forces no checkpoint. Nothing replicates from here.
        "max_wal_size": "4GB",
        "wal_buffers": f"{min(shared_megabytes // 4, 64)}MB",
        "checkpoint_timeout": "15min",
        "wal_level": "minimal",
        "max_wal_senders": 0,
        "maintenance_work_mem": f"{shared_megabytes // 4}MB",
        # Reads are short lookups by key, for which compiling or starting workers costs more than it saves.
        # Parallel plans are also what would overflow a container's 64 MB of /dev/shm.
        "shared_buffers": f"{shared_megabytes}MB",
        "work_mem": "16MB",
        "random_page_cost": "1.1",
        "jit": "off",
        "max_parallel_workers_per_gather": 0,
        "log_checkpoints": "off",
    }


def _memory_bytes() -> int:
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for path in CONTAINER_MEMORY_LIMITS:
        with suppress(OSError, ValueError):  # Not in a container, or its limit is "max".
            limits.append(int(Path(path).read_text()))
    return min(limits)
