using System;
using System.Runtime.InteropServices;

// A call keeps its handle alive, and one with a disposed handle throws ObjectDisposedException.
namespace Posewire.Interop
{
    internal abstract class NativeHandle : SafeHandle
    {
        protected NativeHandle(IntPtr pointer) : base(IntPtr.Zero, ownsHandle: true) =>
            SetHandle(pointer);

        public sealed override bool IsInvalid => handle == IntPtr.Zero;

        protected abstract void Destroy();

        protected sealed override bool ReleaseHandle()
        {
            Destroy();
            return true;
        }
    }

    internal sealed class GraphHandle : NativeHandle
    {
        /// <summary>Passes as a null pointer.</summary>
        public static readonly GraphHandle None = new GraphHandle(IntPtr.Zero);

        public GraphHandle(IntPtr pointer) : base(pointer) { }

        protected override void Destroy() => Native.pw_graph_destroy(handle);
    }

    internal sealed class SessionHandle : NativeHandle
    {
        public SessionHandle(IntPtr pointer) : base(pointer) { }

        protected override void Destroy() => Native.pw_session_destroy(handle);
    }

    internal sealed class ReplicaHandle : NativeHandle
    {
        public ReplicaHandle(IntPtr pointer) : base(pointer) { }

        protected override void Destroy() => Native.pw_replica_destroy(handle);
    }

    /// <summary>A history is part of a session or a replica, so this keeps that alive.</summary>
    internal sealed class HistoryHandle : NativeHandle
    {
        public HistoryHandle(IntPtr pointer, SafeHandle owner) : base(pointer)
        {
            Owner = owner;
            bool added = false;
            owner.DangerousAddRef(ref added);
        }

        public SafeHandle Owner { get; }

        protected override void Destroy() => Owner.DangerousRelease();
    }
}
