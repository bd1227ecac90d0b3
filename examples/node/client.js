// Sets the demo character running, and shoots at where his head was 200 ms ago.

import { decode } from "./packed_poses.js";
import { present, TICK_RATE, withSession } from "./session.js";

/** @import { Command } from './generated/posewire/v1/Command.js' */
/** @import { Session } from './session.js' */

const RUNNER = "1";
const LAG_TICKS = TICK_RATE / 5;

/**
 * Returns where the head was at each tick.
 * @param {Session} session
 */
async function runForASecond(session) {
  /** @type {Command[]} */
  let commands = [
    { character: RUNNER, spawn: { applyRootMotion: true } },
    { character: RUNNER, set: { parameters: [{ name: "speed", number: 4 }] } },
  ];
  /** @type {Map<number, number[]>} */
  const heads = new Map();
  for (let i = 0; i < TICK_RATE; i++) {
    const reply = await session.step({
      commands,
      queries: [{ packedPoses: { space: "SPACE_WORLD", encoding: "ENCODING_QUANTIZED" } }],
    });
    commands = [];
    const bones = present(decode(present(reply.results[0].packedPoses).batches[0]).get(RUNNER));
    heads.set(Number(reply.tick), bones[session.boneNames.indexOf("head")].position);
    for (const event of reply.events) {
      if (event.name === "footstep") console.log(`tick ${reply.tick}: a footstep`);
    }
  }
  return heads;
}

/**
 * Fires across the runner's path, at the world as it was at the tick, or as it is.
 * @param {Session} session
 * @param {number[]} target
 * @param {number} [tick]
 */
async function shoot(session, [x, y, z], tick) {
  const raycast = { origin: { x: x + 10, y: y + 0.1, z }, direction: { x: -1 }, tick };
  const reply = await session.step({ queries: [{ raycast }] });
  const hit = present(reply.results[0].raycast).hits.at(0);
  return hit ? `hits the ${hit.hitbox} at ${hit.distance.toFixed(1)} m` : "misses";
}

await withSession(async (session) => {
  const heads = await runForASecond(session);
  const seen = Math.max(...heads.keys()) - LAG_TICKS;
  const head = present(heads.get(seen));
  console.log(`at tick ${seen} the head was at`, head.map((c) => c.toFixed(2)).join(", "));
  console.log("a shot at that place now", await shoot(session, head));
  console.log("rewound, it", await shoot(session, head, seen));
});
