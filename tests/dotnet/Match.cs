namespace Posewire.Tests;

/// <summary>A session of the demo's swordsmen, who run side by side, and a replica of it.</summary>
internal sealed class Match : IDisposable
{
    public const double Dt = 1.0 / 60;

    public Match(int characters = 1)
    {
        Session = new Session(Graph, rollback: true);
        Replica = new Replica(Graph);
        Speed = Graph.Find(NameKind.Parameter, "speed");
        Attack = Graph.Find(NameKind.Montage, "attack");
        for (ulong id = 1; id <= (ulong)characters; ++id)
        {
            Session.Spawn(id, SpawnOptions.ApplyRootMotion);
            Session.Move(id, new Vector3(0.5f * (id - 1), 0, 0));
            Session.Set(id, Speed, 4);
        }
        Session.Step(Dt);
    }

    public Graph Graph { get; } = Graph.Load(Program.HeroBundle);
    public Session Session { get; }
    public Replica Replica { get; }
    public int Speed { get; }
    public int Attack { get; }

    public static byte[] StateOf(Session session, ulong character, ulong? tick = null)
    {
        var bytes = new ArrayBufferWriter<byte>();
        session.WriteState(character, bytes, tick);
        return bytes.WrittenSpan.ToArray();
    }

    public byte[] Packet(PacketRequest request)
    {
        var bytes = new ArrayBufferWriter<byte>();
        Session.WritePacket(request, bytes);
        return bytes.WrittenSpan.ToArray();
    }

    public BoneTransform[] PoseIn(PoseHistory history, ulong character, double tick)
    {
        var pose = new BoneTransform[Graph.Bones.Count];
        history.GetPose(character, tick, PoseSpace.World, pose);
        return pose;
    }

    public void Dispose()
    {
        Graph.Dispose();
        Session.Dispose();
        Replica.Dispose();
    }
}
