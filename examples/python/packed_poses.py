"""Decodes packed poses in every encoding. posewire/v1/query.proto defines the layouts."""

import math
import struct
from collections.abc import Iterator
from typing import NamedTuple

from posewire.v1.query_pb2 import (
    ENCODING_FLOATS,
    ENCODING_MATRICES,
    ENCODING_QUANTIZED,
    ENCODING_RIGID_FLOATS,
    PoseBatch,
)

Numbers = tuple[float, ...]
UNIT_SCALE: Numbers = (1.0, 1.0, 1.0)


class Transform(NamedTuple):
    """Scales, then rotates by the quaternion (x, y, z, w), then moves."""

    position: Numbers
    rotation: Numbers
    scale: Numbers = UNIT_SCALE
    own_scale: Numbers = UNIT_SCALE


class Matrix(NamedTuple):
    """The bone's X, Y and Z axes, each as long as its scale, and its position."""

    axes: tuple[Numbers, ...]
    position: Numbers


Bone = Transform | Matrix


def decode(batch: PoseBatch) -> dict[int, list[Bone]]:
    """Each character's bones, in the rig's order or in the order that the query named them."""
    count = batch.bone_count
    if len(batch.data) != len(batch.characters) * count * batch.bone_size:
        raise ValueError(f"{len(batch.data)} bytes are not the batch's bones")
    if batch.encoding == ENCODING_QUANTIZED:
        bones = list(_from_quantized(batch))
    elif batch.encoding in (ENCODING_FLOATS, ENCODING_RIGID_FLOATS, ENCODING_MATRICES):
        bones = list(_from_floats(batch))
    else:
        raise ValueError(f"the encoding {batch.encoding} is unknown")
    return {who: bones[i * count : (i + 1) * count] for i, who in enumerate(batch.characters)}


def _from_floats(batch: PoseBatch) -> Iterator[Bone]:
    for f in struct.iter_unpack(f"<{batch.bone_size // 4}f", batch.data):
        if batch.encoding == ENCODING_MATRICES:
            yield Matrix((f[0:3], f[3:6], f[6:9]), f[9:12])
        else:
            yield Transform(f[0:3], f[3:7], f[7:10] or UNIT_SCALE, f[10:13] or UNIT_SCALE)


def _from_quantized(batch: PoseBatch) -> Iterator[Bone]:
    data, size = batch.data, batch.bone_size
    grids, scales = list(batch.quantization.grids), list(batch.quantization.scales)
    next_scale = 0
    for index in range(len(data) // size):
        bits = int.from_bytes(data[index * size : (index + 1) * size], "little")
        grid = 4 * (index // batch.bone_count)
        *origin, unit = grids[grid : grid + 4]
        position = tuple(origin[i] + (bits >> 19 * i & 0x7FFFF) * unit for i in range(3))

        rotation = [((bits >> 57 + 12 * i & 0xFFF) - 2047) / 2047 / math.sqrt(2) for i in range(3)]
        largest = math.sqrt(max(1 - sum(c * c for c in rotation), 0))
        rotation.insert(bits >> 93 & 3, largest)

        scale = UNIT_SCALE
        if bits >> 95:
            scale = (scales[next_scale], scales[next_scale + 1], scales[next_scale + 2])
            next_scale += 3
        yield Transform(position, tuple(rotation), scale)
