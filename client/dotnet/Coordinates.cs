using System;
using System.Numerics;

namespace Posewire
{
    /// <summary>
    /// Converts from Posewire's axes and units, which are glTF's, to an engine's. It works in every
    /// space, on a skeleton that the engine imported with the same conversion.
    /// </summary>
    /// <remarks>
    /// Axes are only swapped and negated, so at one unit a metre nothing is rounded.
    /// </remarks>
    public sealed class Coordinates
    {
        private readonly Vector3 x, y, z;
        private readonly float unitsPerMetre;
        // -1 between a right-handed system and a left-handed one.
        private readonly float handedness;

        /// <summary>
        /// Takes where Posewire's X, Y and Z point, each along one of the engine's axes.
        /// </summary>
        public Coordinates(Vector3 x, Vector3 y, Vector3 z, float unitsPerMetre = 1)
            : this(x, y, z, unitsPerMetre, null)
        {
            if (!IsAxis(x) || !IsAxis(y) || !IsAxis(z) || handedness == 0)
            {
                throw new ArgumentException("x, y and z must be unit vectors along different axes");
            }
            if (!float.IsNormal(unitsPerMetre) || unitsPerMetre < 0)
            {
                throw new ArgumentOutOfRangeException(nameof(unitsPerMetre), "must be above 0");
            }
        }

        private Coordinates(
            Vector3 x, Vector3 y, Vector3 z, float unitsPerMetre, Coordinates? inverse)
        {
            (this.x, this.y, this.z, this.unitsPerMetre) = (x, y, z, unitsPerMetre);
            handedness = Vector3.Dot(Vector3.Cross(x, y), z);
            Inverse = inverse ?? new Coordinates(new Vector3(x.X, y.X, z.X),
                new Vector3(x.Y, y.Y, z.Y), new Vector3(x.Z, y.Z, z.Z), 1 / unitsPerMetre, this);
        }

        /// <summary>Left-handed, in metres. X is negated, as glTFast does on import.</summary>
        public static Coordinates Unity { get; } =
            new Coordinates(-Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ);

        /// <summary>The same as Posewire's, so nothing changes.</summary>
        public static Coordinates Godot { get; } =
            new Coordinates(Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ);

        /// <summary>Converts back, for commands and queries.</summary>
        public Coordinates Inverse { get; }

        /// <summary>For distances and radii.</summary>
        public double Length(double length) => length * unitsPerMetre;

        /// <summary>For points, translations and velocities.</summary>
        public Vector3 Position(Vector3 position) => Direction(position) * unitsPerMetre;

        /// <summary>For directions and normals, which have no unit.</summary>
        public Vector3 Direction(Vector3 direction) =>
            x * direction.X + y * direction.Y + z * direction.Z;

        public Quaternion Rotation(Quaternion rotation) => new Quaternion(
            Direction(new Vector3(rotation.X, rotation.Y, rotation.Z)) * handedness, rotation.W);

        public Vector3 Scale(Vector3 scale) =>
            Vector3.Abs(x) * scale.X + Vector3.Abs(y) * scale.Y + Vector3.Abs(z) * scale.Z;

        public BoneTransform Transform(in BoneTransform transform) => new BoneTransform(
            Position(transform.Position), Rotation(transform.Rotation), Scale(transform.Scale));

        public BoneMatrix Matrix(in BoneMatrix matrix) => new BoneMatrix(Axis(matrix, Inverse.x),
            Axis(matrix, Inverse.y), Axis(matrix, Inverse.z), Position(matrix.Position));

        private static bool IsAxis(Vector3 axis)
        {
            Vector3 size = Vector3.Abs(axis);
            return size == Vector3.UnitX || size == Vector3.UnitY || size == Vector3.UnitZ;
        }

        private Vector3 Axis(in BoneMatrix matrix, Vector3 axis) =>
            Direction(matrix.X * axis.X + matrix.Y * axis.Y + matrix.Z * axis.Z);
    }
}
