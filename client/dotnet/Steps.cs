using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Posewire.Interop;

// What goes into a step, and what comes out of it.
namespace Posewire
{
    [Flags]
    public enum SpawnOptions
    {
        None = 0,
        /// <summary>Switches on the masks that are only for local human players.</summary>
        LocalHumanPlayer = 1,
        /// <summary>Lets root motion move the character in the world.</summary>
        ApplyRootMotion = 2,
    }

    /// <summary>Later releases may add kinds, so pass over any that you do not know.</summary>
    public enum EventKind
    {
        Notify = 1,
        Begin,
        End,
        StateEntered,
        StateExited,
        MontageBlendingOut,
        MontageFinished,
        MontageInterrupted,
    }

    /// <summary>Something that a character's animation did during a step.</summary>
    public readonly struct CharacterEvent
    {
        public readonly ulong Character, Tick;
        public readonly EventKind Kind;
        /// <summary>The notify, window, state or montage.</summary>
        public readonly string Name;
        /// <summary>What sent it: one of these two is empty.</summary>
        public readonly string Node, Montage;
        public readonly float Weight;
        /// <summary>How far through the step it happened, from 0 to 1.</summary>
        public readonly float Fraction;

        internal CharacterEvent(in NativeEvent from, StringCache strings)
        {
            (Character, Tick, Kind) = (from.Character, from.Tick, from.Kind);
            Name = strings.Read(from.Name);
            Node = strings.Read(from.Node);
            Montage = strings.Read(from.Montage);
            (Weight, Fraction) = (from.Weight, from.Fraction);
        }
    }

    /// <summary>A character's travel, in its own frame at the start of the step.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct RootMotion
    {
        public readonly ulong Character;
        public readonly Vector3 Translation;
        public readonly Quaternion Rotation;
    }

    /// <summary>
    /// A command that the character's state ruled out. The rest of its step stands.
    /// </summary>
    public readonly struct CommandError
    {
        /// <summary>Among those accepted for the step, from 0.</summary>
        public readonly int Command;
        public readonly PosewireException Error;

        internal CommandError(in NativeCommandError from) =>
            (Command, Error) = ((int)from.Command, from.Error.ToException());
    }
}
