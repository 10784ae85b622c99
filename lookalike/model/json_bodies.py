"""Requests and results as JSON, for both ends of REST."""

from typing import Any

import numpy as np
import orjson
import pybase64
from pydantic import BaseModel

from lookalike.model.arrays import pack
from lookalike.model.base import Request
from lookalike.model.integers import pack_integers

PROBLEM_TYPE_PREFIX = "urn:lookalike:error:"


def to_json(document: BaseModel | dict[str, Any], packed: bool) -> bytes:
    """Fields that are None are left out."""

    def plain(value: Any) -> Any:
        if isinstance(value, BaseModel):
            return {
                name: array(member) if type(member) is np.ndarray else member
                for name, member in vars(value).items()
                if member is not None
            }
        raise TypeError

    def array(values: Any) -> Any:
        if packed:
            fields = pack_integers(values) if values.dtype.kind == "i" else pack(values)
            # Base64 needs no escaping, so the encoder is spared a look at each byte.
            return fields | {"data": orjson.Fragment(b'"%b"' % pybase64.b64encode(fields["data"]))}
        # The shortest decimal of a float32 would be read back as a different float64.
        return np.ascontiguousarray(values, None if values.dtype.kind == "i" else np.float64)

    if isinstance(document, Request) and vars(document).get("ids") == []:
        # An empty list that is spelt out is refused where no list means every series.
        document = document.model_copy(update={"ids": None})
    return orjson.dumps(document, default=plain, option=orjson.OPT_SERIALIZE_NUMPY)
