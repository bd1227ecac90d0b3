// The C API's graphs.

#include <array>

#include "core/runtime/base/version.h"
#include "core/runtime/bundle/bundle.h"
#include "core/runtime/c_api/handles.h"

namespace posewire::c_api {
namespace {

// By pw_name_kind.
constexpr std::array kNameTables = {
    &CompiledGraph::bone_names,   &CompiledGraph::parameter_names,  &CompiledGraph::montage_names,
    &CompiledGraph::node_ids,     &CompiledGraph::lod_names,        &CompiledGraph::snapshot_names,
    &CompiledGraph::socket_names, &CompiledGraph::curve_names,      &CompiledGraph::window_names,
    &CompiledGraph::tag_names,    &CompiledGraph::warp_target_names};
static_assert(kNameTables.size() == PW_WARP_TARGET + 1);

MaybeError GiveNames(std::span<const std::string> names, const char** out, size_t capacity,
                     size_t* count) {
  return GiveList(names.size(), out, capacity, count, [&](size_t i) { return names[i].c_str(); });
}

MaybeError GiveIndex(const NameTable& table, const char* name, int32_t* index) {
  if (MaybeError error = CheckPointer("name", name)) return error;
  if (MaybeError error = CheckPointer("index", index)) return error;
  const std::optional<int> found = table.Find(name);
  if (!found)
    return Error{Reason::kUnknownName, "name", "the graph has nothing of that kind called {}",
                 name};
  *index = *found;
  return std::nullopt;
}

}  // namespace

extern "C" {

uint32_t pw_behavior_version() { return kBehaviourVersion; }

pw_status pw_graph_load(const void* bundle, size_t size, pw_graph** graph, pw_error* error) {
  if (MaybeError wrong = CheckArray("bundle", bundle, size)) return Report(wrong, error);
  if (MaybeError wrong = CheckPointer("graph", graph)) return Report(wrong, error);
  const Result<GraphHandle> loaded = LoadBundle({static_cast<const char*>(bundle), size});
  if (!loaded.ok()) return Report(loaded.error(), error);
  *graph = new pw_graph{.graph = *loaded};
  return PW_OK;
}

void pw_graph_destroy(pw_graph* graph) { Destroy(graph); }

const char* pw_graph_id(const pw_graph* graph) {
  return IsHandle(graph) ? graph->graph->id().c_str() : nullptr;
}

pw_status pw_graph_names(const pw_graph* graph, pw_name_kind kind, const char** out,
                         size_t capacity, size_t* count, pw_error* error) {
  return Call(graph, error, [&] {
    if (MaybeError wrong = CheckIndex("kind", kind, kNameTables.size())) return wrong;
    return GiveNames((*graph->graph.*kNameTables[kind]).names(), out, capacity, count);
  });
}

pw_status pw_graph_find(const pw_graph* graph, pw_name_kind kind, const char* name, int32_t* index,
                        pw_error* error) {
  return Call(graph, error, [&] {
    if (MaybeError wrong = CheckIndex("kind", kind, kNameTables.size())) return wrong;
    return GiveIndex(*graph->graph.*kNameTables[kind], name, index);
  });
}

pw_status pw_graph_find_section(const pw_graph* graph, int32_t montage, const char* name,
                                int32_t* section, pw_error* error) {
  return Call(graph, error, [&] {
    const std::vector<Montage>& montages = graph->graph->montages;
    if (MaybeError wrong = CheckIndex("montage", montage, montages.size())) return wrong;
    return GiveIndex(montages[montage].section_names, name, section);
  });
}

pw_status pw_graph_bones(const pw_graph* graph, pw_bone* out, size_t capacity, size_t* count,
                         pw_error* error) {
  return Call(graph, error, [&] {
    const BoneLayout& layout = graph->graph->poses.layout;
    const PoseBlock* const rest = graph->graph->poses.rest.data();
    return GiveList(layout.slots.size(), out, capacity, count, [&](size_t bone) {
      const int slot = layout.slots[bone];
      const int parent = layout.parents[slot];
      return pw_bone{parent == kNoBone ? -1 : layout.bones[parent],
                     ToC(Transform{VectorAt(rest, slot, kPosition), RotationAt(rest, slot),
                                   VectorAt(rest, slot, kScale)})};
    });
  });
}

pw_status pw_graph_hitbox_tags(const pw_graph* graph, int32_t hitbox, const char** out,
                               size_t capacity, size_t* count, pw_error* error) {
  return Call(graph, error, [&] {
    const std::vector<Hitbox>& hitboxes = graph->graph->hitboxes;
    if (MaybeError wrong = CheckIndex("hitbox", hitbox, hitboxes.size())) return wrong;
    return GiveNames(hitboxes[hitbox].tags, out, capacity, count);
  });
}

}  // extern "C"
}  // namespace posewire::c_api
