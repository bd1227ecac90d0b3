import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadBundle, Replica, Session } from "posewire";
import { ModelPoser } from "posewire/three";
import { Group, Matrix4, Scene, Vector3 } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { bundle, HERO, heroBundle, loadGltf, scratchFolder } from "./support.mjs";

const TOLERANCE = 1e-4;
const hero = await loadBundle(heroBundle());
const character = 1;

/** A replica of a character that starts with these commands, far from the origin. */
function replicaOf(graph, commands = []) {
  const [session, replica] = [new Session(graph, { history: 2 }), new Replica([graph])];
  const start = [
    { spawn: { applyRootMotion: true } },
    { move: { position: [30, 2, -20], rotation: [0.1, 0.8, 0, 0.6] } },
    ...commands,
  ].map((command) => ({ character, ...command }));
  for (let i = 0; i < 40; ++i) {
    session.step(1 / 30, i === 0 ? start : []);
    replica.apply(session.posePacket({ everyone: true }));
  }
  return replica;
}

/** The furthest that a node's origin, or a point 1 m along an axis, is from its bone's. */
function worstError(poser, replica, nodeOf, graph) {
  let worst = 0;
  for (let tick = 1; tick <= 40; tick += 1.3) {
    poser.update(replica, character, { tick });
    poser.root.updateMatrixWorld();
    const floats = replica.pose(character, { tick, space: "world", encoding: "matrices" });
    graph.bones.forEach(({ name }, bone) => {
      const drawn = nodeOf(name).matrixWorld.elements;
      for (let column = 0; column < 4; ++column) {
        const wanted = new Vector3().fromArray(floats, 12 * bone + 3 * column);
        worst = Math.max(worst, wanted.distanceTo(new Vector3().fromArray(drawn, 4 * column)));
      }
    });
  }
  return worst;
}

const inFile = (model) => (name) =>
  model.getObjectsByProperty("isObject3D", true).find((node) => node.userData.name === name);

const HERO_COMMANDS = [
  { set: { speed: 3, power: 1, aim_yaw: 30 } },
  { setMaskWeight: { node: "layers", weight: 1 } },
  { playMontage: { name: "attack" } },
];

test("the demo character's bones are the replica's, own scale included", async (t) => {
  const model = clone((await loadGltf(HERO)).scene);
  const replica = replicaOf(hero, HERO_COMMANDS);
  const ownScale = replica.pose(character, { space: "local", bones: ["hand_r"] })[10];
  assert.ok(ownScale > 1.1);
  const poser = new ModelPoser(model, hero);
  const worst = worstError(poser, replica, inFile(model), hero);
  t.diagnostic(`${worst} m`);
  assert.ok(worst < TOLERANCE);
  assert.deepEqual(poser.missingBones, []);
});

test("one mesh finds its skeleton, through nodes that the graph lacks", async () => {
  const { scene: model } = await loadGltf(HERO);
  const [spine, between] = [model.getObjectByName("spine"), new Group()];
  between.position.set(1, 2, 3);
  between.rotation.set(0.3, 0.2, 0.1);
  between.scale.set(0.01, 0.02, 0.03);
  spine.parent.add(between.add(spine));
  new Scene().add(model);
  const poser = new ModelPoser(model.getObjectByProperty("isSkinnedMesh", true), hero);
  assert.equal(poser.root, model);
  assert.ok(worstError(poser, replicaOf(hero, HERO_COMMANDS), inFile(model), hero) < TOLERANCE);

  model.position.set(1, 2, 3);
  poser.update(replicaOf(hero), character, { place: false });
  assert.deepEqual(model.position.toArray(), [1, 2, 3]);
});

test("a model that cannot be posed is refused with the cause", async () => {
  const gltf = await loadGltf(HERO);
  assert.throws(() => new ModelPoser(gltf, hero), /Object3D/);
  assert.throws(() => new ModelPoser(new Group(), hero), /none of the graph's bones/);
  assert.throws(() => new ModelPoser(gltf.scene.clone(), hero), /SkeletonUtils/);
  gltf.scene.getObjectByName("sword").removeFromParent();
  gltf.scene.traverse((node) => node.skeleton?.bones.splice(0));
  assert.deepEqual(new ModelPoser(gltf.scene, hero).missingBones, ["sword"]);
});

/** A skinned glTF with awkward names, a scaled armature, shear, a zero scale and morph targets. */
function writeAwkwardModel() {
  const [buffers, bufferViews, accessors] = [[], [], []];
  const data = (type, size, numbers, Type = Float32Array, more = {}) => {
    const bytes = Buffer.from(Type.from(numbers).buffer);
    const uri = `data:application/octet-stream;base64,${bytes.toString("base64")}`;
    const buffer = buffers.push({ uri, byteLength: bytes.length }) - 1;
    const bufferView = bufferViews.push({ buffer, byteLength: bytes.length }) - 1;
    const componentType = Type === Float32Array ? 5126 : 5121;
    return (
      accessors.push({ bufferView, componentType, type, count: numbers.length / size, ...more }) - 1
    );
  };
  const bounds = { min: [0, 0, 0], max: [1, 1, 0] };
  const POSITION = data("VEC3", 3, [0, 0, 0, 1, 0, 0, 0, 1, 0], Float32Array, bounds);
  const JOINTS_0 = data("VEC4", 4, Array(12).fill(0), Uint8Array);
  const WEIGHTS_0 = data("VEC4", 4, [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]);
  const primitive = { attributes: { POSITION, JOINTS_0, WEIGHTS_0 }, targets: [{ POSITION }] };
  const input = data("SCALAR", 1, [0, 2], Float32Array, { min: [0], max: [2] });
  const turn = data("VEC4", 4, [0, 0, 0, 1, 0.6, 0, 0, 0.8]);
  const tracks = [
    ...[1, 2, 3, 4, 5].map((node) => [node, "rotation", turn]),
    [2, "scale", data("VEC3", 3, [1, 1, 1, 2, 0.5, 1])],
    [6, "scale", data("VEC3", 3, [0, 1, 1, 0, 1, 1])],
    ...[8, 9, 10].map((node) => [node, "weights", data("SCALAR", 1, [0, node / 10])]),
  ];
  const gltf = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0, 8, 9, 10] }],
    nodes: [
      { name: "Armature", scale: [0.01, 0.01, 0.01], rotation: [0.6, 0, 0, 0.8], children: [1] },
      { name: "rig:hips", translation: [0, 100, 0], children: [2, 3, 6] },
      { name: "arm.L", translation: [20, 0, 0], children: [4] },
      { name: "armL", translation: [-20, 0, 0], children: [5] },
      { name: "hand", translation: [30, 0, 0] },
      { name: "hand", translation: [-30, 0, 0] },
      { translation: [0, 30, 0], children: [7] },
      { name: "top hat", translation: [10, 10, 10] },
      { name: "face", mesh: 0, skin: 0 },
      { name: "teeth.001", mesh: 1, skin: 0 },
      { name: "cape", mesh: 2, skin: 0 },
    ],
    skins: [{ joints: [1, 2, 3, 4, 5, 6, 7] }],
    meshes: [
      { primitives: [primitive], extras: { targetNames: ["smile"] } },
      { primitives: [primitive, primitive], extras: { targetNames: ["smile"] } },
      { primitives: [primitive] },
    ],
    animations: [
      {
        name: "wave",
        samplers: tracks.map(([, , output]) => ({ input, output })),
        channels: tracks.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
      },
    ],
    ...{ buffers, bufferViews, accessors },
  };
  const path = join(scratchFolder(), "awkward.gltf");
  writeFileSync(path, JSON.stringify(gltf));
  return path;
}

const playing = (name) => ({ nodes: [{ id: "clip", clip: { name } }], output: "clip" });

test("renamed and repeated bones, scales and morph targets are matched", async () => {
  const path = writeAwkwardModel();
  const graph = await loadBundle(bundle(path, playing("wave")));
  const { scene, parser } = await loadGltf(path);
  const nodes = await parser.getDependencies("node");
  const names = ["Armature", "rig:hips", "arm.L", "armL", "hand", "hand_2", "node_6", "top hat"];
  const nodeOf = (name) => nodes[names.indexOf(name)] ?? inFile(scene)(name);
  const [poser, replica] = [new ModelPoser(scene, graph), replicaOf(graph)];
  assert.deepEqual(poser.missingBones, []);
  assert.ok(worstError(poser, replica, nodeOf, graph) < TOLERANCE);

  poser.update(replica, character, { tick: 30 });
  const meshes = scene.getObjectsByProperty("isMesh", true);
  const weights = meshes.map((mesh) => mesh.morphTargetInfluences[0].toFixed(4));
  assert.deepEqual(weights, ["0.4000", "0.4500", "0.4500", "0.5000"]);
  const local = new Matrix4().compose(nodes[1].position, nodes[1].quaternion, nodes[1].scale);
  assert.ok(local.elements.every((n, i) => Math.abs(n - nodes[1].matrix.elements[i]) < 1e-4));
});

const other = process.env.POSEWIRE_TEST_MODEL;
test("the bones of POSEWIRE_TEST_MODEL are the replica's", { skip: !other }, async (t) => {
  const { scene, animations } = await loadGltf(other);
  const clips = animations.filter(({ duration }) => duration > 0.5).slice(0, 8);
  const samples = clips.map(({ name }, x) => ({ clip: name, x }));
  const graph = await loadBundle(
    bundle(other, {
      parameters: [{ name: "x", float: 0 }],
      nodes: [{ id: "mix", blend_space: { x: "x", samples } }],
      output: "mix",
    }),
  );
  const poser = new ModelPoser(scene, graph);
  assert.deepEqual(poser.missingBones, []);
  const errors = samples.map(({ x }) =>
    worstError(poser, replicaOf(graph, [{ set: { x: x + 0.3 } }]), inFile(scene), graph),
  );
  t.diagnostic(`${Math.max(...errors)} m, over ${graph.bones.length} bones`);
  assert.ok(errors.length > 0 && errors.every((error) => error < TOLERANCE));
});
