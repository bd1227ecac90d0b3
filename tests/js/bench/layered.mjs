// usage: node layered.mjs [FILE.glb]
// Times the `layered` workload of client/bench/workload.cc at 100 characters: through the package,
// natively with AVX2, and as the same layers in three.js.
import { execFileSync } from "node:child_process";
import { loadBundle, Session } from "posewire";
import { AnimationClip, AnimationMixer, AnimationUtils, PropertyBinding } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { bundle, HERO, loadGltf, PROGRAM, seededRandom } from "../support.mjs";

const [DT, MASK_WEIGHT, ADDITIVE_WEIGHT, GAIT_Y] = [1 / 60, 0.7, 0.5, 0.25];
const [ROUNDS, ROUND_MILLISECONDS] = [41, 25];

const asset = process.argv[2] ?? HERO;
const { scene, animations } = await loadGltf(asset);
const lasting = animations.filter(({ duration }) => duration >= 0.5);
const clips = [0, 1, 2, 3, 4].map((i) => lasting[i % lasting.length]);
const spine = scene.getObjectsByProperty("isBone", true).find(({ name }) => /spine/i.test(name));
if (!spine || lasting.length === 0) throw new Error(`${asset} needs a spine and a clip of 0.5 s`);

const random = seededRandom(1);
const crowd = Array.from({ length: 100 }, (_, i) => ({
  id: i + 1,
  pace: 0.75 + 0.5 * random(),
  speed: 0.1 + 0.55 * random(),
}));

function layeredGraph() {
  const gaits = clips.slice(0, 3).map(({ name, duration }, i) => ({
    name: `gait ${i}`,
    source: name,
    markers: [{ name: "step", time: (duration * i) / 3 }],
  }));
  const samples = gaits.map(({ name }, i) => ({ clip: name, x: +(i === 1), y: +(i === 2) }));
  const mask = { input: "upper", weight: MASK_WEIGHT, branches: [{ bone: spine.userData.name }] };
  return {
    parameters: ["pace", "speed"].map((name) => ({ name, float: 0.4 })),
    clips: [...gaits, { name: "difference", source: clips[4].name, additive: {} }],
    nodes: [
      { id: "gait", blend_space: { x: "speed", y: GAIT_Y, rate: "pace", samples } },
      { id: "upper", clip: { name: clips[3].name, rate: "pace * 1.1" } },
      { id: "layers", multi_blend_per_bone: { source: "gait", masks: [mask] } },
      { id: "extra", clip: { name: "difference", rate: "pace * 0.9" } },
      { id: "sum", additive: { source: "layers", layer: "extra", weight: ADDITIVE_WEIGHT } },
    ],
    output: "sum",
  };
}

/** A command for every character, the update, and every model-space pose copied out. */
function packageStep(graph) {
  const session = new Session(graph);
  const opening = crowd.flatMap(({ id, pace }) => [
    { character: id, spawn: {} },
    { character: id, set: { pace } },
  ]);
  session.step(60, opening);
  const commands = crowd.map(({ id, speed }) => ({ character: id, set: { speed } }));
  const ids = crowd.map(({ id }) => id);
  const out = session.poses(ids);
  return () => {
    session.step(DT, commands);
    session.poses(ids, { out });
  };
}

/** The mixers' update, which gives local transforms, and with `compose` the matrices too. */
function mixerStep(compose) {
  const inMask = ({ name }) => spine.getObjectByName(PropertyBinding.parseTrackName(name).nodeName);
  const layers = [
    ...clips.slice(0, 3).map((clip) => clip.clone()),
    new AnimationClip("upper", clips[3].duration, clips[3].tracks.filter(inMask)),
    AnimationUtils.makeClipAdditive(clips[4].clone()),
  ];
  const members = crowd.map(({ pace, speed }) => {
    const model = clone(scene);
    const mixer = new AnimationMixer(model);
    // A mixer divides by the sum of the weights, so the fourth comes to MASK_WEIGHT.
    const upper = MASK_WEIGHT / (1 - MASK_WEIGHT);
    const weights = [1 - speed - GAIT_Y, speed, GAIT_Y, upper, ADDITIVE_WEIGHT];
    const gaitSeconds = [0, 1, 2].reduce((sum, i) => sum + weights[i] * clips[i].duration, 0);
    layers.forEach((clip, i) => {
      const timeScale = pace * ([1.1, 0.9][i - 3] ?? clip.duration / gaitSeconds);
      Object.assign(mixer.clipAction(clip), { weight: weights[i], timeScale }).play();
    });
    return { model, mixer: mixer.update(60) };
  });
  return () => {
    for (const { model, mixer } of members) {
      mixer.update(DT);
      if (compose) model.updateMatrixWorld();
    }
  };
}

/** Nanoseconds of CPU time a character. */
function timeRound(step) {
  const [start, before] = [performance.now(), process.cpuUsage()];
  let steps = 0;
  for (; performance.now() - start < ROUND_MILLISECONDS; ++steps) step();
  const { user, system } = process.cpuUsage(before);
  return ((user + system) * 1000) / steps / crowd.length;
}

const graph = await loadBundle(bundle(asset, layeredGraph()));
const steps = [packageStep(graph), mixerStep(false), mixerStep(true)];
// The sides take turns, and the first rounds only warm the compiler up.
const rounds = Array.from({ length: 20 + ROUNDS }, () => steps.map(timeRound)).slice(-ROUNDS);
const [wasm, mixer, composed] = steps.map(
  (_, side) => rounds.map((round) => round[side]).sort((a, b) => a - b)[ROUNDS >> 1],
);
const options = ["--asset", asset, "--characters", `${crowd.length}`, "--simd", "avx2", "--json"];
const native = JSON.parse(execFileSync(PROGRAM, ["bench", ...options])).ns_per_character;

const row = (name, time, note = "") =>
  console.log(`${name.padEnd(32)}${time.toFixed(0).padStart(7)} ns  ${note}`.trimEnd());
console.log(`layered, ${crowd.length} characters of ${graph.bones.length} bones; for each:`);
row("Native, AVX2", native);
row("WebAssembly", wasm, `${(wasm / native).toFixed(1)} times native (target: at most 3)`);
row("AnimationMixer", mixer, `${(mixer / wasm).toFixed(1)} times WebAssembly (target: 5 or more)`);
row("AnimationMixer, with matrices", composed, `${(composed / wasm).toFixed(1)} times WebAssembly`);
