"""Makes calls from wire bytes with stock gRPC, as a client of one release."""

from base64 import b64decode, b64encode
from itertools import islice
from typing import Any, NotRequired, TypedDict

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool

from programs import Server, token_of
from protobufs import class_of, is_repeated
from release import Release

# Fields whose values differ between runs, machines or releases. Only their presence is kept.
VARYING = {
    *(f"ServerInfo.{name}" for name in ("version", "behavior_version", "simd", "instance")),
    "ServerInfo.cpu_seconds",
    "WatchToken.token",
    "WatchToken.expires_at",
    "SessionInfo.incarnation",
    "Attachment.incarnation",
    "Attachment.behavior_version",
    *(f"List{x}Response.next_page_token" for x in ("Rigs", "Graphs", "Sessions", "Recordings")),
    "RecordingInfo.size",
    "Chunk.total_size",
    "Chunk.data",
    # Text for people, and timings.
    "Error.message",
    "Problem.message",
    "GraphOutline.Child.label",
    "Inspection.Child.label",
    "Inspection.Child.details",
    "Inspection.Node.details",
    "Inspection.Node.update_ns",
    "Inspection.Node.pose_ns",
    "Inspection.recipe",
}
PLACEHOLDERS: dict[type, object] = {str: "*", bytes: b"*"}


class Call(TypedDict):
    """A line of calls.jsonl. Messages are in base64. calls.yaml explains the optional keys."""

    rpc: str
    requests: list[str]
    token: NotRequired[str]
    varies: NotRequired[list[str]]
    meanwhile: NotRequired[list["Call"]]
    replies: NotRequired[list[str]]
    # A status code's name, or OPEN for a watch that had not ended.
    code: NotRequired[str]
    error: NotRequired[str]


def encode(message: Any) -> str:
    return b64encode(message.SerializeToString()).decode()


def _status_class() -> Any:
    """As much of google.rpc.Status as leads to its details, each an Any."""
    file = descriptor_pb2.FileDescriptorProto(name="status.proto", syntax="proto3")
    field = descriptor_pb2.FieldDescriptorProto
    detail = file.message_type.add(name="Detail")
    detail.field.add(name="type_url", number=1, type=field.TYPE_STRING)
    detail.field.add(name="value", number=2, type=field.TYPE_BYTES)
    status = file.message_type.add(name="Status")
    status.field.add(name="details", number=3, label=field.LABEL_REPEATED, type_name=".Detail")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return class_of(pool.FindMessageTypeByName("Status"))


Status = _status_class()


class Caller:
    def __init__(self, release: Release, server: Server) -> None:
        self._release = release
        self._channel = grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)])
        self._last_given: dict[str, Any] = {}
        self.last_download = b""

    def close(self) -> None:
        self._channel.close()

    def play(self, call: Call) -> Call:
        """The call with today's outcome, in which whatever varies has been blanked."""
        method = self._release.service.methods_by_name[call["rpc"]]
        requests = [self._request(method, b64decode(request)) for request in call["requests"]]
        token = call.get("token", "admin")
        metadata = [] if token == "none" else [("authorization", f"Bearer {token_of(token)}")]
        # On the wire every call is a stream both ways.
        start = self._channel.stream_stream(f"/{method.containing_service.full_name}/{method.name}")
        stream = start(iter(requests), metadata=metadata, timeout=60)

        played = call.copy()
        played.pop("error", None)
        played["code"] = "OK"
        replies: list[bytes] = []
        try:
            if method.name == "Watch":
                self._watch(stream, played, replies)
            else:
                replies.extend(stream)
        except grpc.RpcError as failure:
            played["code"] = failure.code().name
            if (error := self._error_in(dict(failure.trailing_metadata()))) is not None:
                played["error"] = encode(self._blanked(error, []))

        messages = [self._release.message(method.output_type, reply) for reply in replies]
        if "chunk" in method.output_type.fields_by_name and messages:
            self.last_download = b"".join(message.chunk.data for message in messages)
            assert len(self.last_download) == messages[0].chunk.total_size
            del messages[1:]
        played["replies"] = [encode(self._blanked(m, call.get("varies", []))) for m in messages]
        return played

    def _request(self, method: Any, recorded: bytes) -> bytes:
        """Puts the server's own values after their placeholders: protobuf takes the later."""
        request = self._release.message(method.input_type, recorded)
        patch = self._release.message(method.input_type)
        if hasattr(request, "attach") and request.attach.incarnation == 1:
            patch.attach.incarnation = self._last_given["incarnation"]
        if getattr(request, "page_token", "") == "*":
            patch.page_token = self._last_given["next_page_token"]
        return recorded + bytes(patch.SerializeToString())

    def _watch(self, stream: Any, played: Call, replies: list[bytes]) -> None:
        replies.extend(islice(stream, 1))
        meanwhile = []
        for other in played.get("meanwhile", []):
            meanwhile.append(self.play(other))
            replies.extend(islice(stream, 1))
        if meanwhile:
            played["meanwhile"] = meanwhile
        if len(replies) > len(meanwhile):
            played["code"] = "OPEN"
        stream.cancel()

    def _error_in(self, trailers: dict[str, bytes]) -> Any:
        for detail in Status.FromString(trailers.get("grpc-status-details-bin", b"")).details:
            if detail.type_url == "type.googleapis.com/posewire.v1.Error":
                return self._release.api_message("Error", detail.value)
        return None

    def _blanked(self, message: Any, cleared: list[str]) -> Any:
        for field, value in message.ListFields():
            repeated = is_repeated(field)
            self._last_given[field.name] = value
            if field.name in cleared or (repeated and _varies(field)):
                message.ClearField(field.name)
            elif _varies(field):
                setattr(message, field.name, PLACEHOLDERS.get(type(value), 1))
            elif field.message_type is not None:
                for item in value if repeated else [value]:
                    self._blanked(item, cleared)
        return message


def _varies(field: Any) -> bool:
    return field.full_name.removeprefix("posewire.v1.") in VARYING
