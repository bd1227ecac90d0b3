import * as check from "./checks.js";
import type { Command } from "./commands.js";
import type { Session, StepResult } from "./session.js";
import type { Bytes, CharacterId } from "./types.js";

export interface PredictorOptions<Input> {
  character: CharacterId;
  /** The seconds of the server's steps. */
  dt: number;
  /** The commands that the server gives for this input. It may query the session. */
  commands: (input: Input) => readonly Command[];
}

function equal(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, i) => byte === b[i]);
}

/**
 * Steps a player's own character ahead of the server. Inputs are numbered from 1. The server applies
 * one at each tick, and reports the last one's number with the character's state.
 */
export class Predictor<Input> {
  readonly #session: Session;
  readonly #options: PredictorOptions<Input>;
  #confirmed = 0;
  #confirmedState: Uint8Array;
  #correction: Command[] = [];
  // Each with the state that it led to.
  readonly #pending: { input: Input; state: Uint8Array }[] = [];

  /** @param session A local one that holds the character, and that nothing else will step. */
  constructor(session: Session, options: PredictorOptions<Input>) {
    check.fields(options, "options", ["character", "dt", "commands"]);
    this.#session = session;
    this.#options = { ...options };
    this.#confirmedState = session.characterState(options.character);
  }

  /** The number of the latest input. */
  get sequence(): number {
    return this.#confirmed + this.#pending.length;
  }

  /** The inputs that the server has yet to confirm, up to number `sequence`. */
  get pending(): Input[] {
    return this.#pending.map(({ input }) => input);
  }

  /** Steps the next input. */
  step(input: Input): StepResult {
    const { character, dt, commands } = this.#options;
    const result = this.#session.step(dt, [...this.#correction, ...commands(input)]);
    this.#correction = [];
    this.#pending.push({ input, state: this.#session.characterState(character) });
    return result;
  }

  /**
   * Takes the server's state after input `sequence`. If the prediction was another, it sets that
   * state, steps the later inputs again without their events, and returns true. A report on an
   * earlier input than the last report's is ignored.
   */
  correct(sequence: number, serverState: Bytes): boolean {
    const count = check.whole(sequence, "sequence", this.sequence) - this.#confirmed;
    const state = check.bytes(serverState, "state").slice();
    if (count < 0) return false;
    const wrong = !equal(state, this.#pending[count - 1]?.state ?? this.#confirmedState);
    if (wrong) this.#setState(state);
    this.#confirmed = sequence;
    this.#confirmedState = state;
    this.#pending.splice(0, count);
    if (wrong) for (const { input } of this.#pending.splice(0)) this.step(input);
    return wrong;
  }

  // A step of no time shows the state to queries, but may take a transition. So the next step sets
  // the state again.
  #setState(data: Uint8Array): void {
    const correction = [{ character: this.#options.character, setState: { data } }];
    const [error] = this.#session.step(0, correction).commandErrors;
    if (error) throw error;
    this.#correction = correction;
  }
}
