using System;
using System.Buffers;
using System.Numerics;
using Posewire.Interop;
using static Posewire.Interop.Native;
using static Posewire.Interop.NativeError;

namespace Posewire
{
    /// <summary>
    /// Characters that are stepped together: a whole server, or a player's predicted character.
    /// </summary>
    /// <remarks>
    /// Each command is checked at once, and applied in order by the next <see cref="Step"/>. Its
    /// indices come from <see cref="Graph.Find"/> on the character's graph.
    /// </remarks>
    public sealed unsafe class Session : PoseHistory
    {
        private readonly EventBuffer events = new EventBuffer();
        private readonly ListBuffer<RootMotion> motions = new ListBuffer<RootMotion>();
        private readonly ListBuffer<byte> bytes = new ListBuffer<byte>();
        private CommandError[] commandErrors = Array.Empty<CommandError>();

        /// <param name="graph">For spawns that name none.</param>
        /// <param name="historySeconds">How far back queries can reach, from 0 to 60.</param>
        /// <param name="rollback">Keeps each tick's state for as long.</param>
        public Session(Graph graph, double historySeconds = 1, bool rollback = false)
            : base(Create(graph, historySeconds, rollback)) { }

        /// <summary>Runtimes and servers with the same number give the same bits.</summary>
        public static uint BehaviorVersion => pw_behavior_version();

        /// <summary>Those of the last step. The next step overwrites them.</summary>
        public ReadOnlySpan<CharacterEvent> Events => events.Items;

        /// <summary>That of the last step, by character. The next step overwrites it.</summary>
        public ReadOnlySpan<RootMotion> RootMotion => motions.Items;

        /// <summary>Commands of the last step that the characters' state ruled out.</summary>
        public ReadOnlySpan<CommandError> CommandErrors => commandErrors;

        /// <summary>Notifies that the last step left out, because there were too many.</summary>
        public ulong DroppedEvents { get; private set; }

        private SessionHandle Handle => (SessionHandle)Owner;

        /// <summary>Adds a character at the origin, by default with the session's graph.</summary>
        public void Spawn(ulong character, SpawnOptions options = default, Graph? graph = null,
            float scale = 1, uint seed = 0) =>
            Check(pw_spawn(Handle, character, graph?.Handle ?? GraphHandle.None, options, scale,
                seed, out var error), error);

        public void Despawn(ulong character) =>
            Check(pw_despawn(Handle, character, out var error), error);

        /// <summary>State carries over by node id and by name. The rest starts fresh.</summary>
        public void SwapGraph(ulong character, Graph graph, double blendTime = 0) =>
            Check(pw_swap_graph(
                Handle, character, Graph.HandleOf(graph), blendTime, out var error), error);

        /// <summary>Sets a float, an angle or an int.</summary>
        public void Set(ulong character, int parameter, double value) =>
            Check(pw_set_number(Handle, character, parameter, value, out var error), error);

        /// <summary>Sets a bool or a trigger.</summary>
        public void Set(ulong character, int parameter, bool value) =>
            Set(character, parameter, value ? 1 : 0);

        public void Set(ulong character, int parameter, Vector3 value) =>
            Check(pw_set_vector(Handle, character, parameter, &value, out var error), error);

        /// <summary>What is null stays. Fractional ticks do not blend across a teleport.</summary>
        public void Move(ulong character, Vector3? position = null, Quaternion? rotation = null,
            bool teleport = false)
        {
            Vector3 to = position.GetValueOrDefault();
            Quaternion facing = rotation.GetValueOrDefault();
            Check(pw_move(Handle, character, position.HasValue ? &to : null,
                rotation.HasValue ? &facing : null, teleport, out var error), error);
        }

        /// <summary>The rate is a factor on the montage's own.</summary>
        public void PlayMontage(
            ulong character, int montage, double rate = 1, int section = 0, double startTime = 0) =>
            Check(pw_play_montage(
                Handle, character, montage, rate, section, startTime, out var error), error);

        /// <summary>For one that is playing. A rate of 0 holds it still.</summary>
        public void SetMontageRate(ulong character, int montage, double rate) =>
            Check(pw_set_montage_rate(Handle, character, montage, rate, out var error), error);

        /// <summary>Fades it out over some seconds, by default the montage's own.</summary>
        public void StopMontage(ulong character, int montage, double? blendOut = null)
        {
            double seconds = blendOut.GetValueOrDefault();
            Check(pw_stop_montage(
                Handle, character, montage, blendOut.HasValue ? &seconds : null, out var error),
                error);
        }

        public void JumpToSection(ulong character, int montage, int section) =>
            Check(pw_jump_to_section(Handle, character, montage, section, out var error), error);

        /// <summary>With no <c>next</c>, this play of the montage ends after the section.</summary>
        public void SetNextSection(ulong character, int montage, int section, int? next) =>
            Check(pw_set_next_section(
                Handle, character, montage, section, next ?? -1, out var error), error);

        /// <summary>Moves the weight of a <c>multi_blend_per_bone</c> node's mask.</summary>
        public void SetMaskWeight(
            ulong character, int node, int mask, double weight, double blendTime = 0) =>
            Check(pw_set_mask_weight(
                Handle, character, node, mask, weight, blendTime, out var error), error);

        /// <summary>
        /// In the world, or in the model space of another character, whom it then follows. With
        /// neither a position nor a rotation it is cleared.
        /// </summary>
        public void SetWarpTarget(ulong character, int target, Vector3? position,
            Quaternion? rotation = null, ulong? relativeTo = null)
        {
            Vector3 to = position.GetValueOrDefault();
            Quaternion facing = rotation.GetValueOrDefault();
            ulong anchor = relativeTo.GetValueOrDefault();
            Check(pw_set_warp_target(Handle, character, target, position.HasValue ? &to : null,
                rotation.HasValue ? &facing : null, relativeTo.HasValue ? &anchor : null,
                out var error), error);
        }

        public void SetLod(ulong character, int lod) =>
            Check(pw_set_lod(Handle, character, lod, out var error), error);

        public void TakePoseSnapshot(ulong character, int snapshot) =>
            Check(pw_take_pose_snapshot(Handle, character, snapshot, out var error), error);

        /// <summary>
        /// Replaces a character's whole state with what <see cref="WriteState"/> gave. The step
        /// reports bad bytes in <see cref="CommandErrors"/>.
        /// </summary>
        public void SetState(ulong character, ReadOnlySpan<byte> state)
        {
            fixed (byte* start = state)
            {
                Check(pw_set_state(Handle, character, start, (nuint)state.Length, out var error),
                    error);
            }
        }

        /// <summary>
        /// Makes the next step start from an earlier tick. Call it before any command.
        /// </summary>
        public void RollBack(ulong tick) =>
            Check(pw_session_roll_back(Handle, tick, out var error), error);

        /// <summary>
        /// Applies the commands, advances by 0 to 60 seconds, and returns the new tick.
        /// </summary>
        public ulong Step(double dt)
        {
            Check(pw_session_step(Handle, dt, out var result, out var error), error);
            DroppedEvents = result.DroppedEvents;
            ListBuffer<NativeEvent> raw = events.Raw;
            while (raw.Grew(pw_session_events(
                Handle, ref raw.First, raw.Capacity, ref raw.Count, out error), error)) { }
            events.Convert(Strings);
            // This call also keeps the events' names alive until they are converted.
            while (motions.Grew(pw_session_root_motion(
                Handle, ref motions.First, motions.Capacity, ref motions.Count, out error),
                error)) { }
            commandErrors =
                result.CommandErrorCount == 0 ? Array.Empty<CommandError>() : ReadCommandErrors();
            return result.Tick;
        }

        /// <summary>Covers all state, the tick and the time. A server gives it in hex.</summary>
        public ulong ComputeHash()
        {
            Check(pw_session_hash(Handle, out ulong hash, out var error), error);
            return hash;
        }

        /// <summary>Appends a character's whole state. An earlier tick's needs rollback.</summary>
        public void WriteState(ulong character, IBufferWriter<byte> writer, ulong? tick = null)
        {
            while (bytes.Grew(pw_session_character_state(Handle, character, tick ?? Tick,
                ref bytes.First, bytes.Capacity, ref bytes.Count, out var error), error)) { }
            Append(writer);
        }

        /// <summary>Appends a packet for <see cref="Replica.Apply"/>.</summary>
        public void WritePacket(PacketRequest request, IBufferWriter<byte> writer)
        {
            fixed (ulong* characters = request.Characters, newCharacters = request.NewCharacters)
            {
                var native = new NativePacketRequest
                {
                    Tick = request.Tick ?? Tick,
                    BaselineTick = request.BaselineTick.GetValueOrDefault(),
                    Characters = characters,
                    CharacterCount = (nuint)request.Characters.Length,
                    NewCharacters = newCharacters,
                    NewCharacterCount = (nuint)request.NewCharacters.Length,
                    HasBaseline = ToByte(request.BaselineTick.HasValue),
                    Everyone = ToByte(request.Everyone),
                    EveryTick = ToByte(request.EveryTick),
                    Events = ToByte(request.Events),
                };
                while (bytes.Grew(pw_session_pose_packet(Handle, &native, ref bytes.First,
                    bytes.Capacity, ref bytes.Count, out var error), error)) { }
            }
            Append(writer);
        }

        private static HistoryHandle Create(Graph graph, double historySeconds, bool rollback)
        {
            Check(pw_session_create(
                Graph.HandleOf(graph), historySeconds, rollback, out var made, out var error),
                error);
            var session = new SessionHandle(made);
            return new HistoryHandle(pw_session_history(session), session);
        }

        private static byte ToByte(bool value) => value ? (byte)1 : (byte)0;

        private void Append(IBufferWriter<byte> writer) =>
            (writer ?? throw new ArgumentNullException(nameof(writer))).Write(bytes.Items);

        private CommandError[] ReadCommandErrors()
        {
            var raw = new ListBuffer<NativeCommandError>();
            while (raw.Grew(pw_session_command_errors(
                Handle, ref raw.First, raw.Capacity, ref raw.Count, out var error), error)) { }
            return Array.ConvertAll(raw.Items.ToArray(), failure => new CommandError(failure));
        }
    }
}
