using System;
using Posewire.Interop;

namespace Posewire
{
    /// <summary>What a pose packet is to hold.</summary>
    public ref struct PacketRequest
    {
        /// <summary>Default: no one. Nothing in the packet tells of any other character.</summary>
        public ReadOnlySpan<ulong> Characters { get; set; }
        /// <summary>Instead of <see cref="Characters"/>.</summary>
        public bool Everyone { get; set; }
        /// <summary>
        /// The replica's own, as the client last reported it. Without one the packet stands alone.
        /// </summary>
        public ulong? BaselineTick { get; set; }
        /// <summary>Those of the characters who were not in the baseline's packet.</summary>
        public ReadOnlySpan<ulong> NewCharacters { get; set; }
        /// <summary>Also carries each tick since the baseline.</summary>
        public bool EveryTick { get; set; }
        /// <summary>Also carries the characters' events since the baseline.</summary>
        public bool Events { get; set; }
        /// <summary>Default: the latest.</summary>
        public ulong? Tick { get; set; }
    }

    /// <summary>What a replica made of a packet.</summary>
    public readonly struct PacketResult
    {
        /// <summary>The packet's last.</summary>
        public readonly ulong Tick;
        /// <summary>Tell the sender this, for its next request.</summary>
        public readonly ulong? BaselineTick;
        /// <summary>
        /// False if some characters needed a missing baseline, and were left out.
        /// </summary>
        public readonly bool Complete;
        /// <summary>Some events will never be delivered.</summary>
        public readonly bool MissedEvents;

        internal PacketResult(in NativePacketResult from)
        {
            Tick = from.Tick;
            BaselineTick = from.HasBaseline != 0 ? from.BaselineTick : (ulong?)null;
            Complete = from.Complete != 0;
            MissedEvents = from.MissedEvents != 0;
        }
    }
}
