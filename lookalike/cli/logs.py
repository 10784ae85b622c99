"""The server's log: a JSON object on each line, or plain text for a person at a terminal."""

import logging
import re
import sys
from datetime import UTC, datetime

import orjson

from lookalike.model.tracing import request_id

# Named keys and webhooks' secrets, and a password in either of libpq's forms. No message should hold one anyway.
_SECRETS = re.compile(
    r"(?<=\blk_)\w{48}|(?<=whsec_)\S+|(?<=password=)('(\\.|[^'])*'|\S+)|(?<=://)[^/\s:@]*:[^/\s]*(?=@)"
)


class Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        fields = {"request_id": request_id.get(), **getattr(record, "fields", {})}
        fields = {name: value for name, value in fields.items() if value is not None}
        message = _SECRETS.sub("***", record.getMessage())
        trace = _SECRETS.sub("***", self.formatException(record.exc_info)) if record.exc_info else None
        if self._as_json:
            head = {"time": time, "level": record.levelname.lower(), "logger": record.name, "message": message}
            return orjson.dumps(head | fields | ({"traceback": trace} if trace else {})).decode()
        line = " ".join([time, record.levelname, message, *(f"{name}={value}" for name, value in fields.items())])
        return f"{line}\n{trace}" if trace else line


def start_logging(level: str, as_json: bool | None) -> None:
    """By default it is JSON unless it goes to a terminal."""
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(not sys.stderr.isatty() if as_json is None else as_json))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("lookalike").setLevel(level.upper())
