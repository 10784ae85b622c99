"""What all requests and results share: strict fields, and errors that name their cause."""

import secrets
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, ValidationError
from pydantic_core import CoreSchema, ErrorDetails

from lookalike.model.errors import InvalidInputError, LimitExceededError, LookalikeError

CollectionName = Annotated[
    str,
    Field(
        pattern=r"^\w[\w.-]*$",
        max_length=128,
        description="Letters, digits, `_`, `.` and `-`; it begins with neither of the last two.",
        examples=["beats"],
    ),
]

# The id of a job, a monitor or a webhook.
Handle = Annotated[str, Field(pattern=r"^\w[\w.-]*$", max_length=64)]

_MOST_ERRORS_SHOWN = 3
# Listing errors takes a kilobyte each.
_MOST_ERRORS_LISTED = 10_000


class Document(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, defer_build=True)


class Request(Document):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        _stop_lists_at_their_first_error(schema := handler(source))
        return schema

    @classmethod
    def parse(cls, fields: Mapping[str, Any]) -> Self:
        """Validate, with errors that read the same in the client and behind either transport."""
        try:
            return cls.model_validate(fields)
        except ValidationError as failure:
            if failure.error_count() > _MOST_ERRORS_LISTED:
                raise InvalidInputError(f"the request has {failure.error_count():,} wrong or unknown fields") from None
            errors = failure.errors(include_url=False)[:_MOST_ERRORS_SHOWN]
            raise _kind_of(errors[0])("; ".join(cls._describe(error) for error in errors)) from None

    @classmethod
    def _describe(cls, error: ErrorDetails) -> str:
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error["loc"]).lstrip(".")
        if error["type"] == "extra_forbidden":
            known = f"; the fields are {', '.join(cls.model_fields)}" if len(error["loc"]) == 1 else ""
            return f'unknown field "{place}"{known}'
        if error["type"] == "string_pattern_mismatch":
            return f"{place}: a name holds letters, digits, _, . and -, and begins with neither of the last two"
        message = error["msg"].removeprefix("Value error, ")
        return f"{place}: {message}" if place else message


class InCollection(Request):
    collection: CollectionName


class Empty(Request):
    """Nothing."""


def new_handle() -> str:
    return secrets.token_hex(8)


def _stop_lists_at_their_first_error(schema: Any) -> None:
    """Or a long list of wrong members would fill the memory with errors."""
    if isinstance(schema, dict) and schema.get("type") == "list":
        schema["fail_fast"] = True
    for member in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list | tuple) else ():
        _stop_lists_at_their_first_error(member)


def _kind_of(error: ErrorDetails) -> type[LookalikeError]:
    cause = error.get("ctx", {}).get("error")
    if error["type"] in ("less_than_equal", "too_long") or isinstance(cause, LimitExceededError):
        return LimitExceededError
    return InvalidInputError
