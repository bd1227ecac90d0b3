// What the panels share.
import type { ClipPlayer } from "./model/clip_player";
import type { Draft } from "./model/draft";
import type { PlaybackController } from "./model/playback_controller";
import type { Picture, Player } from "./model/player";
import type { Session } from "./model/session";
import type { Mask } from "./protocol";

export interface App {
  readonly session: Session;
  readonly playback: PlaybackController;
  /** While it is active, the page shows one clip instead of the session. */
  readonly clips: ClipPlayer;
  readonly draft: Draft;
  /** The mask whose weights colour the selected character. It outlasts reloads. */
  painted?: Pick<Mask, "node" | "index">;
  /** By name. */
  readonly hiddenMeshes: Set<string>;
  /** Brings every panel up to date, before the screen is next drawn. */
  changed(): void;
  /** Shows a passing message. */
  tell(message: string): void;
}

export interface Panel {
  readonly element: HTMLElement;
  update(): void;
}

export function playerOf({ clips, playback }: App): Player {
  return clips.active ? clips : playback;
}

export function pictureOf({ clips, session }: App): Picture | undefined {
  return clips.active ? clips.shown : session.shown;
}

export function paintedMask({ session, clips, painted }: App): Mask | undefined {
  if (clips.active) return undefined;
  return session.character?.graph.masks.find(
    ({ node, index }) => node === painted?.node && index === painted.index,
  );
}
