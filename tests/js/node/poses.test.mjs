// Holds decodePoses to the server's plain messages, in every encoding and space.
import assert from "node:assert/strict";
import { test } from "node:test";

import { decodePoses } from "posewire/node";

import { Service } from "./servers.mjs";

const session = "match";
const CHARACTERS = [1, 2, 3, 4];
// How far a position may be off in metres, and the tip of an axis as a share of its length.
const TOLERANCES = {
  floats: [1e-5, 1e-5],
  rigid_floats: [1e-5, 1e-5],
  matrices: [1e-5, 1e-5],
  quantized: [1e-3, (0.1 * Math.PI) / 180],
};
const ONE = [1, 1, 1];

const times = (a, b) => a.map((c, i) => c * (b[i] ?? 1));
const distance = (a, b) => Math.hypot(...b.map((c, i) => c - a[i]));

function axes([x, y, z, w], scale) {
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
    [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
    [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
  ].map((unit, i) => unit.map((c) => c * scale[i]));
}

// A bone's three axes, and then its position.
function matrixOf(f, encoding) {
  if (encoding === "matrices") return [0, 3, 6, 9].map((i) => f.slice(i, i + 3));
  return [...axes(f.slice(3, 7), times(times(ONE, f.slice(7, 10)), f.slice(10))), f.slice(0, 3)];
}

function checkBone(floats, { name, position, rotation, scale, ownScale = ONE }, encoding) {
  const [metres, share] = TOLERANCES[encoding];
  const kept = { rigid_floats: ONE, matrices: scale }[encoding] ?? times(scale, ownScale);
  const found = matrixOf(floats, encoding);
  assert(distance(found[3], position) <= metres, `${name}'s position in ${encoding}`);
  for (const [i, axis] of axes(rotation, kept).entries()) {
    assert(
      distance(found[i], axis) <= share * Math.hypot(...axis),
      `${name}'s axes in ${encoding}`,
    );
  }
}

test("decoded poses are the plain ones", async (t) => {
  const client = (await Service.start(t)).client();
  await client.createSession({ name: session, graph: "demo" });
  // Each has a swollen arm, a place of its own, and another largest part to its rotation.
  const commands = CHARACTERS.flatMap((character) => {
    const rotation = CHARACTERS.map((part) => (part === character ? 0.9 : -0.2));
    return [
      { character, spawn: {} },
      { character, move: { position: { x: 3 * character, y: 0, z: -character }, rotation } },
      { character, set: { speed: character, power: character } },
    ];
  });
  await client.step({ session, commands });
  await client.step({ session, dt: 0.3 });

  for (const encoding of Object.keys(TOLERANCES)) {
    for (const space of ["local", "model", "world"]) {
      const queries = CHARACTERS.map((character) => ({ pose: { character, space } }));
      queries.push({ packedPoses: { space, encoding } });
      const { results } = await client.query({ session, queries });
      const [batch] = results.pop().packedPoses.batches;
      const poses = decodePoses(batch);
      const stride = { rigid_floats: 7, matrices: 12 }[encoding] ?? (space === "local" ? 13 : 10);
      assert.deepEqual([...poses.keys()], CHARACTERS);
      for (const [i, { pose }] of results.entries()) {
        const floats = [...poses.get(CHARACTERS[i])];
        assert(pose.bones.length > 20 && floats.length === stride * pose.bones.length);
        for (const bone of pose.bones) checkBone(floats.splice(0, stride), bone, encoding);
      }
      assert.throws(() => decodePoses({ ...batch, boneCount: 1 }), { reason: "INVALID_FIELD" });
    }
  }
});
