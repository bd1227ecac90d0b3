"""Records what today's programs do with a release's inputs. `./dev freeze` runs it."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from google.protobuf import json_format

import surface
from caller import Call, Caller, encode
from processes import run
from programs import behavior_version, new_server
from release import Release


class Recorder:
    """Turns the calls of calls.yaml into wire bytes, in a working folder that has their files."""

    def __init__(self, release: Release, caller: Caller) -> None:
        self._release = release
        self._caller = caller
        run("posewire", "upload", "walker.gltf", "graph.yaml", "--preload-dir", "content")

    def call(self, written: dict[str, Any]) -> Call:
        rpc, fields = next(iter(written.items()))
        method = self._release.service.methods_by_name[rpc]
        requests = [
            json_format.ParseDict(one, self._release.message(method.input_type))
            for one in (fields if isinstance(fields, list) else [fields])
        ]
        if "sends" in written:
            requests = list(self._sending(requests[0], written["sends"]))
        call = Call(rpc=rpc, requests=[encode(request) for request in requests])
        if "token" in written:
            call["token"] = written["token"]
        if "varies" in written:
            call["varies"] = written["varies"]
        if "meanwhile" in written:
            call["meanwhile"] = [self.call(other) for other in written["meanwhile"]]
        return call

    def _sending(self, first: Any, kind: str) -> Iterator[Any]:
        content = self._content(kind)
        if "chunk" not in first.DESCRIPTOR.fields_by_name:
            getattr(first, kind).ParseFromString(content)
            yield first
            return
        second = type(first)()
        first.chunk.total_size = len(content)
        first.chunk.data, second.chunk.data = content[:100], content[100:]
        yield from (first, second)

    def _content(self, kind: str) -> bytes:
        if kind == "snapshot":
            return self._caller.last_download
        [file] = Path("content").glob(f"*.{kind}.binpb")
        request = self._release.api_message(f"Create{kind.title()}Request", file.read_bytes())
        return bytes(getattr(request, kind).SerializeToString())


def record(release: Release) -> None:
    release.write_lines("behavior-version.txt", [str(behavior_version())])
    with new_server(release) as server, closing(Caller(release, server)) as caller:
        recorder = Recorder(release, caller)
        calls = [caller.play(recorder.call(call)) for call in release.yaml("calls.yaml")["calls"]]
        release.write_lines("calls.jsonl", map(json.dumps, calls))
        release.write_lines("metrics.txt", sorted(surface.metrics(server)))
    with new_server(release) as server:
        release.write_lines("json-keys.txt", sorted(surface.json_keys(release, server)))
        steps = run("posewire", "run", "scenario.yaml", "--json")
        release.write_lines("scenario.jsonl", steps.splitlines())
        release.write_lines("flags.txt", sorted(surface.flags(server)))
    release.write_lines("helm-values.txt", sorted(surface.helm_values()))


if __name__ == "__main__":
    record(Release(Path(sys.argv[1]).resolve()))
