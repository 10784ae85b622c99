"""The client's gRPC transport."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

import grpc

from lookalike.clients.grpc_exchange import Exchange
from lookalike.clients.transport import Relay, Transport, Trust, error_of, within_limit
from lookalike.model.errors import LimitExceededError, LookalikeError
from lookalike.model.local_server import DEFAULT_GRPC_PORT
from lookalike.model.operations import APPEND_STREAM, OPERATIONS, SERVICE, Answered, Asked, Operation
from lookalike.model.recordings import AppendedMany, AppendMany
from lookalike.proto.convert import ERROR_TRAILER, codecs

_OPTIONS = (
    ("grpc.max_receive_message_length", -1),
    # A proxy from the environment would see the key.
    ("grpc.enable_http_proxy", 0),
    # Find a restarted server soon, and do not inherit another client's memory of a stopped one.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.use_local_subchannel_pool", 1),
    # Retries would keep a copy of everything sent.
    ("grpc.enable_retries", 0),
)


class GrpcTransport(Transport):
    def __init__(self, url: str, key: str | None, timeout: float | None, trust: Trust) -> None:
        super().__init__(url, timeout)
        address = urlsplit(url)
        target = address.netloc if address.port else f"{address.netloc}:{DEFAULT_GRPC_PORT}"
        if address.scheme == "grpcs":
            credentials = grpc.ssl_channel_credentials(trust.authorities.encode() if trust.authorities else None)
            self._channel = grpc.secure_channel(target, credentials, _OPTIONS)
        else:
            self._channel = grpc.insecure_channel(target, _OPTIONS)
        self._metadata = (("authorization", f"Bearer {key}"),) if key else ()
        self._methods: dict[str, Any] = {}
        for operation in OPERATIONS:
            kind: Any = self._channel.stream_unary if operation.streamed else self._channel.unary_unary
            self._methods[operation.name] = kind(f"/{SERVICE}/{operation.name}", _registered_method=True)

    def call(self, operation: Operation[Asked, Answered], request: Asked) -> Answered:
        return self._send(operation, within_limit(codecs(operation.name)[0].encode(request, packed=True)))

    def stream(self, operation: Operation[Asked, Answered], first: Asked, rest: Iterable[Asked]) -> Answered:
        encode = codecs(operation.name)[0].encode
        relay = Relay(within_limit(encode(request, packed=True)) for request in chain([first], rest))
        try:
            return self._send(operation, iter(relay))
        finally:
            relay.raise_failure()

    @contextmanager
    def appending(self) -> Iterator[Callable[[AppendMany], AppendedMany]]:
        method: Any = self._channel.stream_stream(f"/{SERVICE}/{APPEND_STREAM.name}")
        request_codec, result_codec = codecs(APPEND_STREAM.name)

        def send(request: AppendMany) -> AppendedMany:
            message = within_limit(request_codec.encode(request, packed=True))
            try:
                reply = exchange.send(message, self.timeout)
            except TimeoutError:
                raise self._too_slow() from None
            except grpc.RpcError as failure:
                raise self._translate(failure) from None
            except ValueError as failure:  # The channel is closed.
                raise self._unreachable(failure) from None
            return AppendedMany.model_validate(result_codec.decode(reply, strict=False))

        with closing(Exchange(partial(method, metadata=self._metadata))) as exchange:
            yield send

    def close(self) -> None:
        self._channel.close()

    def _send(self, operation: Operation[Asked, Answered], payload: Any) -> Answered:
        try:
            reply = self._methods[operation.name](payload, self.timeout, self._metadata)
        except grpc.RpcError as failure:
            raise self._translate(failure) from None
        except ValueError as failure:  # The channel is closed.
            raise self._unreachable(failure) from None
        return operation.result.model_validate(codecs(operation.name)[1].decode(reply, strict=False))

    def _translate(self, failure: Any) -> LookalikeError:
        if code := dict(failure.trailing_metadata() or ()).get(ERROR_TRAILER):
            return error_of(code, failure.details())
        if failure.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
            return self._too_slow()
        if failure.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
            return self._unreachable(failure.details())
        if failure.code() == grpc.StatusCode.RESOURCE_EXHAUSTED:  # gRPC itself refuses a message that is too large.
            return LimitExceededError(failure.details())
        return LookalikeError(f"{self.url} answered {failure.code().name}: {failure.details()}")
