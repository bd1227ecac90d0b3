using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Posewire.Tests;

internal static class Assert
{
    public static void True(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds) throw new InvalidOperationException($"not true: {what}");
    }

    public static void Equal<T>(T expected, T actual)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
        {
            throw new InvalidOperationException($"expected {expected}, but got {actual}");
        }
    }

    public static void SameBits<T>(T[] expected, T[] actual) where T : struct =>
        Equal(Convert.ToHexString(MemoryMarshal.AsBytes<T>(expected)),
            Convert.ToHexString(MemoryMarshal.AsBytes<T>(actual)));

    public static void Near(Vector3 expected, Vector3 actual, float distance) =>
        True(Vector3.Distance(expected, actual) <= distance, $"{actual} is near {expected}");

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
    }

    public static void Refused(string reason, Action action) =>
        Equal(reason, Throws<PosewireException>(action).Reason);
}
