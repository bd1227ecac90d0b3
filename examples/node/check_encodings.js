// Holds packed_poses.js to the server's plain messages, in every encoding and space.

import assert from "node:assert/strict";

import { decode } from "./packed_poses.js";
import { present, withSession } from "./session.js";

/** @import { NamedTransform__Output as Plain } from './generated/posewire/v1/NamedTransform.js' */
/** @import { Vec3__Output as Vec3 } from './generated/posewire/v1/Vec3.js' */
/** @import { Bone } from './packed_poses.js' */
/** @import { Session } from './session.js' */

const CHARACTERS = [1, 2, 3, 4];
const SPACES = /** @type {const} */ (["SPACE_LOCAL", "SPACE_MODEL", "SPACE_WORLD"]);
// How far a position may be off in metres, and the tip of an axis as a share of its length.
const ENCODINGS = /** @type {const} */ ([
  { name: "ENCODING_FLOATS", metres: 1e-5, share: 1e-5 },
  { name: "ENCODING_RIGID_FLOATS", metres: 1e-5, share: 1e-5 },
  { name: "ENCODING_MATRICES", metres: 1e-5, share: 1e-5 },
  { name: "ENCODING_QUANTIZED", metres: 1e-3, share: (0.1 * Math.PI) / 180 },
]);
/** @typedef {(typeof ENCODINGS)[number]} Encoding */

/**
 * Each has a swollen arm, a place of its own, and another largest part to its rotation.
 * @param {Session} session
 */
async function poseCharacters(session) {
  const commands = CHARACTERS.flatMap((character) => {
    const [x, y, z, w] = CHARACTERS.map((part) => (part === character ? 0.9 : -0.2));
    const move = { position: { x: 3 * character, z: -character }, rotation: { x, y, z, w } };
    const parameters = ["speed", "power"].map((name) => ({ name, number: character }));
    return [
      { character, spawn: {} },
      { character, move },
      { character, set: { parameters } },
    ];
  });
  await session.step({ commands });
  for (let i = 0; i < 10; i++) await session.step();
}

/** @type {(vector: Vec3) => number[]} */
const numbers = ({ x, y, z }) => [x, y, z];
/** @type {(a: number[], b: number[]) => number[]} */
const times = (a, b) => a.map((c, i) => c * b[i]);
/** @type {(a: number[], b: number[]) => number} */
const distance = (a, b) => Math.hypot(...b.map((c, i) => c - a[i]));

/**
 * @param {number[]} rotation
 * @param {number[]} scale
 */
function axes([x, y, z, w], scale) {
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
    [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
    [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
  ].map((unit, i) => unit.map((c) => c * scale[i]));
}

/**
 * @param {Bone} bone
 * @param {Plain} plain
 * @param {Encoding} encoding
 */
function matches(bone, plain, { name, metres, share }) {
  let scale = numbers(present(plain.scale));
  if (name === "ENCODING_RIGID_FLOATS") {
    scale = [1, 1, 1];
  } else if (name !== "ENCODING_MATRICES" && plain.ownScale) {
    scale = times(scale, numbers(plain.ownScale));
  }
  const { x, y, z, w } = present(plain.rotation);
  const wanted = axes([x, y, z, w], scale);
  const found = "axes" in bone ? bone.axes : axes(bone.rotation, times(bone.scale, bone.ownScale));
  return (
    distance(bone.position, numbers(present(plain.position))) <= metres &&
    wanted.every((axis, i) => distance(found[i], axis) <= share * Math.hypot(...axis))
  );
}

/**
 * Returns how many bones were compared.
 * @param {Session} session
 * @param {Encoding} encoding
 */
async function check(session, encoding) {
  let count = 0;
  for (const space of SPACES) {
    const queries = [
      { packedPoses: { space, encoding: encoding.name } },
      ...CHARACTERS.map((character) => ({ pose: { character, space } })),
    ];
    const [packed, ...plainPoses] = (await session.step({ queries })).results;
    const decoded = decode(present(packed.packedPoses).batches[0]);
    for (const [i, character] of CHARACTERS.entries()) {
      const bones = present(decoded.get(String(character)));
      const plain = present(plainPoses[i].pose).bones;
      assert.equal(bones.length, plain.length);
      for (const [b, bone] of bones.entries()) {
        const pair = `${JSON.stringify(bone)} is not ${JSON.stringify(plain[b])}`;
        assert(matches(bone, plain[b], encoding), `in ${space}, ${pair}`);
        count++;
      }
    }
  }
  return count;
}

await withSession(async (session) => {
  await poseCharacters(session);
  for (const encoding of ENCODINGS) {
    console.log(`${encoding.name}: ${await check(session, encoding)} bones match`);
  }
});
