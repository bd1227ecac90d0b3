posewire_library(core_expression core_geometry core_pose core_rig absl::inlined_vector)
