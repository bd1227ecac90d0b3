// Rays that the user fires into history.
import type { Hit, HitboxShape, Vec3 } from "../messages";
import { Refusal, api } from "../protocol";

export interface Shot {
  origin: Vec3;
  direction: Vec3;
  tick: number;
  /** Nearest first. */
  hits: Hit[];
  /** The hitboxes of the first character hit, as they stood then. */
  hitboxes: HitboxShape[];
  /** The same ray at the latest tick, without rewinding. */
  latestTick: number;
  latestHits: Hit[];
}

export async function fire(origin: Vec3, direction: Vec3, tick: number): Promise<Shot> {
  const plain = ({ x, y, z }: Vec3): Vec3 => ({ x, y, z });
  const ray = { origin: plain(origin), direction: plain(direction) };
  const answers = await api.query([{ raycast: { ...ray, tick } }, { raycast: ray }]);
  const [then, now] = answers.results;
  if (then?.error) throw new Refusal(then.error.message);
  const hits = then?.raycast?.hits ?? [];
  const struck =
    hits[0] && (await api.query([{ hitboxes: { characters: [hits[0].character], tick } }]));
  return {
    ...ray,
    tick,
    hits,
    hitboxes: struck?.results[0]?.hitboxes?.shapes ?? [],
    latestTick: Number(answers.tick),
    latestHits: now?.raycast?.hits ?? [],
  };
}
