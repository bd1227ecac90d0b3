"""Holds packed_poses.py to the server's plain messages, in every encoding and space."""

import argparse
import math
import sys

import packed_poses
from packed_poses import UNIT_SCALE, Bone, Matrix, Numbers
from posewire.v1 import common_pb2, query_pb2
from posewire.v1.common_pb2 import Quat, Vec3
from posewire.v1.query_pb2 import NamedTransform, PackedPosesQuery, PoseQuery, Query
from posewire.v1.session_pb2 import Command, Move, ParameterValue, SetParameters, Spawn
from session import Session, open_session

CHARACTERS = (1, 2, 3, 4)
SPACES = (common_pb2.SPACE_LOCAL, common_pb2.SPACE_MODEL, common_pb2.SPACE_WORLD)
# How far a position may be off in metres, and the tip of an axis as a share of its length.
TOLERANCES = {
    query_pb2.ENCODING_FLOATS: (1e-5, 1e-5),
    query_pb2.ENCODING_RIGID_FLOATS: (1e-5, 1e-5),
    query_pb2.ENCODING_MATRICES: (1e-5, 1e-5),
    query_pb2.ENCODING_QUANTIZED: (1e-3, math.radians(0.1)),
}


def pose_characters(session: Session) -> None:
    """Each has a swollen arm, a place of its own, and another largest part to its rotation."""
    commands = []
    for who in CHARACTERS:
        x, y, z, w = (0.9 if part == who else -0.2 for part in CHARACTERS)
        place = Move(position=Vec3(x=3 * who, z=-who), rotation=Quat(x=x, y=y, z=z, w=w))
        values = [ParameterValue(name=name, number=who) for name in ("speed", "power")]
        commands += [
            Command(character=who, spawn=Spawn()),
            Command(character=who, move=place),
            Command(character=who, set=SetParameters(parameters=values)),
        ]
    session.step(commands)
    for _ in range(10):
        session.step()


def numbers(vector: Vec3) -> Numbers:
    return (vector.x, vector.y, vector.z)


def times(a: Numbers, b: Numbers) -> Numbers:
    return tuple(x * y for x, y in zip(a, b))


def axes(rotation: Numbers, scale: Numbers) -> tuple[Numbers, ...]:
    x, y, z, w = rotation
    units = (
        (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
        (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
        (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)),
    )
    return tuple(tuple(c * length for c in unit) for unit, length in zip(units, scale))


def matches(bone: Bone, plain: NamedTransform, encoding: query_pb2.Encoding.ValueType) -> bool:
    scale = numbers(plain.scale)
    if encoding == query_pb2.ENCODING_RIGID_FLOATS:
        scale = UNIT_SCALE
    elif encoding != query_pb2.ENCODING_MATRICES and plain.HasField("own_scale"):
        scale = times(scale, numbers(plain.own_scale))
    q = plain.rotation
    wanted = axes((q.x, q.y, q.z, q.w), scale)
    if isinstance(bone, Matrix):
        found = bone.axes
    else:
        found = axes(bone.rotation, times(bone.scale, bone.own_scale))
    metres, share = TOLERANCES[encoding]
    return math.dist(bone.position, numbers(plain.position)) <= metres and all(
        math.dist(a, b) <= share * math.hypot(*b) for a, b in zip(found, wanted, strict=True)
    )


def check(session: Session, encoding: query_pb2.Encoding.ValueType) -> int:
    """Returns how many bones were compared."""
    count = 0
    for space in SPACES:
        queries = [Query(packed_poses=PackedPosesQuery(space=space, encoding=encoding))]
        queries += [Query(pose=PoseQuery(character=who, space=space)) for who in CHARACTERS]
        packed, *plain_poses = session.step(queries=queries).results
        decoded = packed_poses.decode(packed.packed_poses.batches[0])
        for who, result in zip(CHARACTERS, plain_poses, strict=True):
            for bone, plain in zip(decoded[who], result.pose.bones, strict=True):
                if not matches(bone, plain, encoding):
                    sys.exit(f"in {common_pb2.Space.Name(space)}, {bone} is not\n{plain}")
                count += 1
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="HOST:PORT of a server that has the graph `demo`")
    with open_session(parser.parse_args().server, "demo") as session:
        pose_characters(session)
        for encoding in TOLERANCES:
            print(f"{query_pb2.Encoding.Name(encoding)}: {check(session, encoding)} bones match")


if __name__ == "__main__":
    main()
