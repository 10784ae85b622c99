"""Imports gRPC so that a caller reads its own reply.

By default grpcio 1.86 has a pool of threads read every reply and wake the caller, which adds a sixth to the time of a
search. The switch is read once for the whole process, so it is left alone if the program has already imported gRPC or
made its own choice, and on versions that might not know it.
"""

import os
import sys
from importlib.metadata import version

_VARIABLE = "GRPC_EXPERIMENTS"
_KNOWN_VERSIONS = ("1.86.",)


def initialize_grpc() -> None:
    if "grpc" in sys.modules or _VARIABLE in os.environ or not version("grpcio").startswith(_KNOWN_VERSIONS):
        return
    os.environ[_VARIABLE] = "-event_engine_client"
    try:
        import grpc

        # The first channel makes gRPC read the variable. It never connects.
        grpc.insecure_channel(f"unix:{os.devnull}").close()
    finally:
        del os.environ[_VARIABLE]
