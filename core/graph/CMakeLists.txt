posewire_library(core_expression core_geometry core_pose core_rig absl::inlined_vector)
# One batch lets the compiler inline across the passes of the update.
set_target_properties(core_graph PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
