// The session's timeline. Dragging scrubs through the engine's history.
import type { App, Panel } from "../app";
import { clamp, setAttribute } from "../dom";
import type { Frame } from "../protocol";
import { lanesOf } from "./lanes";
import { type Stretch, Track } from "./track";

/** The share of its width that lies ahead of the present. */
const HEADROOM = 0.04;

function gapsOf({ timeline: { held }, last }: Frame): Stretch[] {
  return [...held, { start: last.seconds }].map(({ start }, i) => ({
    start: held[i - 1]?.end ?? 0,
    end: start,
  }));
}

export class Timeline implements Panel {
  readonly element: HTMLElement;
  private readonly track: Track;
  private followed?: number;

  constructor(private readonly app: App) {
    // With Shift, the cursor may stop between ticks.
    this.track = new Track(
      "Timeline",
      (seconds, { shiftKey }) =>
        app.playback.seek({ seconds: Math.max(seconds, 0), whole: !shiftKey || undefined }),
      () => this.update(),
    );
    this.element = this.track.element;
  }

  update(): void {
    const { session, playback } = this.app;
    const { frame, shown } = session;
    if (!frame || !shown) return;
    this.follow(shown.at.seconds, frame);
    setAttribute(this.track.slider, "aria-valuemin", String(frame.first.tick));
    setAttribute(this.track.slider, "aria-valuemax", String(frame.last.tick));
    setAttribute(this.track.slider, "aria-valuenow", String(shown.at.tick));
    this.track.draw({
      lanes: lanesOf(this.app),
      playhead: shown.at.seconds,
      rewound: playback.cursor !== undefined,
      gaps: gapsOf(frame),
      end: frame.last.seconds,
    });
  }

  /** Keeps a moving playhead in view, and the view within what has happened. */
  private follow(at: number, { first, last }: Frame): void {
    const { track } = this;
    const { session, playback } = this.app;
    if (session.isRecorded) {
      track.mostSpan = Math.max((last.seconds - first.seconds) / (1 - 2 * HEADROOM), 0.25);
      if (this.followed === undefined) track.span = track.mostSpan;
    }
    const reach = track.span * (1 - HEADROOM);
    if (playback.live) track.left = at - reach;
    else if (at !== this.followed) track.reveal(at, HEADROOM);
    this.followed = at;
    const least = session.isRecorded ? first.seconds - track.span * HEADROOM : 0;
    track.left = clamp(track.left, least, Math.max(last.seconds - reach, least));

    // A little more, since the view moves while the marks are on their way.
    const range = {
      from: Math.max(track.left - track.span / 8, 0),
      to: track.left + track.span * 1.125 + (playback.live ? 1 : 0),
    };
    if (range.from === session.range?.from && range.to === session.range.to) return;
    session.range = range;
    if (!playback.playing) playback.poke();
  }
}
