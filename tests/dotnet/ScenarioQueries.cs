using System.Runtime.InteropServices;

namespace Posewire.Tests;

/// <summary>
/// Holds a session's or a replica's answers to those of the long scenario, exactly.
/// </summary>
internal sealed class ScenarioQueries(PoseHistory history, Dictionary<string, Graph> graphs)
{
    private readonly List<Hit> hits = [];

    public void Check(string kind, Json query, Json result)
    {
        double tick = query.Optional("tick")?.Number ?? history.Tick;
        ulong id = query.Optional("character")?.Whole ?? 0;
        var ignore = new HitFilter
        {
            Tags = query.Optional("ignore")?["tags"].Items.Select(tag => tag.Text).ToArray(),
        };
        switch (kind)
        {
            case "packed_poses":
                foreach (Json batch in result["batches"].Items) CheckBatch(batch);
                return;
            case "pose":
                CheckPose(id, tick, query["space"].Named<PoseSpace>(), result["bones"]);
                return;
            case "curves":
                var values = new double[result["values"].Fields.Length];
                Equal(values.Length, history.GetCurves(id, tick, values));
                ForEach(id, tick, NameKind.Curve, result["values"],
                    (i, value) => Equal(value.Number, values[i]));
                return;
            case "sockets":
                var sockets = new BoneTransform[result["sockets"].Fields.Length];
                Equal(sockets.Length, history.GetSockets(id, tick, PoseSpace.World, sockets));
                ForEach(id, tick, NameKind.Socket, result["sockets"],
                    (i, socket) => CheckTransform(socket, sockets[i]));
                return;
            case "hitboxes":
                CheckHitboxes(query["characters"].Items[0].Whole, tick, result["shapes"].Items);
                return;
            case "raycast":
                history.Raycast(tick, query["origin"].Vector, query["direction"].Vector, hits);
                break;
            case "sphere_sweep":
                history.SphereSweep(tick, query["origin"].Vector, query["direction"].Vector,
                    query["radius"].Number, hits, ignore: ignore);
                break;
            case "overlap":
                history.Overlap(tick, query["center"].Vector, query["radius"].Number, hits);
                break;
            case "melee_sweep":
                history.MeleeSweep(id, query["socket"].Text, tick - 1, tick, hits,
                    rewindTicks: query["rewind_ticks"].Number,
                    platform: query.Optional("platform")?.Whole);
                break;
            default:
                throw new NotSupportedException(kind);
        }
        Equal(result["hits"].Items.Length, hits.Count);
        foreach (var (logged, hit) in result["hits"].Items.Zip(hits))
        {
            CheckName(logged, hit.Hitbox);
            Equal((logged["point"].Vector, logged["normal"].Vector), (hit.Point, hit.Normal));
            Equal(logged["distance"].Number, hit.Distance);
            Equal(logged.Optional("tick")?.Number ?? tick, hit.Tick);
            List<string> windows = [];
            history.GetWindows(hit.Hitbox.Character, hit.TargetTick, windows);
            Equal(string.Join(' ', logged["windows"].Items.Select(name => name.Text)),
                string.Join(' ', windows));
        }
    }

    private static void CheckTransform(Json logged, BoneTransform found) =>
        Equal((logged["position"].Vector, logged["rotation"].Rotation, logged["scale"].Vector),
            (found.Position, found.Rotation, found.Scale));

    private void ForEach(ulong id, double tick, NameKind kind, Json byName, Action<int, Json> check)
    {
        List<CharacterPlacement> present = [];
        history.GetCharacters(tick, present);
        Graph graph = graphs[present.Single(character => character.Id == id).GraphId];
        Equal(byName.Fields.Length, graph.Names(kind).Length);
        foreach (var (name, value) in byName.Fields) check(graph.Find(kind, name), value);
    }

    private void CheckBatch(Json batch)
    {
        // Only a server quantizes.
        if (batch["encoding"].Text == "quantized") return;
        float[] logged = MemoryMarshal.Cast<byte, float>(batch["data"].Bytes).ToArray();
        var found = new float[logged.Length];
        history.GetPoses(batch["characters"].Items.Select(id => id.Whole).ToArray(), history.Tick,
            batch["space"].Named<PoseSpace>(), batch["encoding"].Named<PoseEncoding>(), found);
        SameBits(logged, found);
    }

    private void CheckPose(ulong id, double tick, PoseSpace space, Json bones)
    {
        if (space != PoseSpace.Local)
        {
            var pose = new BoneTransform[bones.Fields.Length];
            Equal(pose.Length, history.GetPose(id, tick, space, pose));
            ForEach(id, tick, NameKind.Bone, bones, (i, bone) => CheckTransform(bone, pose[i]));
            return;
        }
        var local = new LocalTransform[bones.Fields.Length];
        Equal(local.Length, history.GetLocalPose(id, tick, local));
        ForEach(id, tick, NameKind.Bone, bones, (i, bone) =>
        {
            CheckTransform(bone, local[i].Transform);
            Equal(bone["own_scale"].Vector, local[i].OwnScale);
        });
    }

    private void CheckHitboxes(ulong id, double tick, Json[] shapes)
    {
        List<PlacedHitbox> found = [];
        history.GetHitboxes(id, tick, found);
        Equal(shapes.Length, found.Count);
        foreach (var (logged, placed) in shapes.Zip(found))
        {
            CheckName(logged, placed.Hitbox);
            Json[] axes = logged["axes"].Items;
            Equal((axes[0].Vector, axes[1].Vector, axes[2].Vector, logged["position"].Vector),
                (placed.Matrix.X, placed.Matrix.Y, placed.Matrix.Z, placed.Matrix.Position));
            Json shape = logged[placed.Shape.ToString().ToLowerInvariant()];
            Equal(shape.Optional("radius")?.Float ?? 0, placed.Radius);
            Json? extent = shape.Optional("half_extents") ?? shape.Optional("half_segment");
            Equal(extent?.Vector ?? Vector3.Zero, placed.Extent);
        }
    }

    private void CheckName(Json logged, HitboxName name)
    {
        Equal((logged["character"].Whole, logged["hitbox"].Text, logged["bone"].Text),
            (name.Character, name.Name, name.Bone));
        Equal(string.Join(' ', logged["tags"].Items.Select(tag => tag.Text)),
            string.Join(' ', graphs[name.GraphId].HitboxTags(name.Index).ToArray()));
    }
}
