"""RPC handlers, made from the table of operations, with health and reflection."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, NoReturn

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from lookalike.model.errors import InvalidInputError, LookalikeError, OverloadedError, UnavailableError
from lookalike.model.limits import MAX_IDLE_SECONDS, MAX_MESSAGE_BYTES
from lookalike.model.operations import APPEND_MANY, APPEND_STREAM, FOLLOW_EVENTS, OPERATIONS, SERVICE, Operation
from lookalike.proto.convert import ERROR_TRAILER, codecs
from lookalike.server.calls import Call
from lookalike.server.dispatch import Dispatcher
from lookalike.server.lanes import is_overflow
from lookalike.server.live.readers import Reader
from lookalike.server.tls import Tls

_POLL_SECONDS, _LAST_MOMENT_SECONDS = 0.05, 1
_OPTIONS = (
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    # On by default, and would let a second server silently share the port.
    ("grpc.so_reuseport", 0),
    # Finds an idle stream whose client has vanished, which would otherwise keep its thread for hours.
    ("grpc.keepalive_time_ms", 300_000),
)


class Listening(NamedTuple):
    port: int
    mark_ready: Callable[[], None]


@contextmanager
def serve_grpc(dispatcher: Dispatcher, address: str, tls: Tls | None) -> Iterator[Listening]:
    server = grpc.server(dispatcher.lanes["read"], options=_OPTIONS)
    handlers = {operation.name: _handler(dispatcher, operation) for operation in OPERATIONS}
    handlers[FOLLOW_EVENTS.name] = _event_stream(dispatcher)
    handlers[APPEND_STREAM.name] = _append_stream(dispatcher)
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(SERVICE, handlers)])
    server.add_registered_method_handlers(SERVICE, handlers)
    status = health.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(status, server)
    reflection.enable_server_reflection([SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME], server)

    def report(state: int) -> None:
        for service in (health.OVERALL_HEALTH, SERVICE):
            status.set(service, state)

    report(health_pb2.HealthCheckResponse.NOT_SERVING)
    try:
        if tls:
            credentials = grpc.ssl_server_credentials([(tls.key.read_bytes(), tls.certificate.read_bytes())])
            port = server.add_secure_port(address, credentials)
        else:
            port = server.add_insecure_port(address)
    except RuntimeError:
        raise UnavailableError(f"cannot listen for gRPC on {address}; choose another --grpc-port") from None
    server.start()
    try:
        yield Listening(port, lambda: report(health_pb2.HealthCheckResponse.SERVING))
    finally:
        status.enter_graceful_shutdown()
        stopped = server.stop(dispatcher.seconds_left())
        while not stopped.wait(_POLL_SECONDS):
            if not dispatcher.is_busy():
                server.stop(_LAST_MOMENT_SECONDS).wait()


def _handler(dispatcher: Dispatcher, operation: Operation[Any, Any]) -> "grpc.RpcMethodHandler[Any, bytes]":
    request_codec, result_codec = codecs(operation.name)

    # Messages arrive as bytes, so that none is parsed before the key is checked.
    def handle(received: Any, context: grpc.ServicerContext) -> bytes:
        call = _call_of(operation, context)
        try:
            with dispatcher.admitting(call):
                messages = _patiently(received, context) if operation.streamed else [received]
                documents = (request_codec.decode(message, strict=True) for message in messages)
                return dispatcher.run(call, documents, result_codec.encode)
        except LookalikeError as error:
            _abort(context, call, error)

    handle.experimental_thread_pool = dispatcher.lanes[operation.lane]  # type: ignore[attr-defined]
    kind = grpc.stream_unary_rpc_method_handler if operation.streamed else grpc.unary_unary_rpc_method_handler
    return kind(handle)


def _event_stream(dispatcher: Dispatcher) -> "grpc.RpcMethodHandler[Any, bytes]":
    request_codec, event_codec = codecs(FOLLOW_EVENTS.name)

    def handle(received: bytes, context: grpc.ServicerContext) -> Iterator[bytes]:
        call = _call_of(FOLLOW_EVENTS, context)
        try:
            with dispatcher.admitting(call):
                reader = Reader(dispatcher, call, request_codec.decode(received, strict=True))
                page = reader.next_page()
            context.send_initial_metadata(
                (("lookalike-cursor", str(page.events[0].cursor - 1 if page.events else page.cursor)),)
            )
            while context.is_active():
                yield from (event_codec.encode(event, False) for event in page.events)
                page = reader.next_page()
        except LookalikeError as error:
            _abort(context, call, error)

    handle.experimental_thread_pool = dispatcher.lanes["follow"]  # type: ignore[attr-defined]
    return grpc.unary_stream_rpc_method_handler(handle)


def _append_stream(dispatcher: Dispatcher) -> "grpc.RpcMethodHandler[Any, bytes]":
    """Each message is a call of its own, on a writer's thread. In between, the stream holds only its own thread."""
    request_codec, result_codec = codecs(APPEND_STREAM.name)

    def handle(received: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
        call = _call_of(APPEND_STREAM, context)
        try:
            with dispatcher.admitting(call):
                if is_overflow():
                    raise OverloadedError("the server has too many streams of appends open; use AppendMany")
            for message in received:
                documents = (request_codec.decode(each, strict=True) for each in [message])
                step = dispatcher.lanes[APPEND_MANY.lane].submit(dispatcher.step, call.for_step(APPEND_MANY), documents)
                yield result_codec.encode(step.result(), False)
        except LookalikeError as error:
            _abort(context, call, error)

    handle.experimental_thread_pool = dispatcher.lanes["feed"]  # type: ignore[attr-defined]
    return grpc.stream_stream_rpc_method_handler(handle)


def _call_of(operation: Operation[Any, Any], context: grpc.ServicerContext) -> Call:
    metadata: dict[str, Any] = dict(context.invocation_metadata())
    return Call(operation, "grpc", metadata.get("authorization"), metadata.get("x-request-id"), context.is_active)


def _abort(context: grpc.ServicerContext, call: Call, error: LookalikeError) -> NoReturn:
    context.set_trailing_metadata(((ERROR_TRAILER, error.code), ("x-request-id", call.id)))
    context.abort(grpc.StatusCode[error.grpc_status], str(error))


def _patiently(messages: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
    """A client that pauses for too long is cut off, since it holds a thread and a transaction."""
    while True:
        timer = threading.Timer(MAX_IDLE_SECONDS, context.cancel)
        timer.start()
        try:
            message = next(messages, None)
        except grpc.RpcError:
            raise InvalidInputError("the client left before the end of its request") from None
        finally:
            timer.cancel()
        if message is None:
            return
        yield message
