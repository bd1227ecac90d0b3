// Keeps what is shown in the address, after its #, and goes to what an address names.
import type { App } from "./app";

/** Milliseconds. Browsers limit how often the address may change. */
const WRITE_EVERY = 200;

function describe({ clips, session, playback }: App): string {
  const parts = new URLSearchParams();
  if (clips.active) {
    if (clips.shown) parts.set("clip", clips.shown.clip.name);
  } else if (playback.cursor && !playback.playing && session.shown) {
    parts.set("tick", String(Number(session.shown.at.tick.toFixed(4))));
    if (session.selected !== undefined) parts.set("character", session.selected);
    if (session.shot?.clicked === false) parts.set("shot", String(session.shot.number));
  }
  return parts.toString();
}

async function follow(app: App): Promise<void> {
  const { clips, session, playback } = app;
  const parts = new URLSearchParams(location.hash.slice(1));
  const [clip, tick, character, shot] = ["clip", "tick", "character", "shot"].map((key) =>
    parts.get(key),
  );
  if (session.hasClips && (clip || tick)) clips.show(Boolean(clip));
  if (session.hasClips && clip) clips.choose(clip);
  if (!tick || clips.active) return;
  if (!/^\d{1,15}(\.\d+)?$/.test(tick)) {
    app.tell("The tick in the address is not a number.");
    return;
  }
  if (shot) await playback.reachShot(Number(shot), Number(tick));
  if (character) playback.select(character);
  await playback.reach(Number(tick));
}

export async function keepAddress(app: App): Promise<void> {
  let following = 0;
  const go = async (): Promise<void> => {
    following++;
    await follow(app);
    following--;
  };
  addEventListener("hashchange", () => void go());
  await go();
  let written = location.hash;
  setInterval(() => {
    const hash = describe(app);
    // An address that the user has just changed is followed first.
    const typed = written !== (written = location.hash);
    if (following > 0 || typed || hash === written.slice(1)) return;
    history.replaceState(null, "", hash === "" ? location.pathname : `#${hash}`);
    written = location.hash;
  }, WRITE_EVERY);
}
