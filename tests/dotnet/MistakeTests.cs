namespace Posewire.Tests;

internal static class MistakeTests
{
    public static void ARefusalHasACodeAReasonAndAMessage()
    {
        using var match = new Match();
        var error = Throws<PosewireException>(() => match.Graph.Find(NameKind.Bone, "têtê"));
        Equal((StatusCode.InvalidArgument, "UNKNOWN_NAME"), (error.Code, error.Reason));
        True(error.Message.Contains("\"têtê\""));
    }

    public static void WrongArgumentsThrowAndChangeNothing()
    {
        using var match = new Match();
        var session = match.Session;
        ulong hash = session.ComputeHash();
        Refused("CHARACTER_EXISTS", () => session.Spawn(1));
        Refused("CHARACTER_NOT_FOUND", () => session.Despawn(2));
        Refused("INVALID_FIELD", () => session.Set(1, 99, 1));
        Refused("INVALID_FIELD", () => session.Set(1, match.Speed, double.NaN));
        Refused("INVALID_FIELD", () => session.StopMontage(1, match.Attack, blendOut: -1));
        Refused("INVALID_FIELD", () => session.Step(-1));
        Refused("TICK_OUTSIDE_HISTORY", () => match.PoseIn(session, 1, 2));
        Refused("BUFFER_TOO_SMALL", () => session.GetLocalPose(1, 1, new LocalTransform[2]));
        Refused("BUFFER_TOO_SMALL", () => session.GetSockets(1, 1, PoseSpace.World, []));
        Refused("UNKNOWN_NAME",
            () => session.Overlap(1, default, 1, [], new() { Tags = ["wing"] }));
        Throws<ArgumentException>(() => session.GetPose(1, 1, PoseSpace.Local,
            new BoneTransform[99]));
        Throws<ArgumentException>(() => match.Graph.Find(NameKind.Bone, "head\0less"));
        Throws<ArgumentNullException>(() => session.MeleeSweep(1, null!, 0, 1, []));
        Throws<ArgumentNullException>(() => session.SwapGraph(1, null!));
        Equal(hash, session.ComputeHash());
    }

    public static void BadBytesAreRefused()
    {
        using var match = new Match();
        Throws<PosewireException>(() => Graph.Load([]));
        Throws<PosewireException>(() => Graph.Load(Program.HeroBundle.AsSpan(0, 1000)));
        Refused("INVALID_PACKET", () => match.Replica.Apply([]));
        Refused("INVALID_PACKET",
            () => match.Replica.Apply(match.Packet(new() { Everyone = true }).AsSpan(..^8)));
        True(!match.Replica.HasTicks);

        match.Session.Set(1, match.Speed, 1);
        match.Session.SetState(1, [1, 2, 3]);
        match.Session.JumpToSection(1, match.Attack, 0);
        match.Session.Step(Match.Dt);
        var errors = match.Session.CommandErrors.ToArray();
        Equal((1, 2), (errors[0].Command, errors[1].Command));
        Equal("MONTAGE_NOT_PLAYING", errors[1].Error.Reason);
        match.Session.Step(Match.Dt);
        True(match.Session.CommandErrors.IsEmpty);
    }

    public static void ASessionOutlivesItsGraphAndDisposedObjectsThrow()
    {
        using var match = new Match();
        match.Graph.Dispose();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        match.Session.Spawn(2);
        Equal(2UL, match.Session.Step(Match.Dt));
        Throws<ObjectDisposedException>(() => match.Session.Spawn(3, graph: match.Graph));

        match.Dispose();
        Throws<ObjectDisposedException>(() => match.Session.Step(Match.Dt));
        Throws<ObjectDisposedException>(() => match.PoseIn(match.Session, 1, 1));
        Throws<ObjectDisposedException>(() => match.Replica.Apply([]));
    }
}
