using System;
using System.Numerics;
using System.Runtime.InteropServices;

// The structs of posewire/runtime.h that hold pointers or C's bool. The public ones that hold only
// numbers have the C layout themselves.
namespace Posewire.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeError
    {
        public StatusCode Status;
        public fixed byte Reason[32];
        public fixed byte Message[476];

        /// <summary>Throws this error unless the call that was given it succeeded.</summary>
        public static void Check(StatusCode status, in NativeError error)
        {
            if (status != StatusCode.Ok) throw error.ToException();
        }

        public readonly PosewireException ToException()
        {
            fixed (byte* reason = Reason, message = Message)
            {
                return new PosewireException(
                    Status, Utf8.Read((IntPtr)reason), Utf8.Read((IntPtr)message));
            }
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeStepResult
    {
        public ulong Tick, DroppedEvents;
        public uint EventCount, CommandErrorCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeEvent
    {
        public ulong Character, Tick;
        public IntPtr Name, Node, Montage;
        public EventKind Kind;
        public float Weight, Fraction;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeCommandError
    {
        public uint Command;
        public NativeError Error;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativePacketRequest
    {
        public ulong Tick, BaselineTick;
        public ulong* Characters;
        public nuint CharacterCount;
        public ulong* NewCharacters;
        public nuint NewCharacterCount;
        public byte HasBaseline, Everyone, EveryTick, Events;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativePacketResult
    {
        public ulong Tick, BaselineTick;
        public byte HasBaseline, Complete, MissedEvents;
        public uint EventCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeCharacter
    {
        public ulong Id;
        public IntPtr Graph;
        public Vector3 Position;
        public Quaternion Rotation;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativePoseQuery
    {
        public double Tick;
        public ulong* Characters;
        public nuint CharacterCount;
        public int* Bones;
        public nuint BoneCount;
        public PoseSpace Space;
        public PoseEncoding Encoding;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeHitboxName
    {
        public ulong Character;
        public IntPtr Graph, Name, Bone;
        public int Index;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeHitbox
    {
        public NativeHitboxName Hitbox;
        public HitboxShape Shape;
        public BoneMatrix Matrix;
        public Vector3 Extent;
        public float Radius;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeHit
    {
        public NativeHitboxName Hitbox;
        public double Distance, Tick, TargetTick;
        public Vector3 Point, Normal;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeIgnore
    {
        public ulong* Characters;
        public nuint CharacterCount;
        public byte** Tags;
        public nuint TagCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeMeleeSweep
    {
        public ulong Character;
        public double FromTick, ToTick, RewindTicks;
        public byte* Socket, Window;
        public ulong* Platform;
    }
}
