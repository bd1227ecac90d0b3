"""Sets the demo character running, and shoots at where his head was 200 ms ago."""

import argparse

import packed_poses
from posewire.v1.common_pb2 import SPACE_WORLD, Vec3
from posewire.v1.query_pb2 import ENCODING_QUANTIZED, PackedPosesQuery, Query, RaycastQuery
from posewire.v1.session_pb2 import Command, ParameterValue, SetParameters, Spawn
from session import TICK_RATE, Session, open_session

RUNNER = 1
LAG_TICKS = TICK_RATE // 5


def run_for_a_second(session: Session) -> dict[int, packed_poses.Numbers]:
    """Returns where the head was at each tick."""
    speed = ParameterValue(name="speed", number=4)
    commands = [
        Command(character=RUNNER, spawn=Spawn(apply_root_motion=True)),
        Command(character=RUNNER, set=SetParameters(parameters=[speed])),
    ]
    poses = Query(packed_poses=PackedPosesQuery(space=SPACE_WORLD, encoding=ENCODING_QUANTIZED))
    heads = {}
    for _ in range(TICK_RATE):
        reply = session.step(commands, [poses])
        commands = []
        bones = packed_poses.decode(reply.results[0].packed_poses.batches[0])[RUNNER]
        heads[reply.tick] = bones[session.bone_names.index("head")].position
        for event in reply.events:
            if event.name == "footstep":
                print(f"tick {reply.tick}: a footstep")
    return heads


def shoot(session: Session, target: packed_poses.Numbers, tick: int | None) -> str:
    """Fires across the runner's path, at the world as it was at the tick, or as it is."""
    x, y, z = target
    ray = RaycastQuery(origin=Vec3(x=x + 10, y=y + 0.1, z=z), direction=Vec3(x=-1), tick=tick)
    hits = session.step(queries=[Query(raycast=ray)]).results[0].raycast.hits
    return f"hits the {hits[0].hitbox} at {hits[0].distance:.1f} m" if hits else "misses"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="HOST:PORT of a server that has the graph `demo`")
    with open_session(parser.parse_args().server, "demo") as session:
        heads = run_for_a_second(session)
        seen = max(heads) - LAG_TICKS
        print(f"at tick {seen} the head was at", ", ".join(f"{c:.2f}" for c in heads[seen]))
        print("a shot at that place now", shoot(session, heads[seen], None))
        print("rewound, it", shoot(session, heads[seen], seen))


if __name__ == "__main__":
    main()
