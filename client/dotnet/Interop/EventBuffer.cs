using System;

namespace Posewire.Interop
{
    /// <summary>The events of the last step or packet.</summary>
    internal sealed class EventBuffer
    {
        private readonly ListBuffer<CharacterEvent> events = new ListBuffer<CharacterEvent>();

        /// <summary>For the C function to fill, before <see cref="Convert"/>.</summary>
        public ListBuffer<NativeEvent> Raw { get; } = new ListBuffer<NativeEvent>();

        public ReadOnlySpan<CharacterEvent> Items => events.Items;

        public void Convert(StringCache strings)
        {
            Span<NativeEvent> from = Raw.Items;
            Span<CharacterEvent> to = events.Resize(from.Length);
            for (int i = 0; i < to.Length; ++i) to[i] = new CharacterEvent(from[i], strings);
        }

        public void Clear() => events.Resize(0);
    }
}
