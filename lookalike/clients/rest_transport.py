"""The client's REST transport."""

from collections.abc import Iterable
from itertools import chain
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import orjson
import urllib3

from lookalike.clients.transport import Relay, Transport, Trust, error_of, within_limit
from lookalike.model.errors import LookalikeError
from lookalike.model.json_bodies import PROBLEM_TYPE_PREFIX, to_json
from lookalike.model.operations import Answered, Asked, Operation

_KEPT_CONNECTIONS = 64
_CONNECT_SECONDS = 10


class RestTransport(Transport):
    def __init__(self, url: str, key: str | None, timeout: float | None, trust: Trust) -> None:
        super().__init__(url, timeout)
        self._prefix = urlsplit(url).path.rstrip("/")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        secure: dict[str, Any] = {}
        if urlsplit(url).scheme == "https":
            secure = {"ca_cert_data": trust.authorities}
            if trust.fingerprint:
                secure = {"assert_fingerprint": trust.fingerprint, "cert_reqs": "CERT_NONE"}
        self._pool = urllib3.connection_from_url(
            url,
            maxsize=_KEPT_CONNECTIONS,
            retries=False,
            timeout=urllib3.Timeout(connect=timeout or _CONNECT_SECONDS, read=timeout),
            **secure,
        )

    def call(self, operation: Operation[Asked, Answered], request: Asked) -> Answered:
        body = within_limit(to_json(request, packed=True)) if operation.has_body else None
        return self._send(operation, request, body)

    def stream(self, operation: Operation[Asked, Answered], first: Asked, rest: Iterable[Asked]) -> Answered:
        lines = (within_limit(to_json(request, packed=True)) for request in chain([first], rest))
        relay = Relay(piece for line in lines for piece in (line, b"\n"))
        try:
            return self._send(operation, first, relay)
        finally:
            relay.raise_failure()

    def close(self) -> None:
        self._pool.close()

    def _send(self, operation: Operation[Asked, Answered], request: Asked, body: bytes | Relay | None) -> Answered:
        fields = vars(request)
        in_path = {name: quote(fields[name]) for name in operation.path_fields}
        path = self._prefix + operation.path.format_map(in_path)
        if body is None:
            query = {name: value for name, value in fields.items() if name not in in_path and value is not None}
            path += f"?{urlencode(query, doseq=True)}"
        content_type = "application/x-ndjson" if operation.streamed else "application/json"
        headers = self._headers | {"Content-Type": content_type}
        try:
            reply = self._pool.urlopen(operation.method, path, body, headers, redirect=False)
        except urllib3.exceptions.ReadTimeoutError:
            raise self._too_slow() from None
        except urllib3.exceptions.HTTPError as failure:
            raise self._unreachable(failure.__cause__ or failure) from None
        match reply.status, reply.headers.get("content-type"):
            case 200, "application/json":
                return operation.result.model_validate(orjson.loads(reply.data))
            case _, "application/problem+json":
                problem = orjson.loads(reply.data)
                raise error_of(problem["type"].removeprefix(PROBLEM_TYPE_PREFIX), problem["detail"])
        raise LookalikeError(f"{self.url} answered {reply.status} {reply.reason}, and not as Lookalike does")
