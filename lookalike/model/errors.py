"""Every failure that a caller can see. A `code` names the same class on either side of either transport."""


class LookalikeError(Exception):
    """The root of Lookalike's exceptions."""

    code = "internal"
    http_status = 500
    grpc_status = "INTERNAL"


class InvalidInputError(LookalikeError, ValueError):
    """The request or file is wrong. Nothing was changed."""

    code = "invalid-input"
    http_status = 400
    grpc_status = "INVALID_ARGUMENT"


class LimitExceededError(InvalidInputError):
    """The request is past a stated limit. Nothing was changed."""

    code = "limit-exceeded"
    http_status = 413
    grpc_status = "RESOURCE_EXHAUSTED"


class AuthenticationError(LookalikeError):
    """The key is missing or wrong."""

    code = "unauthenticated"
    http_status = 401
    grpc_status = "UNAUTHENTICATED"


class PermissionDeniedError(LookalikeError):
    """The key is right, but may not do this."""

    code = "permission-denied"
    http_status = 403
    grpc_status = "PERMISSION_DENIED"


class NotFoundError(LookalikeError):
    """No collection or series has that name."""

    code = "not-found"
    http_status = 404
    grpc_status = "NOT_FOUND"


class AlreadyExistsError(LookalikeError):
    """A collection has that name already."""

    code = "already-exists"
    http_status = 409
    grpc_status = "ALREADY_EXISTS"


class ConflictError(LookalikeError):
    """An append does not fit what the recording holds. Nothing was changed."""

    code = "conflict"
    http_status = 409
    grpc_status = "FAILED_PRECONDITION"


class UnavailableError(LookalikeError):
    """The server or its database cannot be reached, or cannot start."""

    code = "unavailable"
    http_status = 503
    grpc_status = "UNAVAILABLE"


class OverloadedError(UnavailableError):
    """Too much is waiting already. Nothing was changed, so try again shortly."""

    code = "overloaded"
    http_status = 429
    grpc_status = "RESOURCE_EXHAUSTED"


ERRORS: tuple[type[LookalikeError], ...] = (
    LookalikeError,
    InvalidInputError,
    LimitExceededError,
    AuthenticationError,
    PermissionDeniedError,
    NotFoundError,
    AlreadyExistsError,
    ConflictError,
    UnavailableError,
    OverloadedError,
)
