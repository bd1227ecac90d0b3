"""Holds `posewire` to the poses that blender_rig.py saved in a folder, for each file there."""

import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

METRES = 0.001
# By default Blender's FBX exporter drops the keys that it thinks make little difference.
FBX_METRES = 0.003
DEGREES = 0.3
# BVH states neither its unit nor its axes.
BVH_OPTIONS = ["--unit", "1", "--up-axis", "z"]


def posewire(*arguments: str) -> list[Any]:
    run = subprocess.run(["posewire", *arguments, "--json"], capture_output=True, text=True)
    if run.returncode != 0 or "warning" in run.stderr:
        sys.exit(run.stderr)
    return [json.loads(line) for line in run.stdout.splitlines() if line]


def turn_between(first: list[float], now: list[float]) -> list[float]:
    """`now` times the inverse of `first`. It is the same whichever way a bone's axes point."""
    (ax, ay, az, aw), (bx, by, bz, bw) = now, first
    return [
        ax * bw - aw * bx - ay * bz + az * by,
        ay * bw - aw * by - az * bx + ax * bz,
        az * bw - aw * bz - ax * by + ay * bx,
        aw * bw + ax * bx + ay * by + az * bz,
    ]


def degrees_apart(a: list[float], b: list[float]) -> float:
    chord = min(math.dist(a, b), math.dist(a, [-v for v in b]))
    return math.degrees(4 * math.asin(chord / 2))


def pose_errors(file: Path, expected: Any) -> tuple[float, float]:
    """The largest distance and angle, over all frames and bones."""
    asset = [str(file), *(BVH_OPTIONS if file.suffix == ".bvh" else [])]
    clip = posewire("info", *asset)[0]["clips"][0]
    frames = expected["frames"]
    # Some formats keep frame 1 at its own time, and others move it to 0.
    times = [clip["duration"] - back / expected["rate"] for back in reversed(range(len(frames)))]
    moments = [f"--time={max(time, 0):.7f}" for time in times]
    poses = [pose["bones"] for pose in posewire("pose", *asset, "--clip", clip["name"], *moments)]
    metres = degrees = 0.0
    for wanted, got in zip(frames, poses, strict=True):
        for name, bone in wanted.items():
            turn = turn_between(poses[0][name]["rotation"], got[name]["rotation"])
            metres = max(metres, math.dist(bone["position"], got[name]["position"]))
            degrees = max(degrees, degrees_apart(bone["turn"], turn))
    return metres, degrees


def has_its_skin(file: Path, bones: list[str]) -> bool:
    """Whether the mesh is fitted with one sphere on each bone, which takes the right weights."""
    run = subprocess.run(["posewire", "hitboxes", str(file)], capture_output=True, text=True)
    return "Fitted to the mesh" in run.stdout and run.stdout.count("sphere:") == len(bones)


def main() -> int:
    folder = Path(sys.argv[1])
    expected = json.loads((folder / "poses.json").read_text())
    failures = 0
    for extension in ("glb", "fbx", "bvh", "dae"):
        metres, degrees = pose_errors(folder / f"rig.{extension}", expected)
        agrees = metres <= (FBX_METRES if extension == "fbx" else METRES) and degrees <= DEGREES
        if extension != "bvh":
            agrees &= has_its_skin(folder / f"rig.{extension}", list(expected["frames"][0]))
        failures += not agrees
        verdict = "agrees" if agrees else "DIFFERS"
        print(f"{extension}: {verdict}, within {1000 * metres:.2f} mm and {degrees:.3f} degrees")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
