namespace Posewire.Tests;

internal static class CoordinatesTests
{
    private static readonly Vector3[] Axes = [Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ];

    public static void InUnityTheLeftHandAndATurnToTheLeftStayOnTheLeft()
    {
        // A glTF character faces +Z with +X on its left. In Unity, its left is -X.
        Equal(new Vector3(-1, 2, 3), Coordinates.Unity.Position(new Vector3(1, 2, 3)));
        Quaternion left = Quaternion.CreateFromAxisAngle(Vector3.UnitY, MathF.PI / 2);
        Near(-Vector3.UnitX, Vector3.Transform(Vector3.UnitZ, Coordinates.Unity.Rotation(left)),
            1e-6f);
        Equal(new Quaternion(1, -2, -3, 4), Coordinates.Unity.Rotation(new Quaternion(1, 2, 3, 4)));
    }

    public static void GodotChangesNothingAndUnityRoundsNothing()
    {
        using var match = new Match();
        foreach (BoneTransform bone in match.PoseIn(match.Session, 1, 1))
        {
            Equal(bone, Coordinates.Godot.Transform(bone));
            Equal(bone, Coordinates.Unity.Inverse.Transform(Coordinates.Unity.Transform(bone)));
        }
    }

    // As an engine would: it takes the converted local pose, and composes the bones itself.
    public static void AConvertedSkeletonPutsEveryPointWhereTheConvertedPoseHasIt()
    {
        using var match = new Match();
        match.Session.PlayMontage(1, match.Attack);
        ulong tick = match.Session.Step(0.35);
        var local = new LocalTransform[match.Graph.Bones.Count];
        var model = new BoneMatrix[local.Length];
        match.Session.GetLocalPose(1, tick, local);
        match.Session.GetPose(1, tick, PoseSpace.Model, model);

        Vector3 point = new(0.1f, 0.2f, 0.3f);
        foreach (Coordinates engine in EverySystem())
        {
            var composed = new Matrix4x4[local.Length];
            for (int i = 0; i < local.Length; ++i)
            {
                int parent = match.Graph.Bones[i].Parent;
                composed[i] = ToMatrix(engine.Transform(local[i].Transform)) *
                    (parent < 0 ? Matrix4x4.Identity : composed[parent]);
                Vector3 expected = engine.Position(Place(model[i], point));
                Near(expected, Vector3.Transform(engine.Position(point), composed[i]), 1e-3f);
                Near(expected, Place(engine.Matrix(model[i]), engine.Position(point)), 1e-3f);
            }
        }
    }

    public static void UnevenScalesAndUnitsConvertBothWays()
    {
        var bone = new BoneTransform(
            new(1, 2, 3), Quaternion.CreateFromYawPitchRoll(1, 2, 3), new(-2, 3, 4));
        Vector3 point = new(0.1f, 0.2f, 0.3f);
        Equal(48, EverySystem().Count());
        foreach (Coordinates engine in EverySystem())
        {
            Vector3 moved = Vector3.Transform(engine.Position(point),
                ToMatrix(engine.Transform(bone)));
            Near(Vector3.Transform(point, ToMatrix(bone)), engine.Inverse.Position(moved), 1e-5f);
            Equal((200, 1), (engine.Length(2), engine.Direction(Vector3.UnitY).Length()));
        }
    }

    public static void AxesMustBeAxesAndUnitsPositive()
    {
        Throws<ArgumentException>(() => _ = new Coordinates(Axes[0], -Axes[0], Axes[2]));
        Throws<ArgumentException>(() => _ = new Coordinates(Axes[0], 2 * Axes[1], Axes[2]));
        foreach (float units in new[] { 0, -1, float.NaN, float.PositiveInfinity })
        {
            Throws<ArgumentException>(() => _ = new Coordinates(Axes[0], Axes[1], Axes[2], units));
        }
    }

    // In centimetres.
    private static IEnumerable<Coordinates> EverySystem()
    {
        Vector3[] signed = [.. Axes, .. Axes.Select(axis => -axis)];
        return from x in signed
               from y in signed
               from z in signed
               where Vector3.Dot(Vector3.Cross(x, y), z) != 0
               select new Coordinates(x, y, z, 100);
    }

    private static Matrix4x4 ToMatrix(BoneTransform bone) => Matrix4x4.CreateScale(bone.Scale) *
        Matrix4x4.CreateFromQuaternion(bone.Rotation) * Matrix4x4.CreateTranslation(bone.Position);

    private static Vector3 Place(BoneMatrix matrix, Vector3 point) =>
        matrix.X * point.X + matrix.Y * point.Y + matrix.Z * point.Z + matrix.Position;
}
