using System.Text.Json;

namespace Posewire.Tests;

/// <summary>Gives a session the commands of the long scenario's messages.</summary>
internal sealed class ScenarioCommands(
    Session session, Dictionary<string, Graph> graphs, Graph first)
{
    private readonly Dictionary<ulong, Graph> graphOf = [];

    public void RollBack(ulong tick)
    {
        session.RollBack(tick);
        List<CharacterPlacement> present = [];
        session.GetCharacters(tick, present);
        foreach (var character in present) graphOf[character.Id] = graphs[character.GraphId];
    }

    public void Give(Json command)
    {
        ulong id = command["character"].Whole;
        var (kind, body) = command.Fields.Single(field => field.Name != "character");
        int Find(NameKind names, string field) => graphOf[id].Find(names, body[field].Text);
        int Montage() => Find(NameKind.Montage, "montage");
        int Section(string field) => graphOf[id].FindSection(Montage(), body[field].Text);
        switch (kind)
        {
            case "spawn":
                session.Spawn(id,
                    (body["local_human_player"].Flag ? SpawnOptions.LocalHumanPlayer : 0) |
                    (body["apply_root_motion"].Flag ? SpawnOptions.ApplyRootMotion : 0),
                    scale: (float)(body.Optional("scale")?.Number ?? 1),
                    seed: (uint)body["seed"].Whole);
                graphOf[id] = first;
                break;
            case "despawn":
                session.Despawn(id);
                break;
            case "swap_graph":
                session.SwapGraph(id, graphOf[id] = graphs[body["graph"].Text],
                    body["blend_time"].Number);
                break;
            case "set":
                foreach (var (name, value) in body.Fields) Set(id, name, value);
                break;
            case "move":
                session.Move(id, body.Optional("position")?.Vector,
                    body.Optional("rotation")?.Rotation, body["teleport"].Flag);
                break;
            case "play_montage":
                session.PlayMontage(id, Find(NameKind.Montage, "name"),
                    body.Optional("rate")?.Number ?? 1, startTime: body["start_time"].Number);
                break;
            case "set_montage_rate":
                session.SetMontageRate(id, Find(NameKind.Montage, "name"), body["rate"].Number);
                break;
            case "set_warp_target":
                session.SetWarpTarget(id, Find(NameKind.WarpTarget, "name"),
                    body.Optional("position")?.Vector, body.Optional("rotation")?.Rotation,
                    body.Optional("relative_to")?.Whole);
                break;
            case "stop_montage":
                session.StopMontage(id, Find(NameKind.Montage, "name"));
                break;
            case "jump_to_section":
                session.JumpToSection(id, Montage(), Section("section"));
                break;
            case "set_next_section":
                session.SetNextSection(id, Montage(), Section("section"), Section("next"));
                break;
            case "set_mask_weight":
                session.SetMaskWeight(id, Find(NameKind.Node, "node"), (int)body["mask"].Whole,
                    body["weight"].Number, body["blend_time"].Number);
                break;
            case "set_lod":
                session.SetLod(id, Find(NameKind.Lod, "name"));
                break;
            case "take_pose_snapshot":
                session.TakePoseSnapshot(id, Find(NameKind.PoseSnapshot, "name"));
                break;
            case "set_state":
                session.SetState(id, body["data"].Bytes);
                break;
            default:
                throw new NotSupportedException(kind);
        }
    }

    private void Set(ulong id, string name, Json value)
    {
        int parameter = graphOf[id].Find(NameKind.Parameter, name);
        switch (value.Element.ValueKind)
        {
            case JsonValueKind.Array:
                session.Set(id, parameter, value.Vector);
                break;
            case JsonValueKind.Number:
                session.Set(id, parameter, value.Number);
                break;
            default:
                session.Set(id, parameter, value.Flag);
                break;
        }
    }
}
