namespace Posewire.Tests;

internal static class ClientTests
{
    public static void LostAndRepeatedPacketsGiveExactPosesAndEachEventOnce()
    {
        using var match = new Match(3);
        List<CharacterEvent> sent = [], delivered = [];
        ulong? baseline = match.Replica.Apply(
            match.Packet(new() { Characters = [2] })).BaselineTick;
        for (int step = 1; step <= 120; ++step)
        {
            ulong tick = match.Session.Step(Match.Dt);
            sent.AddRange(match.Session.Events.ToArray().Where(item => item.Character == 2));
            if (step % 4 != 0) continue;
            byte[] packet = match.Packet(new()
            {
                Characters = [2],
                BaselineTick = baseline,
                EveryTick = true,
                Events = true,
            });
            for (int copy = 0; copy < 2; ++copy)
            {
                PacketResult applied = match.Replica.Apply(packet);
                True(applied.Complete && !applied.MissedEvents);
                baseline = applied.BaselineTick;
                delivered.AddRange(match.Replica.Events);
            }
            SameBits(match.PoseIn(match.Session, 2, tick - 2.5),
                match.PoseIn(match.Replica, 2, tick - 2.5));
        }
        True(sent.Exists(item => item.Name == "footstep") && sent.SequenceEqual(delivered));
        Refused("CHARACTER_NOT_FOUND", () => match.PoseIn(match.Replica, 1, 121));
    }

    public static void ACharacterWhoComesIntoViewIsNamedAsNew()
    {
        using var match = new Match(2);
        match.Session.Step(Match.Dt);
        Equal(1UL, match.Replica.Apply(match.Packet(new() { Characters = [1], Tick = 1 })).Tick);
        True(!match.Replica.Apply(
            match.Packet(new() { Characters = [1, 2], BaselineTick = 1 })).Complete);
        match.Session.Step(Match.Dt);
        True(match.Replica.Apply(match.Packet(
            new() { Characters = [1, 2], NewCharacters = [2], BaselineTick = 1 })).Complete);
        True(match.Replica.HasTicks);
        match.Replica.Clear();
        True(!match.Replica.HasTicks);
    }

    public static void APredictionEndsOnTheServersStateAfterACorrection()
    {
        using var match = new Match();
        using var local = new Session(match.Graph);
        local.Spawn(7);
        local.Step(Match.Dt);
        match.Session.PlayMontage(1, match.Attack);
        for (int step = 0; step < 10; ++step) match.Session.Step(Match.Dt);
        True(!Match.StateOf(local, 7).SequenceEqual(Match.StateOf(match.Session, 1)));

        local.SetState(7, Match.StateOf(match.Session, 1, tick: 5));
        for (ulong tick = 5; tick < match.Session.Tick; ++tick) local.Step(Match.Dt);
        SameBits(Match.StateOf(match.Session, 1), Match.StateOf(local, 7));
    }

    public static void HitQueriesObeyTheirLimitsAndFilters()
    {
        using var match = new Match(40);
        List<Hit> hits = [];
        Vector3 origin = new(-1, 1.2f, 0);
        match.Session.Raycast(1, origin, Vector3.UnitX, hits);
        Equal(40, hits.Count);
        match.Session.Raycast(1, origin, Vector3.UnitX, hits, 1.5,
            new() { Characters = [1], Tags = ["head", "limb"] });
        Equal((2UL, "torso"),
            (hits.Single().Hitbox.Character, match.Graph.HitboxTags(hits[0].Hitbox.Index)[0]));
        match.Session.Overlap(1, origin, 100, hits, new() { Tags = ["limb", "torso"] });
        True(hits.Count == 40 && hits.TrueForAll(hit => hit.Hitbox.Name == "head"));
    }

    public static void AMeleeSweepCountsOnlyItsWindow()
    {
        using var match = new Match(2);
        match.Session.Move(2, new Vector3(0, 0, 0.7f));
        match.Session.PlayMontage(1, match.Attack);
        for (int step = 0; step < 40; ++step) match.Session.Step(Match.Dt);
        List<Hit> hits = [];
        match.Session.MeleeSweep(1, "blade", 2, 41, hits, window: "damage");
        True(hits.Single().Tick is >= 18.9 and <= 31.1);
        match.Session.MeleeSweep(1, "blade", 2, 41, hits, "damage",
            ignore: new() { Characters = [2] });
        Equal(0, hits.Count);
    }

    public static void AWarmFrameAllocatesNothing()
    {
        using var match = new Match(16);
        var (session, replica) = (match.Session, match.Replica);
        var bytes = new ArrayBufferWriter<byte>(1 << 16);
        var pose = new LocalTransform[match.Graph.Bones.Count];
        var floats = new float[2 * 12 * pose.Length];
        List<Hit> hits = [];
        List<PlacedHitbox> hitboxes = [];
        List<CharacterPlacement> present = [];
        ulong[] pair = [1, 2];
        string[] tags = ["limb"];
        ulong? baseline = null;
        int events = 0, shots = 0;

        // Each round repeats the first, so that no name or list is new to it.
        void PlayRound()
        {
            for (int step = 0; step < 420; ++step)
            {
                if (step % 140 == 0) session.PlayMontage(1, match.Attack);
                session.Set(2, match.Speed, 4);
                session.Move(3, Vector3.One, Quaternion.Identity);
                ulong tick = session.Step(Match.Dt);
                session.WriteState(1, bytes);
                bytes.Clear();
                session.WritePacket(
                    new() { Everyone = true, BaselineTick = baseline, Events = true }, bytes);
                baseline = replica.Apply(bytes.WrittenSpan).BaselineTick;
                events += session.Events.Length + replica.Events.Length;
                replica.GetCharacters(tick, present);
                replica.GetLocalPose(1, tick, pose);
                replica.GetPoses(pair, tick, PoseSpace.World, PoseEncoding.Matrices, floats);
                replica.GetHitboxes(1, tick, hitboxes);
                session.MeleeSweep(1, "blade", tick - 1, tick, hits, "damage");
                replica.Raycast(tick, present[0].Position + new Vector3(-1, 1.2f, 0), Vector3.UnitX,
                    hits, ignore: new() { Tags = tags });
                shots += hits.Count;
            }
        }

        PlayRound();
        (events, shots) = (0, 0);
        long before = GC.GetAllocatedBytesForCurrentThread();
        PlayRound();
        Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        True(events > 100 && shots > 100);
    }
}
