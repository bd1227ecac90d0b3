// The rows of the session's timeline: which there are, and what stands in each.
import type { App } from "../app";
import { tickText } from "../dom";
import type { ShotMark, TimelineMark } from "../protocol";
import type { Lane, Mark } from "./track";

function eventMark({ playback }: App, mark: TimelineMark): Mark {
  const { kind, name, source, outcome, start, end } = mark;
  const what = name + (outcome ? `: ${outcome}` : name === source ? "" : ` of ${source}`);
  const drawn = {
    kind,
    label: kind === "ending" ? "" : name,
    start: start.seconds,
    end: end.seconds,
  };
  if (kind === "notify" || kind === "ending") {
    const press = (): undefined => {
      playback.seek({ tick: start.tick });
    };
    return { ...drawn, title: `${what}, at tick ${tickText(start.tick)}`, press };
  }
  const from = `from tick ${tickText(start.tick)}${mark.start_known ? "" : " or earlier"}`;
  const to = `${mark.end_known ? " to" : ", and not over at"} ${tickText(end.tick)}`;
  return { ...drawn, title: `${what}, ${from}${to}` };
}

function shotMark({ session, playback }: App, { number, at, hit, label }: ShotMark): Mark {
  return {
    kind: hit ? "hit" : "miss",
    label,
    title: `Shot ${number + 1}: ${label}, at tick ${tickText(at.tick)}`,
    start: at.seconds,
    end: at.seconds,
    current: number === session.shot?.number,
    press: (): undefined => {
      playback.showShot(number);
    },
  };
}

/** The shots, each of the selected character's state machines, and the other events it can send. */
export function lanesOf(app: App): Lane[] {
  const { frame, character } = app.session;
  const { marks = [], shots = [] } = frame?.timeline ?? {};
  const lane = (name: string, holds: (mark: TimelineMark) => boolean): Lane => ({
    name,
    marks: marks.filter(holds).map((mark) => eventMark(app, mark)),
  });
  const { outline, source } = character?.graph.info ?? {};
  const machines = outline?.nodes.filter(({ kind, pruned }) => kind === "state_machine" && !pruned);
  const notifies = source?.clips.flatMap((clip) => clip.notifies) ?? [];
  const montages = lane("Montages", ({ kind }) => kind === "montage" || kind === "ending");
  return [
    { name: "Shots", marks: shots.map((shot) => shotMark(app, shot)) },
    ...(machines ?? []).map(({ id, children }) => {
      const states = lane(id, (mark) => mark.kind === "state" && mark.source === id);
      for (const mark of states.marks)
        mark.shade = children.findIndex(({ label }) => label === mark.label) % 4;
      return states;
    }),
    ...(source?.montages.length ? [montages] : []),
    ...(notifies.some(({ duration }) => duration > 0)
      ? [lane("Windows", ({ kind }) => kind === "window")]
      : []),
    ...(notifies.some(({ duration }) => duration === 0)
      ? [lane("Notifies", ({ kind }) => kind === "notify")]
      : []),
  ];
}
