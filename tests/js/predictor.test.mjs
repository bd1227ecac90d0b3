import assert from "node:assert/strict";
import { test } from "node:test";
import { loadBundle, Predictor, Session } from "posewire";
import { heroBundle, seededRandom } from "./support.mjs";

const graph = await loadBundle(heroBundle());
const [character, dt] = [7, 1 / 60];

/** The commands depend on where the character is, as a game's do. */
function commandsFor(session, { speed, jump, swing }) {
  const far = session.character(character).position[2] > 6;
  return [
    { character, set: { speed, jump } },
    ...(swing ? [{ character, playMontage: { name: "attack" } }] : []),
    ...(far ? [{ character, move: { position: [0, 0, 0] } }] : []),
  ];
}

function start() {
  const [server, local] = [new Session(graph), new Session(graph)];
  for (const session of [server, local]) {
    session.step(dt, [{ character, spawn: { applyRootMotion: true } }]);
  }
  const commands = (input) => commandsFor(local, input);
  return { server, local, predictor: new Predictor(local, { character, dt, commands }) };
}

for (const lag of [0, 1, 9]) {
  test(`${lag} ticks ahead, a prediction is corrected once for each surprise`, () => {
    const { server, local, predictor } = start();
    const random = seededRandom(lag + 1);
    const [states, predicted] = [[undefined], [undefined]];
    const surprises = (tick) => tick % 25 === 0 && tick < 580;
    for (let tick = 1; tick <= 600; ++tick) {
      const input = { speed: 4 * random(), jump: random() < 0.05, swing: random() < 0.02 };
      const unforeseen = [
        { character, playMontage: { name: "flinch" } },
        { character, move: { position: [tick / 100, 0, 7 * random()] } },
      ];
      server.step(dt, [...commandsFor(server, input), ...(surprises(tick) ? unforeseen : [])]);
      states.push(server.characterState(character));
      predictor.step(input);
      predicted.push(local.characterState(character));

      const reported = tick - lag;
      if (reported < 1) continue;
      assert.equal(
        predictor.correct(reported, states[reported]),
        surprises(reported),
        `at ${tick}`,
      );
      assert.deepEqual([predictor.sequence, predictor.pending.length], [tick, lag]);
      if (reported > 1) assert.equal(predictor.correct(reported - 1, states[1]), false);
    }
    assert.deepEqual(predicted.at(-1), states.at(-1));
    assert.deepEqual(
      local.pose(character, { space: "world" }),
      server.pose(character, { space: "world" }),
    );
  });
}

test("a wrong report is refused, and the prediction goes on", () => {
  const { server, local, predictor } = start();
  const input = { speed: 1, jump: false };
  predictor.step(input);
  assert.throws(() => predictor.correct(2, local.characterState(character)), /sequence/);
  assert.throws(() => predictor.correct(1, Uint8Array.of(1, 2)), { name: "PosewireError" });
  predictor.step(input);
  for (let i = 0; i < 2; ++i) server.step(dt, commandsFor(server, input));
  assert.deepEqual(local.characterState(character), server.characterState(character));
  assert.equal(predictor.pending.length, 2);
});
