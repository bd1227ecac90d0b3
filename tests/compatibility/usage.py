"""Finds the fields and enum values that a release's records leave out."""

from base64 import b64decode
from collections.abc import Iterator
from typing import Any

from caller import Call
from release import Release

# Scenario files write these in short forms of their own.
SHORT_FORMS = ("Vec3", "Quat", "SetParameters", "GraphSource")


def all_within(descriptors: list[Any], opaque: tuple[str, ...] = ()) -> set[str]:
    """The full names of every field and enum value that the messages can hold."""
    names: set[str] = set()
    pending = list(descriptors)
    while pending:
        for field in pending.pop().fields:
            if field.full_name in names:
                continue
            names.add(field.full_name)
            if field.enum_type is not None:
                names.update(value.name for value in field.enum_type.values if value.number != 0)
            elif field.message_type is not None and field.message_type.name not in opaque:
                pending.append(field.message_type)
    return names


def used_in_calls(release: Release, calls: list[Call]) -> Iterator[str]:
    for call in calls:
        method = release.service.methods_by_name[call["rpc"]]
        yield method.full_name
        for descriptor, messages in [
            (method.input_type, call["requests"]),
            (method.output_type, call["replies"]),
            (release.pool.FindMessageTypeByName("posewire.v1.Error"), [call.get("error", "")]),
        ]:
            for encoded in messages:
                yield from _used_in_message(release.message(descriptor, b64decode(encoded)))
        yield from used_in_calls(release, call.get("meanwhile", []))


def _used_in_message(message: Any) -> Iterator[str]:
    for field, value in message.ListFields():
        yield field.full_name
        for item in value if field.label == field.LABEL_REPEATED else [value]:
            if field.enum_type is not None:
                yield field.enum_type.values_by_number[item].name
            elif field.message_type is not None:
                yield from _used_in_message(item)


def used_in_file(descriptor: Any, document: dict[str, Any]) -> Iterator[str]:
    for key, value in document.items():
        field = descriptor.fields_by_name[key]
        yield field.full_name
        for item in value if isinstance(value, list) else [value]:
            if field.enum_type is not None:
                yield f"{field.enum_type.name}_{item}".upper()
            elif field.message_type is not None and field.message_type.name not in SHORT_FORMS:
                yield from used_in_file(field.message_type, item)
