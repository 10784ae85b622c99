"""Messages to plain documents and back, driven by their descriptors.

A document is a dict shaped like the model's fields. Fields that a message leaves unset are left out of it, so
the model's defaults apply.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import orjson
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from google.protobuf.unknown_fields import UnknownFieldSet
from numpy.typing import NDArray
from pydantic import BaseModel

from lookalike.model.arrays import pack
from lookalike.model.documents import dump_json
from lookalike.model.errors import InvalidInputError
from lookalike.model.integers import pack_integers
from lookalike.model.parsing import MEMBER_BYTES, OBJECT_BYTES, parse_json, reserve
from lookalike.proto import lookalike_pb2

SERVICE_DESCRIPTOR = lookalike_pb2.DESCRIPTOR.services_by_name["Lookalike"]
ERROR_TRAILER = "lookalike-error"
# What protobuf itself takes for a message of small members. They are counted too, once they are known.
_BYTES_A_BYTE = 12

Convert = Callable[[Any], Any]


class Codec(NamedTuple):
    """For one type of message."""

    descriptor: Descriptor

    def encode(self, model: BaseModel, packed: bool) -> bytes:
        return GetMessageClass(self.descriptor)(**_writer(self.descriptor, packed)(model)).SerializeToString()

    def decode(self, data: bytes, strict: bool) -> dict[str, Any]:
        """`strict` is for requests: it holds them to their limits, and refuses unknown fields, since ignoring an
        option would change the answer. Results may be larger, and may come from a later release.
        """
        if strict and (take := reserve.get()):
            take(_BYTES_A_BYTE * len(data))
        try:
            message = GetMessageClass(self.descriptor).FromString(data)
        except DecodeError:
            raise InvalidInputError(f"the message is not a valid {self.descriptor.name}") from None
        return dict(_reader(self.descriptor, strict)(message))


@cache
def codecs(rpc: str) -> tuple[Codec, Codec]:
    """For an RPC's request and its result."""
    method = SERVICE_DESCRIPTOR.methods_by_name[rpc]
    return Codec(method.input_type), Codec(method.output_type)


def is_json(field: FieldDescriptor) -> bool:
    return bool(field.GetOptions().Extensions[lookalike_pb2.json])  # type: ignore[index]


def _for_each(field: FieldDescriptor, convert: Convert) -> Convert:
    return (lambda values: list(map(convert, values))) if field.is_repeated else convert


@cache
def _writer(descriptor: Descriptor, packed: bool) -> Convert:
    if descriptor.name == "Array":
        return pack if packed else _plain_array
    if descriptor.name == "Integers":
        return lambda array: {"data": pack_integers(array)["data"]} if packed else {"values": array.tolist()}
    conversions = [
        (
            field.name,
            _for_each(field, _writer(field.message_type, packed)) if field.message_type else dump_json,
        )
        for field in descriptor.fields
        if field.message_type or is_json(field)
    ]

    def write(model: BaseModel) -> dict[str, Any]:
        fields = vars(model).copy()
        for name, convert in conversions:
            if fields[name] is not None:
                fields[name] = convert(fields[name])
        return fields

    return write


def _plain_array(array: NDArray[Any]) -> dict[str, Any]:
    return {"values": array.ravel().tolist(), "shape": array.shape, "dtype": array.dtype.name}


@cache
def _reader(descriptor: Descriptor, strict: bool) -> Convert:
    if descriptor.name == "Array":
        return _read_array
    if descriptor.name == "Integers":
        return lambda message: {"data": message.data} if message.data else message.values[:]
    plan = {field: (field.name, _field_reader(field, strict)) for field in descriptor.fields}

    def read(message: Message) -> dict[str, Any]:
        if strict and len(unknown := UnknownFieldSet(message)):
            raise InvalidInputError(f"unknown field number {unknown[0].field_number} in {descriptor.name}")
        document = {}
        for field, value in message.ListFields():
            name, convert = plan[field]
            document[name] = convert(value) if convert else value
        return document

    return read


def _field_reader(field: FieldDescriptor, strict: bool) -> Convert | None:
    def parse(text: str) -> Any:
        try:
            return parse_json(text) if strict else orjson.loads(text)
        except orjson.JSONDecodeError as error:
            raise InvalidInputError(f"{field.name} is not valid JSON: {error}") from None

    def read_list(members: Any) -> Any:
        if strict and (take := reserve.get()):
            take(len(members) * (OBJECT_BYTES if read_message else MEMBER_BYTES))
        return list(map(read_message, members) if read_message else members)

    read_message = _reader(field.message_type, strict) if field.message_type else None
    return parse if is_json(field) else read_list if field.is_repeated else read_message


def _read_array(array: lookalike_pb2.Array) -> dict[str, Any]:
    data, dtype = array.data, array.dtype
    if not data:
        dtype = dtype or "float64"
        with np.errstate(over="ignore"):
            data = np.array(array.values, "<f4" if dtype == "float32" else "<f8").tobytes()
    elif array.values:
        raise InvalidInputError("an array has both values and data; give one of them")
    return {"dtype": dtype, "shape": array.shape[:], "data": data}
