import type { Vec3 } from "posewire";
import { Vector2 } from "three";
import { type Input, RUN_SPEED, toDegrees, turn } from "./rules.js";

/** Turns the keyboard and the pointer into inputs. */
export class Controls {
  /** From -1 to 1 across and up the canvas. */
  readonly pointer = new Vector2(0, 0.3);
  readonly #held = new Set<string>();
  /** Presses that have yet to be used, so that none between two ticks is missed. */
  readonly #pressed = new Set<string>();
  #heading = 180;
  #swingTicks = 0;

  constructor(canvas: HTMLCanvasElement) {
    const press = (name: string): void => {
      if (!this.#held.has(name)) this.#pressed.add(name);
      this.#held.add(name);
    };
    addEventListener("keydown", ({ code }) => press(code));
    addEventListener("keyup", ({ code }) => this.#held.delete(code));
    canvas.addEventListener("mousedown", ({ button }) => press(`Mouse${button}`));
    addEventListener("mouseup", ({ button }) => this.#held.delete(`Mouse${button}`));
    addEventListener("blur", () => this.#held.clear());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("mousemove", ({ clientX, clientY }) => {
      this.pointer.set((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
    });
  }

  takeTrigger(): boolean {
    return this.#pressed.delete("Mouse0") || this.#held.has("Mouse0");
  }

  /** The character turns the way that it runs, and otherwise toward the target. */
  takeInput(position: Vec3, target: Vec3, viewTick: number): Input {
    const axis = (plus: string, minus: string): number =>
      +this.#held.has(plus) - +this.#held.has(minus);
    const [right, back] = [axis("KeyD", "KeyA"), axis("KeyS", "KeyW")];
    const running = right !== 0 || back !== 0;
    const [dx, dz] = [target[0] - position[0], target[2] - position[2]];
    const bearing = toDegrees(Math.atan2(dx, dz));
    const goal = running ? toDegrees(Math.atan2(right, back)) : bearing;
    this.#heading += Math.round(turn(this.#heading, goal, 10));

    const swing = --this.#swingTicks < 0 && ["Mouse2", "KeyF"].some((n) => this.#pressed.delete(n));
    if (swing) this.#swingTicks = 40;
    return {
      heading: this.#heading,
      speed: running ? RUN_SPEED : 0,
      aimYaw: Math.round(turn(this.#heading, bearing, 60)),
      aimPitch: Math.round(toDegrees(Math.atan2(target[1] - 1.4, Math.hypot(dx, dz)))),
      jump: this.#pressed.delete("Space"),
      swing,
      viewTick,
    };
  }
}
