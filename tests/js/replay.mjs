// Replays the long scenario's log through the package, in Node or a browser, and throws at the
// first bit that differs from the logged reply.
import { loadBundle, Replica, Session } from "posewire";

const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** The log's fields as the package spells them. Parameters keep their names. */
function respell(value) {
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(respell);
  const entries = Object.entries(value).filter(([, field]) => field !== "");
  return Object.fromEntries(
    entries.map(([name, field]) => [camelCase(name), name === "set" ? field : respell(field)]),
  );
}

/** Holds `got` to all that `wanted` has. The log writes a float with its fewest digits. */
function expect(got, wanted, path) {
  if (typeof wanted === "object") {
    if (got?.length !== wanted.length) throw new Error(`${path}: the lists' sizes differ`);
    for (const name in wanted) expect(got?.[name], wanted[name], `${path}.${name}`);
    return;
  }
  const isFloat = typeof wanted === "number" && !/\.(distance|tick|curves\..*)$/.test(path);
  if (got !== (isFloat ? Math.fround(wanted) : wanted)) {
    throw new Error(`${path} is ${got}, not ${wanted}`);
  }
}

function expectBytes(got, base64, path) {
  const bytes = new Uint8Array(got.buffer, got.byteOffset, got.byteLength);
  const wanted = fromBase64(base64);
  if (bytes.length === wanted.length && bytes.every((byte, i) => byte === wanted[i])) return;
  throw new Error(`${path}: the bytes differ`);
}

const expectHits = (method) => (history, query, result, path) =>
  expect(history[method](query), result.hits, path);

// By the query's kind. A replica answers these too.
const QUERIES = {
  pose(history, { character, space, tick }, { bones }, path) {
    const floats = Object.values(bones).flatMap((bone) =>
      [bone.position, bone.rotation, bone.scale, bone.own_scale ?? []].flat(),
    );
    expect(history.pose(character, { space, tick }), floats, path);
    expect(history.pose(character, { space, tick, bones: Object.keys(bones) }), floats, path);
  },
  packed_poses(history, { space, encoding }, { batches }, path) {
    if (encoding === "quantized") return; // Only the gRPC API has it.
    for (const { graph, characters, data } of batches) {
      const members = history.characters().filter((character) => character.graph === graph);
      expect(
        members,
        characters.map((id) => ({ id })),
        path,
      );
      expectBytes(history.poses(characters, { space, encoding }), data, path);
    }
  },
  curves(history, { character, tick }, { values }, path) {
    expect(history.curves(character, { tick }), values, path);
  },
  sockets(history, { character, space }, { sockets }, path) {
    expect(history.sockets(character, { space }), sockets, path);
  },
  hitboxes(history, { characters, tick }, { shapes }, path) {
    const wanted = shapes.map(({ sphere, capsule, box, off, ...rest }) => ({
      ...rest,
      ...(off && { off }),
      ...respell(sphere ?? capsule ?? box),
      shape: sphere ? "sphere" : capsule ? "capsule" : "box",
    }));
    expect(history.hitboxes(characters[0], { tick }), wanted, path);
  },
  raycast: expectHits("raycast"),
  sphere_sweep: expectHits("sphereSweep"),
  overlap: expectHits("overlap"),
  melee_sweep: expectHits("meleeSweep"),
};

function toCommand(logged, graphs) {
  const command = respell(logged);
  if (command.swapGraph) command.swapGraph.graph = graphs.get(command.swapGraph.graph);
  if (command.setState) command.setState.data = fromBase64(command.setState.data);
  return command;
}

/** Gives the last state hash, and how many things of each kind were compared. */
export async function replay(log) {
  const graphs = new Map();
  for (const [id, bytes] of Object.entries(log.bundles)) {
    graphs.set(id, await loadBundle(fromBase64(bytes)));
    expect(graphs.get(id).id, id, "graph");
  }
  const session = new Session(graphs.get(log.graph), log.options);
  const replica = new Replica([...graphs.values()]);
  const counts = {};
  const count = (kind, more = 1) => (counts[kind] = (counts[kind] ?? 0) + more);

  for (const [index, { request, reply }] of log.steps.entries()) {
    const commands = request.commands.map((command) => toCommand(command, graphs));
    const result = session.step(request.dt, commands, { rollbackTo: request.rollback_to });
    const { tick, hash, events, root_motion: rootMotion, command_errors: commandErrors } = reply;
    const wanted = { tick, hash, events, rootMotion, commandErrors };
    expect({ ...result, hash: session.hash() }, wanted, `step ${index}`);
    count("steps");
    count("events", events.length);

    // Backwards, since a step's packet is its last query and the replica needs it for the rest.
    for (const [place, logged] of [...request.queries.entries()].reverse()) {
      const [[kind, query]] = Object.entries(logged);
      const [answer, path] = [reply.results[place][kind], `step ${index}.${kind}`];
      count(kind);
      if (kind === "character_state") {
        expectBytes(session.characterState(query.character), answer.data, path);
      } else if (kind === "pose_packet") {
        expectBytes(session.posePacket(respell(query)), answer.data, path);
        const { baselineTick } = replica;
        const packet = session.posePacket({ ...respell(query), baselineTick: baselineTick ?? 0 });
        const applied = replica.apply(packet);
        expect(applied, { tick, complete: true }, path);
        count("replica_events", applied.events.length);
      } else {
        QUERIES[kind](session, respell(query), answer, path);
        // The replica's first packet brings one tick alone.
        if (!replica.has(tick - 2)) continue;
        QUERIES[kind](replica, respell(query), answer, `replica at ${path}`);
        count("replica_queries");
      }
    }
  }
  return { hash: session.hash(), counts };
}
