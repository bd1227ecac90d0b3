using System;

namespace Posewire.Interop
{
    /// <summary>Reusable room for a list whose size is not known before the call.</summary>
    internal sealed class ListBuffer<T>
    {
        private T[] items = new T[16];

        /// <summary>For the C function to set.</summary>
        public nuint Count;

        public ref T First => ref items[0];
        public nuint Capacity => (nuint)items.Length;
        public Span<T> Items => items.AsSpan(0, (int)Count);

        /// <summary>
        /// Takes a call's outcome. True if the list did not fit, and the call is to be made again.
        /// </summary>
        public bool Grew(StatusCode status, in NativeError error)
        {
            if (Count > Capacity)
            {
                Resize(checked((int)Count));
                return true;
            }
            NativeError.Check(status, error);
            return false;
        }

        /// <summary>Sets the count, and gives items that the caller must overwrite.</summary>
        public Span<T> Resize(int count)
        {
            if (count > items.Length) items = new T[Math.Max(count, 2 * items.Length)];
            Count = (nuint)count;
            return Items;
        }
    }
}
