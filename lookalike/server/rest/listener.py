"""uvicorn, on a thread of its own."""

import math
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from lookalike.server.dispatch import Dispatcher
from lookalike.server.rest.app import create_app
from lookalike.server.tls import Tls
from lookalike.server.web.routes import add_workbench

_LAST_MOMENT_SECONDS = 1
_KEEP_ALIVE_SECONDS = 75


@contextmanager
def serve_rest(dispatcher: Dispatcher, listener: socket.socket, tls: Tls | None) -> Iterator[None]:
    app = create_app(dispatcher)
    add_workbench(app)
    config = uvicorn.Config(
        app,
        ssl_certfile=tls.certificate if tls else None,
        ssl_keyfile=tls.key if tls else None,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="uvicorn", daemon=True)
    thread.start()
    try:
        yield
    finally:
        # The time is shared with gRPC, which stops first.
        config.timeout_graceful_shutdown = math.ceil(max(_LAST_MOMENT_SECONDS, dispatcher.seconds_left()))
        server.should_exit = True
        thread.join()
