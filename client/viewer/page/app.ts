// What the panels share.
import type { PlaybackController } from "./model/playback_controller";
import type { Session } from "./model/session";
import type { Shot } from "./model/shots";
import type { Mask } from "./protocol";

export interface App {
  readonly session: Session;
  readonly playback: PlaybackController;
  /** The mask whose weights colour the selected character. It outlasts reloads. */
  painted?: Pick<Mask, "node" | "index">;
  /** Oldest first. */
  shots: Shot[];
  /** The one that is drawn and described. */
  shot?: Shot;
  /** Brings every panel up to date, before the screen is next drawn. */
  changed(): void;
  /** Shows a passing message. */
  tell(message: string): void;
}

export interface Panel {
  readonly element: HTMLElement;
  update(): void;
}

export function paintedMask({ session, painted }: App): Mask | undefined {
  return session.character?.graph.masks.find(
    ({ node, index }) => node === painted?.node && index === painted.index,
  );
}
