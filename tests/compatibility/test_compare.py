"""The comparisons let additions pass, and nothing else."""

import unittest
from base64 import b64encode
from typing import Any

import surface
from caller import Call
from compare import Comparison
from release import all_releases

RELEASE = all_releases()[0]
NOTIFY, LATER_KIND = 1, 999
LATER_FIELD = b"\xf8\x7f\x01"


def step(more: bytes = b"", code: str = "OK", **fields: Any) -> Call:
    reply = type(RELEASE.api_message("StepResponse"))(**fields).SerializeToString() + more
    return Call(rpc="Step", requests=[], replies=[b64encode(reply).decode()], code=code)


class Comparisons(unittest.TestCase):
    exact = Comparison(RELEASE, same_bits=True)

    def test_a_reply_may_gain_fields_and_kinds_of_event(self) -> None:
        then = step(tick=1, events=[{"kind": NOTIFY}])
        now = step(LATER_FIELD, tick=1, events=[{"kind": LATER_KIND}, {"kind": NOTIFY}])
        self.assertEqual(self.exact.of_calls(then, now), [])

    def test_any_other_change_of_a_reply_is_found(self) -> None:
        fields: dict[str, Any] = {"tick": 1, "hash": "a", "events": [{"kind": NOTIFY}]}
        changes: list[dict[str, Any]] = [
            {"tick": 0},
            {"hash": "b"},
            {"events": []},
            {"events": [{"kind": NOTIFY}, {"kind": NOTIFY}]},
            {"events": [{"kind": NOTIFY, "weight": 1e-9}]},
            {"dropped_events": 1},
            {"receipt": {}},
            {"code": "INTERNAL"},
        ]
        for change in changes:
            with self.subTest(change):
                found = self.exact.of_calls(step(**fields), step(**fields | change))
                self.assertEqual(len(found), 1)

    def test_another_behaviour_version_may_change_only_hashes_and_roundings(self) -> None:
        near = Comparison(RELEASE, same_bits=False)
        self.assertEqual(near.of_json({"hash": "a", "x": 1}, {"hash": "b", "x": 1.0001}), [])
        self.assertEqual(near.of_json({"x": 1}, {"x": 1.01}), [".x was 1, and is 1.01"])
        self.assertEqual(near.of_json({"hash": "a"}, {}), [".hash is gone"])

    def test_json_may_gain_keys_but_not_lose_or_retype_them(self) -> None:
        self.assertEqual(self.exact.of_json({"a": 1}, {"a": 1, "b": 2}), [])
        self.assertEqual(self.exact.of_json({"a": 1}, {"b": 1}), [".a is gone"])
        self.assertEqual(self.exact.of_json({"a": 1}, {"a": True}), [".a was 1, and is True"])

    def test_a_list_may_grow_and_a_limit_may_rise(self) -> None:
        limit = "posewire-server --max-sessions default "
        recorded = ["a", limit + "10"]
        self.assertEqual(surface.missing(recorded, {"a", "b", limit + "11"}), [])
        self.assertEqual(surface.missing(recorded, {"b", limit + "9"}), recorded)
