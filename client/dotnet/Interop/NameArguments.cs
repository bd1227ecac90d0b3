using System;

namespace Posewire.Interop
{
    /// <summary>Reusable room for the names of one query, as C strings one after another.</summary>
    internal sealed unsafe class NameArguments
    {
        private readonly ListBuffer<byte> text = new ListBuffer<byte>();
        private readonly ListBuffer<IntPtr> pointers = new ListBuffer<IntPtr>();

        /// <summary>
        /// Both must be pinned from before <see cref="Point"/> until the call ends.
        /// </summary>
        public ref byte Text => ref text.First;
        public ref IntPtr Pointers => ref pointers.First;

        public void Write(ReadOnlySpan<string> tags, string first = "", string second = "")
        {
            int size = Utf8.SizeOf(first) + Utf8.SizeOf(second);
            foreach (string tag in tags) size += Utf8.SizeOf(tag);
            Span<byte> bytes = text.Resize(size);
            Span<IntPtr> offsets = pointers.Resize(tags.Length + 2);
            for (int i = 0, end = 0; i < offsets.Length; ++i)
            {
                offsets[i] = (IntPtr)end;
                end += Utf8.Write(i == 0 ? first : i == 1 ? second : tags[i - 2], bytes[end..]);
            }
        }

        /// <summary>Makes the pointers those of `first`, `second` and then the tags.</summary>
        public void Point(byte* pinnedText)
        {
            foreach (ref IntPtr name in pointers.Items) name = (IntPtr)(pinnedText + (int)name);
        }
    }
}
