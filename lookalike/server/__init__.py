"""The services, where storage meets the index, and their REST and gRPC fronts."""

import os

# The server forks only to start PostgreSQL. gRPC's fork handlers would stall its threads for that.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
