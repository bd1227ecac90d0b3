using System;
using Posewire.Interop;
using static Posewire.Interop.Native;
using static Posewire.Interop.NativeError;

namespace Posewire
{
    /// <summary>
    /// A player's copy of a session's recent ticks, made from pose packets. Its poses and hits are
    /// the server's, bit for bit.
    /// </summary>
    public sealed unsafe class Replica : PoseHistory
    {
        private readonly EventBuffer events = new EventBuffer();

        /// <param name="graph">
        /// One that its characters use. <see cref="AddGraph"/> adds more.
        /// </param>
        /// <param name="historySeconds">From 0 to 60. Give it at least the session's.</param>
        public Replica(Graph graph, double historySeconds = 1) : base(Create(historySeconds)) =>
            AddGraph(graph);

        /// <summary>
        /// Those that the last packet was the first to bring. The next overwrites them.
        /// </summary>
        public ReadOnlySpan<CharacterEvent> Events => events.Items;

        private ReplicaHandle Handle => (ReplicaHandle)Owner;

        public void AddGraph(Graph graph) =>
            Check(pw_replica_add_graph(Handle, Graph.HandleOf(graph), out var error), error);

        /// <summary>The bytes may come from anywhere, in any order, and more than once.</summary>
        /// <exception cref="PosewireException">
        /// They are no packet, or need another graph.
        /// </exception>
        public PacketResult Apply(ReadOnlySpan<byte> packet)
        {
            // So that a caller who goes on after a refusal does not see the last packet's again.
            events.Clear();
            fixed (byte* start = packet)
            {
                Check(pw_replica_apply(
                    Handle, start, (nuint)packet.Length, out var result, out var error), error);
                ListBuffer<NativeEvent> raw = events.Raw;
                while (raw.Grew(pw_replica_events(
                    Handle, ref raw.First, raw.Capacity, ref raw.Count, out error), error)) { }
                events.Convert(Strings);
                GC.KeepAlive(Handle);
                return new PacketResult(result);
            }
        }

        /// <summary>Forgets all but the graphs, before packets of another session.</summary>
        public void Clear()
        {
            Check(pw_replica_clear(Handle, out var error), error);
            events.Clear();
        }

        private static HistoryHandle Create(double historySeconds)
        {
            Check(pw_replica_create(historySeconds, out var made, out var error), error);
            var replica = new ReplicaHandle(made);
            return new HistoryHandle(pw_replica_history(replica), replica);
        }
    }
}
