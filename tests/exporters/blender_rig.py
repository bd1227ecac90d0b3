"""Run inside Blender: animates a skinned rig, and exports it with each exporter's defaults.

    blender --background --factory-startup --python blender_rig.py -- FOLDER

FOLDER gets rig.glb, rig.fbx, rig.bvh and rig.dae, and Blender's own poses in poses.json.
"""

import importlib
import json
import sys
from pathlib import Path
from typing import Any

# It exists only inside Blender, and has no types.
bpy: Any = importlib.import_module("bpy")

FRAMES = range(1, 26)
# Name, parent, head, tail and roll, with Z up.
BONES = [
    ("hips", "", (0, 0, 1), (0, 0.02, 1.15), 0),
    ("spine", "hips", (0, 0.02, 1.15), (0, 0, 1.5), 0.2),
    ("upper arm.L", "spine", (0.15, 0, 1.45), (0.42, 0.03, 1.3), 1.1),
    ("forearm.L", "upper arm.L", (0.42, 0.03, 1.3), (0.65, -0.05, 1.2), -0.7),
    ("hand.L", "forearm.L", (0.65, -0.05, 1.2), (0.75, -0.07, 1.18), 0.4),
    ("thigh.R", "hips", (-0.1, 0, 1), (-0.12, -0.03, 0.55), 3),
    ("shin.R", "thigh.R", (-0.12, -0.03, 0.55), (-0.12, 0.02, 0.1), 0),
]
# Bezier keys, by bone, property and frame. The hand spins past a half turn, so baked angles wrap.
KEYS: dict[tuple[str, str], dict[int, tuple[float, ...]]] = {
    ("hips", "location"): {1: (0, 0, 0), 13: (0.1, -0.15, 0.4), 25: (0, 0.05, 1)},
    ("hips", "rotation_quaternion"): {1: (1, 0, 0, 0), 25: (0.8, 0.1, 0.55, 0)},
    ("spine", "rotation_euler"): {1: (0.1, 0, 0), 9: (0.6, 0.3, -0.2), 25: (-0.2, -0.5, 0.3)},
    ("upper arm.L", "rotation_quaternion"): {1: (1, 0, 0.2, 0), 17: (0.5, 0.6, -0.2, 0.5)},
    ("forearm.L", "rotation_euler"): {5: (0, 0, 0), 20: (1.9, 0.2, 0.4)},
    ("hand.L", "rotation_euler"): {1: (0, 0, 0), 25: (0.3, 5, 0)},
    ("thigh.R", "rotation_euler"): {1: (-0.7, 0, 0.1), 13: (0.8, 0.2, 0), 25: (-0.7, 0, 0.1)},
}


def add_armature() -> Any:
    rig = bpy.data.objects.new("Armature", bpy.data.armatures.new("Armature"))
    bpy.context.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, parent, head, tail, roll in BONES:
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail, bone.roll = head, tail, roll
        if parent:
            bone.parent = rig.data.edit_bones[parent]
            bone.use_connect = bone.head == bone.parent.tail
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def add_skin(rig: Any) -> None:
    """An octahedron about the middle of each bone."""
    mesh = bpy.data.meshes.new("Body")
    vertices: list[list[float]] = []
    faces: list[list[int]] = []
    for _, _, head, tail, _ in BONES:
        first = len(vertices)
        faces += [[first + f % 2, first + 2 + f // 2 % 2, first + 4 + f // 4] for f in range(8)]
        for corner in range(6):
            vertices.append([(a + b) / 2 for a, b in zip(head, tail)])
            vertices[-1][corner // 2] += 0.05 if corner % 2 else -0.05
    mesh.from_pydata(vertices, [], faces)
    body = bpy.data.objects.new("Body", mesh)
    bpy.context.collection.objects.link(body)
    for i, bone in enumerate(BONES):
        body.vertex_groups.new(name=bone[0]).add(range(6 * i, 6 * i + 6), 1, "REPLACE")
    body.parent = rig
    body.modifiers.new("Armature", "ARMATURE").object = rig


def animate(rig: Any) -> None:
    for (name, path), keys in KEYS.items():
        bone = rig.pose.bones[name]
        if path == "rotation_euler":
            bone.rotation_mode = "ZXY"
        for frame, value in keys.items():
            setattr(bone, path, value)
            bone.keyframe_insert(path, frame=frame)


def placed(matrix: Any) -> dict[str, list[float]]:
    """With Y up."""
    (x, y, z), turn, _ = matrix.decompose()
    return {"position": [x, z, -y], "rotation": [turn.x, turn.z, -turn.y, turn.w]}


def poses(rig: Any) -> list[dict[str, dict[str, list[float]]]]:
    """For each frame and bone, where its head is, and how it has turned since the first frame."""
    frames = []
    first: dict[str, Any] = {}
    for frame in FRAMES:
        bpy.context.scene.frame_set(frame)
        pose = {}
        for bone in rig.pose.bones:
            first.setdefault(bone.name, bone.matrix.inverted())
            pose[bone.name] = {
                "position": placed(bone.matrix)["position"],
                "turn": placed(bone.matrix @ first[bone.name])["rotation"],
            }
        frames.append(pose)
    return frames


def main() -> None:
    folder = Path(sys.argv[-1])
    scene = bpy.context.scene
    for leftover in list(bpy.data.objects):
        bpy.data.objects.remove(leftover)
    scene.frame_start, scene.frame_end = FRAMES[0], FRAMES[-1]
    rig = add_armature()
    add_skin(rig)
    animate(rig)
    expected = {"rate": scene.render.fps, "frames": poses(rig)}
    (folder / "poses.json").write_text(json.dumps(expected))
    scene.frame_set(FRAMES[0])
    bpy.ops.export_scene.gltf(filepath=str(folder / "rig.glb"))
    bpy.ops.export_scene.fbx(filepath=str(folder / "rig.fbx"))
    bpy.ops.export_anim.bvh(filepath=str(folder / "rig.bvh"))
    bpy.ops.wm.collada_export(filepath=str(folder / "rig.dae"))


main()
