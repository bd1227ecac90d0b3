// A clip's own timeline, on which its notifies, windows and markers are placed and dragged.
import type { App, Panel } from "../app";
import { clamp, setAttribute } from "../dom";
import type { Marker, Notify } from "../messages";
import type { Clip } from "../model/clip_player";
import { freshName, placeEvent } from "../model/draft";
import { type Drag, type Lane, type Mark, type Stretch, Track } from "./track";

/** The share of its width that lies beyond each end of the clip. */
const MARGIN = 0.02;
const NEW_WINDOW_FRAMES = 6;

const lengthOf = (event: Notify | Marker): number => ("duration" in event ? event.duration : 0);

export class ClipTimeline implements Panel {
  readonly element: HTMLElement;
  private readonly track: Track;
  private fitted?: number;
  private followed?: number;

  constructor(private readonly app: App) {
    this.track = new Track(
      "Clip timeline",
      (seconds, event) => app.clips.seek(this.snapped(seconds, event)),
      () => this.update(),
    );
    this.element = this.track.element;
  }

  update(): void {
    const { track } = this;
    const { shown, duration, frameRate } = this.app.clips;
    if (!shown) return;
    track.mostSpan = Math.max(duration, 0.1) / (1 - 2 * MARGIN);
    if (this.fitted !== duration) track.span = track.mostSpan;
    if (this.followed !== shown.at.seconds) track.reveal(shown.at.seconds, MARGIN);
    [this.fitted, this.followed] = [duration, shown.at.seconds];
    const least = -track.span * MARGIN;
    track.left = clamp(track.left, least, Math.max(duration - track.span * (1 - MARGIN), least));
    setAttribute(track.slider, "aria-valuemax", String(duration * frameRate));
    setAttribute(track.slider, "aria-valuenow", String(shown.at.tick));
    const lanes = this.lanes(shown.clip);
    track.draw({
      lanes,
      playhead: shown.at.seconds,
      rewound: false,
      gaps: [],
      end: duration,
      frameRate,
    });
  }

  /** With Shift, a time may lie between frames. */
  private snapped(seconds: number, { shiftKey }: PointerEvent): number {
    return shiftKey ? seconds : this.app.clips.snap(seconds);
  }

  private lanes(clip: Clip): Lane[] {
    const { clips, draft } = this.app;
    const { notifies, markers, mirror } = draft.notes(clip);
    const lane = <Event extends Notify | Marker>(
      name: string,
      kind: string,
      list: Event[],
      rest: Omit<Event, keyof Marker>,
    ): Lane => {
      const act = (): void => {
        const event = { name: freshName(kind, list), time: 0, ...rest } as Event;
        const time = Math.min(
          clips.snap(clips.shown?.at.seconds ?? 0),
          clip.duration - lengthOf(event),
        );
        placeEvent(event, time, time + lengthOf(event), clip);
        list.push(event);
        draft.event = event;
        clips.seek(event.time);
        draft.save();
      };
      const own = list.filter((event) => lengthOf(event) > 0 === (kind === "window"));
      return {
        name,
        marks: own.map((event) => this.mark(event, kind, clip)),
        add: { label: `Add a ${kind}`, act },
      };
    };
    const events = [
      lane("Notifies", "notify", notifies, { duration: 0 }),
      lane("Windows", "window", notifies, { duration: NEW_WINDOW_FRAMES / clips.frameRate }),
      lane("Markers", "marker", markers, {}),
    ];
    const feet = [...new Set(clip.contacts.map(({ curve }) => curve))].map((curve) => ({
      name: curve.startsWith("left") ? "Left foot" : "Right foot",
      marks: clip.contacts
        .filter((contact) => contact.curve === curve)
        .map((contact) => ({
          ...contact,
          kind: "contact",
          label: "",
          title: `${curve}, ${this.when(contact)}`,
        })),
    }));
    // A mirror image takes its notes from its original.
    return [...(mirror || clip.duration === 0 ? [] : events), ...feet];
  }

  private when({ start, end }: Stretch): string {
    const text = (seconds: number): string =>
      `${Number(seconds.toFixed(3))} s (frame ${Number((seconds * this.app.clips.frameRate).toFixed(1))})`;
    return end > start ? `from ${text(start)} to ${text(end)}` : `at ${text(start)}`;
  }

  private mark(event: Notify | Marker, kind: string, clip: Clip): Mark {
    const { clips, draft } = this.app;
    const [start, length] = [event.time, lengthOf(event)];
    const end = start + length;
    const press = (pressed: number, grip?: keyof Stretch): Drag => {
      const held = length > 0 ? grip : undefined;
      draft.event = event;
      clips.seek(held === "end" ? end : start);
      return (seconds, pointer) => {
        const to = this.snapped((held === "end" ? end : start) + seconds - pressed, pointer);
        const frame = 1 / clips.frameRate;
        const moved = clamp(to, 0, clip.duration - length);
        if (held === "end") placeEvent(event, start, Math.max(to, start + frame), clip);
        else if (held === "start") placeEvent(event, Math.min(to, end - frame), end, clip);
        else placeEvent(event, moved, moved + length, clip);
        clips.seek(event.time + (held === "end" ? lengthOf(event) : 0));
        draft.save();
      };
    };
    const title = `${event.name}, ${this.when({ start, end })}`;
    return { kind, label: event.name, title, start, end, current: event === draft.event, press };
  }
}
