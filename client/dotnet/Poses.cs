using System.Numerics;
using System.Runtime.InteropServices;

// Conventions are glTF's: right-handed, Y up, metres. `Coordinates` converts to an engine's.
namespace Posewire
{
    /// <summary>
    /// What a transform is relative to: the character, the parent bone or the origin.
    /// </summary>
    public enum PoseSpace
    {
        Model,
        Local,
        World,
    }

    /// <summary>The floats of each bone.</summary>
    public enum PoseEncoding
    {
        /// <summary>
        /// 10, as <see cref="BoneTransform"/>; 13 for a <see cref="LocalTransform"/>.
        /// </summary>
        Floats,
        /// <summary>7: position and rotation.</summary>
        RigidFloats,
        /// <summary>12, as <see cref="BoneMatrix"/>.</summary>
        Matrices,
    }

    /// <summary>Scales, then rotates, then moves. A mirrored one has a negative X scale.</summary>
    [StructLayout(LayoutKind.Sequential, Pack = 4)]
    public readonly struct BoneTransform
    {
        public readonly Vector3 Position;
        public readonly Quaternion Rotation;
        public readonly Vector3 Scale;

        public BoneTransform(Vector3 position, Quaternion rotation, Vector3 scale) =>
            (Position, Rotation, Scale) = (position, rotation, scale);
    }

    /// <summary>A bone relative to its parent.</summary>
    [StructLayout(LayoutKind.Sequential, Pack = 4)]
    public readonly struct LocalTransform
    {
        public readonly BoneTransform Transform;
        /// <summary>A further scale that the bone's children do not inherit.</summary>
        public readonly Vector3 OwnScale;
    }

    /// <summary>Three axes, each as long as its scale, and a position. Exact under shear.</summary>
    [StructLayout(LayoutKind.Sequential, Pack = 4)]
    public readonly struct BoneMatrix
    {
        public readonly Vector3 X, Y, Z, Position;

        public BoneMatrix(Vector3 x, Vector3 y, Vector3 z, Vector3 position) =>
            (X, Y, Z, Position) = (x, y, z, position);
    }

    [StructLayout(LayoutKind.Sequential, Pack = 4)]
    public readonly struct Bone
    {
        /// <summary>An earlier bone, or -1.</summary>
        public readonly int Parent;
        /// <summary>Relative to the parent.</summary>
        public readonly BoneTransform Rest;
    }

    /// <summary>Where a character stands in the world.</summary>
    public readonly struct CharacterPlacement
    {
        public readonly ulong Id;
        public readonly string GraphId;
        public readonly Vector3 Position;
        public readonly Quaternion Rotation;

        internal CharacterPlacement(in Interop.NativeCharacter from, Interop.StringCache strings) =>
            (Id, GraphId, Position, Rotation) =
                (from.Id, strings.Read(from.Graph), from.Position, from.Rotation);
    }
}
