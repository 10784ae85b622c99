import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from pydantic import BaseModel

from lookalike.model.operations import APPEND_STREAM, FOLLOW_EVENTS, OPERATIONS, SERVICE
from lookalike.proto import lookalike_pb2
from lookalike.proto.convert import SERVICE_DESCRIPTOR
from lookalike.server.services.table import SERVICES


def models_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for argument in get_args(annotation) for model in models_in(argument)]


def assert_agree(model, descriptor):
    assert set(model.model_fields) == set(descriptor.fields_by_name), model
    for name, field in model.model_fields.items():
        message_field = descriptor.fields_by_name[name]
        # proto3 does not send a plain zero, so the model's default must be zero too.
        if not message_field.has_presence and not field.is_required():
            assert field.default is not None, (model, name)
            assert not field.default, (model, name)
        for inner in models_in(field.annotation):
            assert_agree(inner, message_field.message_type)


def test_the_table_the_rpcs_and_the_services_name_the_same_operations():
    assert SERVICE_DESCRIPTOR.full_name == SERVICE
    assert {operation.name for operation in OPERATIONS} == set(SERVICES)
    assert set(SERVICE_DESCRIPTOR.methods_by_name) == {*SERVICES, APPEND_STREAM.name, FOLLOW_EVENTS.name}


@pytest.mark.parametrize("operation", [*OPERATIONS, APPEND_STREAM, FOLLOW_EVENTS], ids=lambda operation: operation.name)
def test_messages_have_the_fields_of_the_model(operation):
    method = SERVICE_DESCRIPTOR.methods_by_name[operation.name]
    assert method.client_streaming == operation.streamed
    assert_agree(operation.request, method.input_type)
    assert_agree(operation.result, method.output_type)


def test_the_generated_code_is_that_of_the_proto_file(tmp_path):
    command = [
        sys.executable,
        "-m",
        "grpc_tools.protoc",
        "-I.",
        f"-o{tmp_path}/set",
        "lookalike/proto/lookalike.proto",
    ]
    subprocess.run(command, cwd=Path(lookalike_pb2.__file__).parents[2], check=True)
    (fresh,) = FileDescriptorSet.FromString((tmp_path / "set").read_bytes()).file
    for message in (fresh, *fresh.message_type):
        for field in (*message.extension, *getattr(message, "field", ())):
            field.ClearField("json_name")
    assert fresh == FileDescriptorProto.FromString(lookalike_pb2.DESCRIPTOR.serialized_pb), "run `make proto`"
