// Sets the demo character running, and shoots at where his head was 200 ms ago.
//
// usage: node client.mjs HOST:PORT
import { connect, decodePoses, PosewireError } from "posewire/node";

const TICK_RATE = 30;
const RUNNER = 1;

/**
 * Gives where the head was at each tick.
 * @param {import("posewire/node").Client} client
 * @param {string} session
 */
async function runForASecond(client, session) {
  /** @type {Map<number, number[]>} */
  const heads = new Map();
  const start = [
    { character: RUNNER, spawn: { applyRootMotion: true } },
    { character: RUNNER, set: { speed: 4 } },
  ];
  for (let i = 0; i < TICK_RATE; i++) {
    // If the server is killed and started again meanwhile, this only takes longer.
    const { tick, events, results } = await client.step({
      session,
      dt: 1 / TICK_RATE,
      commands: i === 0 ? start : [],
      queries: [{ packedPoses: { bones: ["head"], space: "world", encoding: "quantized" } }],
    });
    for (const batch of results[0].packedPoses?.batches ?? []) {
      heads.set(tick, [...(decodePoses(batch).get(RUNNER) ?? [])].slice(0, 3));
    }
    if (events.some(({ name }) => name === "footstep")) console.log(`tick ${tick}: a footstep`);
  }
  return heads;
}

/** @param {import("posewire/node").Client} client */
async function play(client) {
  const { name: session } = await client.createSession({ graph: "demo" });
  const seen = TICK_RATE - TICK_RATE / 5;
  const [x, y, z] = (await runForASecond(client, session)).get(seen) ?? [];
  console.log(`at tick ${seen} the head was at`, [x, y, z].map((c) => c.toFixed(2)).join(", "));

  // Across the runner's path, at the world as it is and as it was.
  const ray = { origin: [x + 10, y + 0.1, z], direction: [-1, 0, 0] };
  const queries = [{ raycast: ray }, { raycast: { ...ray, tick: seen } }];
  const [now, rewound] = (await client.query({ session, queries })).results.map(({ raycast }) => {
    const hit = raycast?.hits[0];
    return hit ? `hits the ${hit.hitbox} at ${hit.distance.toFixed(1)} m` : "misses";
  });
  console.log(`a shot at that place now ${now}\nrewound, it ${rewound}`);
  await client.deleteSession({ session });
}

const client = connect(process.argv[2]);
try {
  await play(client);
} catch (error) {
  if (!(error instanceof PosewireError)) throw error;
  console.error(`${error.reason}: ${error.message}`);
  process.exitCode = 1;
} finally {
  await client.close();
}
