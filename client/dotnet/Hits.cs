using System;
using System.Numerics;
using Posewire.Interop;

namespace Posewire
{
    /// <summary>What a query passes through.</summary>
    public ref struct HitFilter
    {
        public ReadOnlySpan<ulong> Characters { get; set; }
        /// <summary>One that no graph has or declares fails the query.</summary>
        public ReadOnlySpan<string> Tags { get; set; }
    }

    /// <summary>Which hitbox it is.</summary>
    public readonly struct HitboxName
    {
        public readonly ulong Character;
        public readonly string GraphId, Name, Bone;
        /// <summary>Among the graph's hitboxes, for <see cref="Graph.HitboxTags"/>.</summary>
        public readonly int Index;

        internal HitboxName(in NativeHitboxName from, StringCache strings)
        {
            Character = from.Character;
            GraphId = strings.Read(from.Graph);
            Name = strings.Read(from.Name);
            Bone = strings.Read(from.Bone);
            Index = from.Index;
        }
    }

    public readonly struct Hit
    {
        public readonly HitboxName Hitbox;
        /// <summary>Metres.</summary>
        public readonly double Distance;
        /// <summary>
        /// For a melee sweep, the attacker's at the touch. Otherwise the query's.
        /// </summary>
        public readonly double Tick;
        /// <summary>That of the one who was hit, for <see cref="PoseHistory.GetWindows"/>.</summary>
        public readonly double TargetTick;
        /// <summary>In world space.</summary>
        public readonly Vector3 Point, Normal;

        internal Hit(in NativeHit from, StringCache strings)
        {
            Hitbox = new HitboxName(from.Hitbox, strings);
            (Distance, Tick, Point, Normal) = (from.Distance, from.Tick, from.Point, from.Normal);
            TargetTick = from.TargetTick;
        }
    }

    public enum HitboxShape
    {
        Sphere,
        Capsule,
        Box,
    }

    /// <summary>A hitbox as it stands in the world.</summary>
    public readonly struct PlacedHitbox
    {
        public readonly HitboxName Hitbox;
        public readonly HitboxShape Shape;
        /// <summary>Places the shape in the world.</summary>
        public readonly BoneMatrix Matrix;
        /// <summary>A capsule runs from -Extent to Extent. A box has these half extents.</summary>
        public readonly Vector3 Extent;
        public readonly float Radius;

        internal PlacedHitbox(in NativeHitbox from, StringCache strings)
        {
            Hitbox = new HitboxName(from.Hitbox, strings);
            (Shape, Matrix, Extent, Radius) = (from.Shape, from.Matrix, from.Extent, from.Radius);
        }
    }
}
