using System;
using System.Collections.Generic;
using Posewire.Interop;
using static Posewire.Interop.Native;
using static Posewire.Interop.NativeError;

namespace Posewire
{
    /// <summary>What a graph has names for. It numbers each kind from 0.</summary>
    public enum NameKind
    {
        Bone,
        Parameter,
        Montage,
        Node,
        Lod,
        PoseSnapshot,
        Socket,
        Curve,
        Window,
        Tag,
        WarpTarget,
    }

    /// <summary>
    /// A compiled graph with its clips. Any number of threads may use one. Sessions and replicas
    /// that use it keep it, even once it is disposed.
    /// </summary>
    public sealed unsafe class Graph : IDisposable
    {
        private readonly Dictionary<NameKind, string[]> names =
            new Dictionary<NameKind, string[]>();
        private readonly List<string[]> hitboxTags = new List<string[]>();

        private Graph(GraphHandle handle)
        {
            Handle = handle;
            Id = Utf8.Read(pw_graph_id(handle));

            var bones = new ListBuffer<Bone>();
            while (bones.Grew(pw_graph_bones(
                handle, ref bones.First, bones.Capacity, ref bones.Count, out var error),
                error)) { }
            Bones = Array.AsReadOnly(bones.Items.ToArray());

            var texts = new ListBuffer<IntPtr>();
            for (var kind = NameKind.Bone; kind <= NameKind.WarpTarget; ++kind)
            {
                while (texts.Grew(pw_graph_names(
                    handle, kind, ref texts.First, texts.Capacity, ref texts.Count, out var error),
                    error)) { }
                names[kind] = Array.ConvertAll(texts.Items.ToArray(), Utf8.Read);
            }
            // The first index that is refused is the number of hitboxes.
            while (true)
            {
                StatusCode status = pw_graph_hitbox_tags(handle, hitboxTags.Count, ref texts.First,
                    texts.Capacity, ref texts.Count, out var error);
                if (status == StatusCode.InvalidArgument) break;
                if (texts.Grew(status, error)) continue;
                hitboxTags.Add(Array.ConvertAll(texts.Items.ToArray(), Utf8.Read));
            }
        }

        /// <summary>The id that a server gives the same graph.</summary>
        public string Id { get; }

        /// <summary>The skeleton, in the order of a pose.</summary>
        public IReadOnlyList<Bone> Bones { get; }

        internal GraphHandle Handle { get; }

        /// <summary>
        /// Loads what <c>posewire bundle</c> wrote. Trust a bundle as you trust your program.
        /// </summary>
        public static Graph Load(ReadOnlySpan<byte> bundle)
        {
            fixed (byte* bytes = bundle)
            {
                Check(pw_graph_load(bytes, (nuint)bundle.Length, out var graph, out var error),
                    error);
                return new Graph(new GraphHandle(graph));
            }
        }

        /// <summary>The names of one kind, by index.</summary>
        public ReadOnlySpan<string> Names(NameKind kind) => names[kind];

        /// <summary>The tags of the hitbox with this <see cref="HitboxName.Index"/>.</summary>
        public ReadOnlySpan<string> HitboxTags(int hitbox) => hitboxTags[hitbox];

        /// <summary>The index that commands and queries take. Find it once, and keep it.</summary>
        /// <exception cref="PosewireException">UNKNOWN_NAME</exception>
        public int Find(NameKind kind, string name)
        {
            fixed (byte* text = Utf8.ToBytes(name))
            {
                Check(pw_graph_find(Handle, kind, text, out int index, out var error), error);
                return index;
            }
        }

        /// <summary>The index of one of a montage's sections.</summary>
        /// <exception cref="PosewireException">UNKNOWN_NAME</exception>
        public int FindSection(int montage, string name)
        {
            fixed (byte* text = Utf8.ToBytes(name))
            {
                Check(pw_graph_find_section(Handle, montage, text, out int index, out var error),
                    error);
                return index;
            }
        }

        public void Dispose() => Handle.Dispose();

        internal static GraphHandle HandleOf(Graph graph) =>
            graph?.Handle ?? throw new ArgumentNullException(nameof(graph));
    }
}
