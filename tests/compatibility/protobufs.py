"""What Python's protobuf spells differently in Debian 12's version and in current ones."""

from typing import Any

from google import protobuf
from google.protobuf import json_format, message_factory

IS_OLD = int(protobuf.__version__.split(".")[0]) < 5


def class_of(descriptor: Any) -> Any:
    if IS_OLD:
        return message_factory.MessageFactory(descriptor.file.pool).GetPrototype(descriptor)
    return message_factory.GetMessageClass(descriptor)


def is_repeated(field: Any) -> bool:
    return bool(field.label == field.LABEL_REPEATED if IS_OLD else field.is_repeated)


def as_dict(message: Any) -> Any:
    """With the fields that have their default values."""
    every = "including_default_value_fields" if IS_OLD else "always_print_fields_with_no_presence"
    return json_format.MessageToDict(message, preserving_proto_field_name=True, **{every: True})
