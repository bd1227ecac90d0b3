"""What was recorded of one release."""

import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
from google.protobuf import descriptor_pb2, descriptor_pool

from protobufs import class_of

RELEASES = Path(__file__).resolve().parent / "releases"


class Release:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def pool(self) -> Any:
        """Its protos. They are all that these tests know of the API, as they are for its users."""
        image = (self.folder / "api.binpb").read_bytes()
        pool = descriptor_pool.DescriptorPool()
        for file in descriptor_pb2.FileDescriptorSet.FromString(image).file:
            pool.Add(file)
        return pool

    @cached_property
    def service(self) -> Any:
        return self.pool.FindServiceByName("posewire.v1.PosewireService")

    def message(self, descriptor: Any, wire_bytes: bytes = b"") -> Any:
        """Parses a message, without the fields that later releases have added."""
        message = class_of(descriptor).FromString(wire_bytes)
        message.DiscardUnknownFields()
        return message

    def api_message(self, name: str, wire_bytes: bytes = b"") -> Any:
        return self.message(self.pool.FindMessageTypeByName(f"posewire.v1.{name}"), wire_bytes)

    def yaml(self, name: str) -> Any:
        return yaml.safe_load((self.folder / name).read_text())

    def lines(self, name: str) -> list[str]:
        return (self.folder / name).read_text().splitlines()

    def json_lines(self, name: str) -> list[Any]:
        return [json.loads(line) for line in self.lines(name)]

    def write_lines(self, name: str, lines: Iterable[str]) -> None:
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))


def all_releases() -> list[Release]:
    """Oldest first."""
    folders = sorted(RELEASES.iterdir(), key=lambda folder: [*map(int, folder.name.split("."))])
    return [Release(folder) for folder in folders]
