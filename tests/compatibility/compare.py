"""Finds what a release's programs would notice of a change in output."""

import math
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from caller import Call
from protobufs import as_dict
from release import Release

# What only the same behaviour version promises.
BITS = ("hash", "checkpoint_hash", "data")
TOLERANCE = 1e-3


@dataclass
class Comparison:
    release: Release
    # Whether today's behaviour version is the release's. If not, numbers need only be near.
    same_bits: bool

    def of_calls(self, then: Call, now: Call) -> list[str]:
        return list(self._differences(self._readable(then), self._readable(now), then["rpc"], True))

    def of_json(self, then: Any, now: Any) -> list[str]:
        """Objects may have gained keys."""
        return list(self._differences(then, now, "", False))

    def _readable(self, call: Call) -> dict[str, Any]:
        def as_json(descriptor: Any, encoded: str) -> Any:
            return as_dict(self.release.message(descriptor, b64decode(encoded)))

        reply_type = self.release.service.methods_by_name[call["rpc"]].output_type
        error_type = self.release.pool.FindMessageTypeByName("posewire.v1.Error")
        return {
            "code": call["code"],
            "error": as_json(error_type, call.get("error", "")),
            "replies": [as_json(reply_type, reply) for reply in call["replies"]],
            "meanwhile": [self._readable(other) for other in call.get("meanwhile", [])],
        }

    def _differences(self, then: Any, now: Any, path: str, same_keys: bool) -> Iterator[str]:
        if isinstance(then, dict) and isinstance(now, dict):
            yield from (f"{path}.{key} is gone" for key in then if key not in now)
            # A release's snapshot has this once the behaviour version has risen.
            expected = {*then, *([] if self.same_bits else ["earlier_behavior_version"])}
            yield from (f"{path}.{key} is now set" for key in now.keys() - expected if same_keys)
            for key in then:
                # The wording of errors may change.
                if key in now and key != "message" and (self.same_bits or key not in BITS):
                    known = self._known_items(key, then[key], now[key])
                    yield from self._differences(then[key], known, f"{path}.{key}", same_keys)
        elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
            for index, (old, new) in enumerate(zip(then, now)):
                yield from self._differences(old, new, f"{path}[{index}]", same_keys)
        elif not self._same_value(then, now):
            yield f"{path} was {then!r}, and is {now!r}"

    def _known_items(self, key: str, then: Any, now: Any) -> Any:
        """Leaves out the kinds of event and the warnings that later releases have added."""
        if key == "warnings":
            return [warning for warning in now if warning in then]
        if key != "events":
            return now
        kinds = self.release.pool.FindEnumTypeByName("posewire.v1.EventKind").values_by_name
        known = {*kinds, *(kind.removeprefix("EVENT_KIND_").lower() for kind in kinds)}
        return [event for event in now if event.get("kind") in known]

    def _same_value(self, then: Any, now: Any) -> bool:
        if {type(then), type(now)} <= {int, float}:
            return math.isclose(then, now, rel_tol=0, abs_tol=0 if self.same_bits else TOLERANCE)
        return type(then) is type(now) and bool(then == now)
