import type { History, Vec3 } from "posewire";
import { type Input, RUN_SPEED, type Shot, toDegrees, turn } from "./rules.js";

const REST_TICKS = 150;

/** Runs at the nearest fighter, swings when close, backs away, and takes the odd rough shot. */
export class Bot {
  #heading = 0;
  /** Degrees to the side of the target, changed now and then. */
  #swerve = 0;
  #speed = 0;
  #nextSwing = 0;

  constructor(readonly id: number) {}

  think(session: History, shoot: (shot: Shot) => void): Input {
    const { tick } = session;
    const [x, , z] = session.character(this.id).position;
    const others = session.characters().filter(({ id }) => id !== this.id);
    const offsets = others.map(({ position }) => [position[0] - x, position[2] - z] as const);
    const [dx, dz] = offsets.sort((a, b) => Math.hypot(...a) - Math.hypot(...b))[0] ?? [-x, -z];
    const distance = Math.hypot(dx, dz);
    const bearing = toDegrees(Math.atan2(dx, dz));

    if (Math.random() < 0.015) {
      this.#swerve = Math.random() < 0.3 ? 0 : (Math.random() - 0.5) * 360;
      this.#speed = Math.random() < 0.4 ? 1.4 : RUN_SPEED;
    }
    const resting = tick < this.#nextSwing && tick > this.#nextSwing - REST_TICKS;
    const course = bearing + (resting || distance < 0.8 ? 150 : this.#swerve);
    const goal = Math.hypot(x, z) > 6 ? toDegrees(Math.atan2(-x, -z)) : course;
    this.#heading += turn(this.#heading, goal, 4);
    const aimYaw = turn(this.#heading, bearing, 60);
    const facing = Math.abs(aimYaw) < 60;

    const swing = facing && distance < 2 && tick >= this.#nextSwing;
    if (swing) this.#nextSwing = tick + 30 + REST_TICKS;
    const blade = session.sockets(this.id, { space: "world" }).blade;
    if (blade && facing && distance > 2 && Math.random() < 0.01) {
      const direction: Vec3 = [dx + Math.random() - 0.5, Math.random() - 0.5, dz];
      shoot({ tick, origin: blade.position, direction });
    }
    const jump = Math.random() < 0.002;
    const [heading, speed] = [this.#heading, this.#speed];
    return { heading, speed, aimYaw, aimPitch: 0, jump, swing, viewTick: tick + 1 };
  }
}
