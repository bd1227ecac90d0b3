using System.Globalization;
using System.Text.Json;

namespace Posewire.Tests;

internal static class ScenarioTests
{
    public static void ASessionAndItsReplicaGiveEveryLoggedResult()
    {
        using var file = JsonDocument.Parse(File.ReadAllBytes(Program.ScenarioPath));
        var log = new Json(file.RootElement);
        var graphs = log["bundles"].Fields.ToDictionary(
            bundle => bundle.Name, bundle => Graph.Load(bundle.Value.Bytes));
        Graph first = graphs[log["graph"].Text];
        using var session =
            new Session(first, log["options"]["history"].Number, log["options"]["rollback"].Flag);
        using var replica = new Replica(first);
        foreach (var (id, graph) in graphs)
        {
            Equal(id, graph.Id);
            replica.AddGraph(graph);
        }

        var commands = new ScenarioCommands(session, graphs, first);
        True(log["steps"].Items.Length >= 600);
        foreach (Json step in log["steps"].Items)
        {
            Json request = step["request"], reply = step["reply"];
            if (request.Optional("rollback_to") is Json tick) commands.RollBack(tick.Whole);
            foreach (Json command in request["commands"].Items) commands.Give(command);
            Equal(reply["tick"].Whole, session.Step(request["dt"].Number));
            CheckStep(session, reply);

            // The packet is a step's last query, and the replica needs it first.
            foreach (var (query, result) in
                request["queries"].Items.Zip(reply["results"].Items).Reverse())
            {
                var (kind, body) = query.Fields.Single();
                if (kind is "pose_packet" or "character_state")
                {
                    SameBits(result[kind]["data"].Bytes, Write(session, replica, body));
                    continue;
                }
                new ScenarioQueries(session, graphs).Check(kind, body, result[kind]);
                new ScenarioQueries(replica, graphs).Check(kind, body, result[kind]);
            }
        }
    }

    private static void CheckStep(Session session, Json reply)
    {
        Equal(reply["hash"].Text,
            session.ComputeHash().ToString("x16", CultureInfo.InvariantCulture));
        Equal((0, 0UL), (session.CommandErrors.Length, session.DroppedEvents));
        Equal(reply["events"].Items.Length, session.Events.Length);
        foreach (var (logged, sent) in reply["events"].Items.Zip(session.Events.ToArray()))
        {
            Equal((logged["character"].Whole, session.Tick, logged["kind"].Named<EventKind>()),
                (sent.Character, sent.Tick, sent.Kind));
            Equal((logged["name"].Text, logged["node"].Text, logged["montage"].Text),
                (sent.Name, sent.Node, sent.Montage));
            Equal((logged["weight"].Float, logged["fraction"].Float), (sent.Weight, sent.Fraction));
        }
        Equal(reply["root_motion"].Items.Length, session.RootMotion.Length);
        foreach (var (logged, motion) in
            reply["root_motion"].Items.Zip(session.RootMotion.ToArray()))
        {
            Equal((logged["character"].Whole, logged["translation"].Vector,
                logged["rotation"].Rotation),
                (motion.Character, motion.Translation, motion.Rotation));
        }
    }

    // Gives a state, or a packet that it has also applied.
    private static byte[] Write(Session session, Replica replica, Json query)
    {
        var bytes = new ArrayBufferWriter<byte>();
        if (query.Optional("character") is Json character)
        {
            session.WriteState(character.Whole, bytes);
            return bytes.WrittenSpan.ToArray();
        }
        var request = new PacketRequest
        {
            Everyone = query["everyone"].Flag,
            BaselineTick = query["baseline_tick"].Whole,
            EveryTick = query["every_tick"].Flag,
            Events = query["events"].Flag,
        };
        session.WritePacket(request, bytes);
        PacketResult applied = replica.Apply(bytes.WrittenSpan);
        Equal((session.Tick, true), (applied.Tick, applied.Complete));
        return bytes.WrittenSpan.ToArray();
    }
}
