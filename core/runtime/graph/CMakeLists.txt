posewire_library(core_runtime_base core_runtime_expression core_runtime_geometry core_runtime_pose)
# One batch lets the compiler inline across the passes of the update.
set_target_properties(core_runtime_graph PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
