using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Posewire.Interop
{
    /// <summary>
    /// The functions of posewire/runtime.h. Nothing here needs a callback, reflection or generated
    /// code, so it suits ahead-of-time compilers.
    /// </summary>
    internal static unsafe class Native
    {
        private const string Library = "posewire_runtime";
        private const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)]
        public static extern uint pw_behavior_version();

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_graph_load(
            byte* bundle, nuint size, out IntPtr graph, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern void pw_graph_destroy(IntPtr graph);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr pw_graph_id(GraphHandle graph);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_graph_names(
            GraphHandle graph, NameKind kind, ref IntPtr items, nuint capacity, ref nuint count,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_graph_find(
            GraphHandle graph, NameKind kind, byte* name, out int index, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_graph_find_section(
            GraphHandle graph, int montage, byte* name, out int section, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_graph_bones(
            GraphHandle graph, ref Bone items, nuint capacity, ref nuint count,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_graph_hitbox_tags(
            GraphHandle graph, int hitbox, ref IntPtr items, nuint capacity, ref nuint count,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_session_create(
            GraphHandle graph, double historySeconds, [MarshalAs(UnmanagedType.U1)] bool rollback,
            out IntPtr session, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern void pw_session_destroy(IntPtr session);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_session_roll_back(
            SessionHandle session, ulong tick, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_spawn(
            SessionHandle session, ulong character, GraphHandle graph, SpawnOptions options,
            float scale, uint seed, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_despawn(
            SessionHandle session, ulong character, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_swap_graph(
            SessionHandle session, ulong character, GraphHandle graph, double blendTime,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_set_number(
            SessionHandle session, ulong character, int parameter, double value,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_set_vector(
            SessionHandle session, ulong character, int parameter, Vector3* value,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_move(
            SessionHandle session, ulong character, Vector3* position, Quaternion* rotation,
            [MarshalAs(UnmanagedType.U1)] bool teleport, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_play_montage(
            SessionHandle session, ulong character, int montage, double rate, int section,
            double startTime, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_set_montage_rate(
            SessionHandle session, ulong character, int montage, double rate,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_set_warp_target(
            SessionHandle session, ulong character, int target, Vector3* position,
            Quaternion* rotation, ulong* relativeTo, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_stop_montage(
            SessionHandle session, ulong character, int montage, double* blendOut,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_jump_to_section(
            SessionHandle session, ulong character, int montage, int section,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_set_next_section(
            SessionHandle session, ulong character, int montage, int section, int next,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_set_mask_weight(
            SessionHandle session, ulong character, int node, int mask, double weight,
            double blendTime, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_set_lod(
            SessionHandle session, ulong character, int lod, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_take_pose_snapshot(
            SessionHandle session, ulong character, int snapshot, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_set_state(
            SessionHandle session, ulong character, byte* state, nuint size, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_session_step(
            SessionHandle session, double dt, out NativeStepResult result, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_session_events(
            SessionHandle session, ref NativeEvent items, nuint capacity, ref nuint count,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_session_root_motion(
            SessionHandle session, ref RootMotion items, nuint capacity, ref nuint count,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_session_command_errors(
            SessionHandle session, ref NativeCommandError items, nuint capacity, ref nuint count,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_session_hash(
            SessionHandle session, out ulong hash, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_session_character_state(
            SessionHandle session, ulong character, ulong tick, ref byte items, nuint capacity,
            ref nuint count, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_session_pose_packet(
            SessionHandle session, NativePacketRequest* request, ref byte items, nuint capacity,
            ref nuint count, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_replica_create(
            double historySeconds, out IntPtr replica, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern void pw_replica_destroy(IntPtr replica);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_replica_add_graph(
            ReplicaHandle replica, GraphHandle graph, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_replica_clear(
            ReplicaHandle replica, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_replica_apply(
            ReplicaHandle replica, byte* packet, nuint size, out NativePacketResult result,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_replica_events(
            ReplicaHandle replica, ref NativeEvent items, nuint capacity, ref nuint count,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr pw_session_history(SessionHandle session);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr pw_replica_history(ReplicaHandle replica);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_history_ticks(
            HistoryHandle history, out ulong oldest, out ulong newest, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_query_characters(
            HistoryHandle history, double tick, ref NativeCharacter items, nuint capacity,
            ref nuint count, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_query_poses(
            HistoryHandle history, NativePoseQuery* query, float* items, nuint capacity,
            out nuint count, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_query_curves(
            HistoryHandle history, ulong character, double tick, double* items, nuint capacity,
            out nuint count, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_query_sockets(
            HistoryHandle history, ulong character, double tick, PoseSpace space,
            BoneTransform* items, nuint capacity, out nuint count, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_query_windows(
            HistoryHandle history, ulong character, double tick, ref IntPtr items, nuint capacity,
            ref nuint count, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_query_hitboxes(
            HistoryHandle history, ulong character, double tick, ref NativeHitbox items,
            nuint capacity, ref nuint count, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_query_cast(
            HistoryHandle history, double tick, Vector3* origin, Vector3* direction, double radius,
            double maxDistance, NativeIgnore* ignore, ref NativeHit items, nuint capacity,
            ref nuint count, out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_query_overlap(
            HistoryHandle history, double tick, Vector3* center, double radius,
            NativeIgnore* ignore, ref NativeHit items, nuint capacity, ref nuint count,
            out NativeError error);

        [DllImport(Library, CallingConvention = C)]
        public static extern StatusCode pw_query_melee_sweep(
            HistoryHandle history, NativeMeleeSweep* sweep, NativeIgnore* ignore,
            ref NativeHit items, nuint capacity, ref nuint count, out NativeError error);
    }
}
