"""The private cluster's settings. They go on its command line, so they apply at each start."""

# No TCP port is opened. The number names the socket, and marks a postmaster.pid as one of ours.
PORT = 8752


def cluster_settings() -> dict[str, str | int]:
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
        "wal_buffers": "64MB",
        "checkpoint_timeout": "15min",
        "wal_level": "minimal",
        "max_wal_senders": 0,
        "maintenance_work_mem": "128MB",
        # Reads are short lookups by key, for which compiling or starting workers costs more than it saves.
        # Parallel plans are also what would overflow a container's 64 MB of /dev/shm.
        "work_mem": "16MB",
        "random_page_cost": "1.1",
        "jit": "off",
        "max_parallel_workers_per_gather": 0,
        # A search reads a few rows that are rarely the last one's, so the system's cache serves it as well.
        # A larger pool makes the first thousands of searches slower, while its pages are first touched.
        "shared_buffers": "128MB",
        "log_checkpoints": "off",
    }
