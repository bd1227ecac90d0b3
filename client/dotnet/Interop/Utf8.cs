using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Posewire.Interop
{
    internal static class Utf8
    {
        public static string Read(IntPtr text) => Marshal.PtrToStringUTF8(text) ?? "";

        /// <summary>The bytes that <see cref="Write"/> needs.</summary>
        public static int SizeOf(string name) =>
            Encoding.UTF8.GetByteCount(name ?? throw new ArgumentNullException(nameof(name))) + 1;

        /// <summary>Writes a C string, and returns its size with the final zero.</summary>
        public static int Write(string name, Span<byte> destination)
        {
            // C would take the part before it for the whole name.
            if (name.Contains('\0')) throw new ArgumentException("has a NUL in it", nameof(name));
            int size = Encoding.UTF8.GetBytes(name, destination);
            destination[size] = 0;
            return size + 1;
        }

        public static byte[] ToBytes(string name)
        {
            var bytes = new byte[SizeOf(name)];
            Write(name, bytes);
            return bytes;
        }
    }

    /// <summary>
    /// Turns C strings into strings, and allocates only for text that it has not seen. It goes by
    /// content, since the runtime may reuse an address for other text.
    /// </summary>
    internal sealed class StringCache
    {
        // Bounds the memory of a session that goes through ever new graphs.
        private const int MostEntries = 1 << 16;

        private readonly Dictionary<ulong, (byte[] Bytes, string Text)> entries =
            new Dictionary<ulong, (byte[], string)>();

        public unsafe string Read(IntPtr text)
        {
            var start = (byte*)text;
            int size = 0;
            ulong hash = 14695981039346656037; // FNV-1a.
            for (; start[size] != 0; ++size) hash = (hash ^ start[size]) * 1099511628211;
            var bytes = new ReadOnlySpan<byte>(start, size);
            if (!entries.TryGetValue(hash, out var entry) || !bytes.SequenceEqual(entry.Bytes))
            {
                if (entries.Count == MostEntries) entries.Clear();
                entries[hash] = entry = (bytes.ToArray(), Utf8.Read(text));
            }
            return entry.Text;
        }
    }
}
