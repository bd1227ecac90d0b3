"""A session on a Posewire server, stepped over one stream."""

import contextlib
import queue
import sys
from collections.abc import Iterator, Sequence

import grpc

from posewire.v1.hosting_pb2 import CreateSessionRequest, DeleteSessionRequest
from posewire.v1.library_pb2 import GetGraphRequest
from posewire.v1.query_pb2 import Query
from posewire.v1.service_pb2_grpc import PosewireServiceStub
from posewire.v1.session_pb2 import Command, StepRequest, StepResponse

TICK_RATE = 30

CHANNEL_OPTIONS = [
    # A crowd's poses pass gRPC's default of 4 MiB.
    ("grpc.max_receive_message_length", -1),
    # An http_proxy that is set for downloads would get even calls to this machine.
    ("grpc.enable_http_proxy", 0),
]


class Session:
    def __init__(self, stub: PosewireServiceStub, graph: str) -> None:
        info = stub.GetGraph(GetGraphRequest(graph=graph))
        self.bone_names: list[str] = [bone.name for bone in info.rig.bones]
        self._stub = stub
        self._name = stub.CreateSession(CreateSessionRequest(graph=info.id)).name
        self._sequence = 0
        self._requests: queue.SimpleQueue[StepRequest | None] = queue.SimpleQueue()
        self._replies: Iterator[StepResponse] = stub.StepStream(iter(self._requests.get, None))

    def step(self, commands: Sequence[Command] = (), queries: Sequence[Query] = ()) -> StepResponse:
        """Applies the commands, advances one tick, and answers the queries."""
        self._sequence += 1
        self._requests.put(
            StepRequest(
                session=self._name,
                sequence=self._sequence,
                dt=1 / TICK_RATE,
                commands=commands,
                queries=queries,
            )
        )
        reply = next(self._replies)
        # A command or a query can fail alone. Here only a bug would make one.
        for error in [*reply.command_errors, *(result.error for result in reply.results)]:
            if error.reason:
                sys.exit(f"{error.reason}: {error.message}")
        return reply

    def close(self) -> None:
        self._requests.put(None)
        self._stub.DeleteSession(DeleteSessionRequest(session=self._name))


@contextlib.contextmanager
def open_session(address: str, graph: str) -> Iterator[Session]:
    """Deletes the session afterwards. A call that fails ends the program with its cause."""
    try:
        with grpc.insecure_channel(address, CHANNEL_OPTIONS) as channel:
            with contextlib.closing(Session(PosewireServiceStub(channel), graph)) as session:
                yield session
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")
