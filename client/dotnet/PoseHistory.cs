using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;
using Posewire.Interop;
using static Posewire.Interop.Native;
using static Posewire.Interop.NativeError;

namespace Posewire
{
    /// <summary>
    /// The queries that a <see cref="Session"/> and a <see cref="Replica"/> share. One is for one
    /// thread at a time.
    /// </summary>
    /// <remarks>
    /// A query's tick is any from <see cref="OldestTick"/> to <see cref="Tick"/>, or a fraction
    /// between two. A query that takes a span fills its start and returns the count, or throws
    /// BUFFER_TOO_SMALL. One that takes a list replaces its items. Once warm, neither allocates.
    /// </remarks>
    public abstract unsafe class PoseHistory : IDisposable
    {
        private readonly HistoryHandle history;
        private readonly ListBuffer<NativeCharacter> placements = new ListBuffer<NativeCharacter>();
        private readonly ListBuffer<NativeHitbox> shapes = new ListBuffer<NativeHitbox>();
        private readonly ListBuffer<NativeHit> found = new ListBuffer<NativeHit>();
        private readonly ListBuffer<IntPtr> texts = new ListBuffer<IntPtr>();
        private readonly NameArguments names = new NameArguments();

        private protected PoseHistory(HistoryHandle history) => this.history = history;

        /// <summary>False for a replica that has yet to get a packet.</summary>
        public bool HasTicks => pw_history_ticks(history, out _, out _, out _) == StatusCode.Ok;

        /// <summary>The latest tick.</summary>
        public ulong Tick => Ticks.Newest;

        /// <summary>The earliest tick that queries can reach.</summary>
        public ulong OldestTick => Ticks.Oldest;

        private protected SafeHandle Owner => history.Owner;
        private protected StringCache Strings { get; } = new StringCache();

        private (ulong Oldest, ulong Newest) Ticks
        {
            get
            {
                Check(pw_history_ticks(history, out var oldest, out var newest, out var error),
                    error);
                return (oldest, newest);
            }
        }

        /// <summary>Those who are present, by id.</summary>
        public void GetCharacters(double tick, List<CharacterPlacement> characters)
        {
            Clear(characters);
            while (placements.Grew(pw_query_characters(history, tick, ref placements.First,
                placements.Capacity, ref placements.Count, out var error), error)) { }
            foreach (ref var item in placements.Items)
            {
                characters.Add(new CharacterPlacement(item, Strings));
            }
            GC.KeepAlive(history);
        }

        /// <summary>Every bone, in model or world space.</summary>
        public int GetPose(ulong character, double tick, PoseSpace space, Span<BoneTransform> pose)
        {
            if (space == PoseSpace.Local)
            {
                throw new ArgumentException("a local pose needs GetLocalPose", nameof(space));
            }
            return GetPose(character, tick, space, PoseEncoding.Floats, pose);
        }

        /// <summary>Every bone, as a matrix. A local one leaves the bone's own scale out.</summary>
        public int GetPose(ulong character, double tick, PoseSpace space, Span<BoneMatrix> pose) =>
            GetPose(character, tick, space, PoseEncoding.Matrices, pose);

        /// <summary>Every bone, relative to its parent.</summary>
        public int GetLocalPose(ulong character, double tick, Span<LocalTransform> pose) =>
            GetPose(character, tick, PoseSpace.Local, PoseEncoding.Floats, pose);

        /// <summary>
        /// Each character's bones in turn, far quicker than one by one. All must be present, and
        /// have the same graph. Without <c>bones</c>, every bone in order.
        /// </summary>
        public int GetPoses(ReadOnlySpan<ulong> characters, double tick, PoseSpace space,
            PoseEncoding encoding, Span<float> floats, ReadOnlySpan<int> bones = default)
        {
            fixed (ulong* ids = characters)
            fixed (int* indices = bones)
            fixed (float* items = floats)
            {
                var query = new NativePoseQuery
                {
                    Tick = tick,
                    Characters = ids,
                    CharacterCount = (nuint)characters.Length,
                    Bones = indices,
                    BoneCount = (nuint)bones.Length,
                    Space = space,
                    Encoding = encoding,
                };
                Check(pw_query_poses(
                    history, &query, items, (nuint)floats.Length, out var count, out var error),
                    error);
                return (int)count;
            }
        }

        /// <summary>Each of the graph's curves, in order.</summary>
        public int GetCurves(ulong character, double tick, Span<double> values)
        {
            fixed (double* items = values)
            {
                Check(pw_query_curves(history, character, tick, items, (nuint)values.Length,
                    out var count, out var error), error);
                return (int)count;
            }
        }

        /// <summary>Each of the graph's sockets in order, in model or world space.</summary>
        public int GetSockets(
            ulong character, double tick, PoseSpace space, Span<BoneTransform> sockets)
        {
            fixed (BoneTransform* items = sockets)
            {
                Check(pw_query_sockets(history, character, tick, space, items,
                    (nuint)sockets.Length, out var count, out var error), error);
                return (int)count;
            }
        }

        /// <summary>The names of the windows that it has open.</summary>
        public void GetWindows(ulong character, double tick, List<string> windows)
        {
            Clear(windows);
            while (texts.Grew(pw_query_windows(history, character, tick, ref texts.First,
                texts.Capacity, ref texts.Count, out var error), error)) { }
            foreach (IntPtr text in texts.Items) windows.Add(Strings.Read(text));
            GC.KeepAlive(history);
        }

        /// <summary>Those that are on.</summary>
        public void GetHitboxes(ulong character, double tick, List<PlacedHitbox> hitboxes)
        {
            Clear(hitboxes);
            while (shapes.Grew(pw_query_hitboxes(history, character, tick, ref shapes.First,
                shapes.Capacity, ref shapes.Count, out var error), error)) { }
            foreach (ref var item in shapes.Items) hitboxes.Add(new PlacedHitbox(item, Strings));
            GC.KeepAlive(history);
        }

        /// <summary>The nearest hit on each character along a ray, nearest first.</summary>
        public void Raycast(double tick, Vector3 origin, Vector3 direction, List<Hit> hits,
            double maxDistance = double.PositiveInfinity, HitFilter ignore = default) =>
            SphereSweep(tick, origin, direction, 0, hits, maxDistance, ignore);

        /// <summary>A raycast with a sphere in place of a point.</summary>
        public void SphereSweep(double tick, Vector3 origin, Vector3 direction, double radius,
            List<Hit> hits, double maxDistance = double.PositiveInfinity,
            HitFilter ignore = default)
        {
            Clear(hits);
            names.Write(ignore.Tags);
            fixed (ulong* ids = ignore.Characters)
            fixed (byte* text = &names.Text)
            fixed (IntPtr* pointers = &names.Pointers)
            {
                NativeIgnore filter = Filter(ignore, ids, text, pointers);
                while (found.Grew(pw_query_cast(history, tick, &origin, &direction, radius,
                    maxDistance, &filter, ref found.First, found.Capacity, ref found.Count,
                    out var error), error)) { }
            }
            AddFound(hits);
        }

        /// <summary>On each character, the nearest hitbox within a radius of a point.</summary>
        public void Overlap(
            double tick, Vector3 center, double radius, List<Hit> hits, HitFilter ignore = default)
        {
            Clear(hits);
            names.Write(ignore.Tags);
            fixed (ulong* ids = ignore.Characters)
            fixed (byte* text = &names.Text)
            fixed (IntPtr* pointers = &names.Pointers)
            {
                NativeIgnore filter = Filter(ignore, ids, text, pointers);
                while (found.Grew(pw_query_overlap(history, tick, &center, radius, &filter,
                    ref found.First, found.Capacity, ref found.Count, out var error), error)) { }
            }
            AddFound(hits);
        }

        /// <summary>
        /// The first touch on each other character as a socket moves between two ticks, earliest
        /// first. With a <c>window</c>, only while the attacker has one of that name open. The
        /// targets are set back by <c>rewindTicks</c>, to where the attacker saw them, and the
        /// socket along with a <c>platform</c> that the attacker rides on.
        /// </summary>
        public void MeleeSweep(ulong attacker, string socket, double fromTick, double toTick,
            List<Hit> hits, string? window = null, double rewindTicks = 0,
            HitFilter ignore = default, ulong? platform = null)
        {
            ulong carrier = platform.GetValueOrDefault();
            Clear(hits);
            names.Write(ignore.Tags, socket, window ?? "");
            fixed (ulong* ids = ignore.Characters)
            fixed (byte* text = &names.Text)
            fixed (IntPtr* pointers = &names.Pointers)
            {
                NativeIgnore filter = Filter(ignore, ids, text, pointers);
                var sweep = new NativeMeleeSweep
                {
                    Character = attacker,
                    FromTick = fromTick,
                    ToTick = toTick,
                    RewindTicks = rewindTicks,
                    Socket = (byte*)pointers[0],
                    Window = (byte*)pointers[1],
                    Platform = platform.HasValue ? &carrier : null,
                };
                while (found.Grew(pw_query_melee_sweep(history, &sweep, &filter, ref found.First,
                    found.Capacity, ref found.Count, out var error), error)) { }
            }
            AddFound(hits);
        }

        /// <summary>Frees its memory. Later calls throw ObjectDisposedException.</summary>
        public void Dispose()
        {
            history.Dispose();
            Owner.Dispose();
            GC.SuppressFinalize(this);
        }

        private static void Clear<T>(List<T> results) =>
            (results ?? throw new ArgumentNullException(nameof(results))).Clear();

        private int GetPose<T>(
            ulong character, double tick, PoseSpace space, PoseEncoding encoding, Span<T> pose)
            where T : unmanaged
        {
            int floats = GetPoses(new ReadOnlySpan<ulong>(&character, 1), tick, space, encoding,
                MemoryMarshal.Cast<T, float>(pose));
            return floats * sizeof(float) / sizeof(T);
        }

        private NativeIgnore Filter(HitFilter ignore, ulong* ids, byte* text, IntPtr* pointers)
        {
            names.Point(text);
            return new NativeIgnore
            {
                Characters = ids,
                CharacterCount = (nuint)ignore.Characters.Length,
                Tags = (byte**)pointers + 2,
                TagCount = (nuint)ignore.Tags.Length,
            };
        }

        private void AddFound(List<Hit> hits)
        {
            foreach (ref var hit in found.Items) hits.Add(new Hit(hit, Strings));
            // The names are the runtime's memory.
            GC.KeepAlive(history);
        }
    }
}
