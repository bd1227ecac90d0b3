#include "engine/library/source.h"

#include <utility>

#include "core/base/messages.h"
#include "core/base/status.h"
#include "core/compiler/graph/compile.h"
#include "engine/library/content_id.h"
#include "engine/limits/call_scope.h"
#include "engine/limits/content.h"
#include "engine/limits/parsed_size.h"

namespace posewire {
namespace {

// The deleter of a handle, which is what owns the graph and its source.
struct GraphOwner {
  GraphHandle compiled;
  std::shared_ptr<const GraphSource> source;

  // A deleter lives as long as any weak pointer does, so it lets go here.
  void operator()(const CompiledGraph* /*graph*/) { *this = {}; }
};

// `memory` comes to cover the message, and as much again for what is made of it.
template <typename Message>
absl::Status Parse(const std::string& bytes, const Quota& quota, Provenance provenance,
                   const std::string& noun, Message& message, Reservation& memory) {
  const bool limited = provenance == Provenance::kCaller;
  if (limited) {
    POSEWIRE_RETURN_IF_ERROR(
        quota.limits().Check(&Limits::asset_bytes, "", noun, bytes.size(), "bytes"));
  }
  POSEWIRE_RETURN_IF_ERROR(
      quota.ReserveMemory(memory, 2 * ParsedSize(*Message::descriptor(), bytes), noun));
  if (!message.ParseFromString(bytes)) {
    return Failure(Reason::kMalformedMessage, "",
                   "the bytes are not a serialised " + std::string(message.GetTypeName()));
  }
  if (limited) return CheckLimits(message, quota.limits());
  const absl::Status known = CheckKnownFieldsDeeply(message);
  return known.ok() ? known : StoredByLaterRelease(noun, known);
}

v1::RigInfo Summarise(const v1::Rig& rig) {
  v1::RigInfo info;
  info.set_bone_count(rig.bones_size());
  info.set_clip_count(rig.clips_size());
  for (const v1::Bone& bone : rig.bones()) {
    v1::BoneInfo* entry = info.add_bones();
    entry->set_name(bone.name());
    if (bone.has_parent()) entry->set_parent(bone.parent());
  }
  for (const v1::Clip& clip : rig.clips()) {
    v1::ClipInfo* entry = info.add_clips();
    entry->set_name(clip.name());
    entry->set_duration(clip.duration());
  }
  return info;
}

}  // namespace

absl::Status StoredByLaterRelease(std::string_view what, const absl::Status& cause) {
  return Failure(
      Reason::kFormatTooNew, "",
      "a later release stored " + std::string(what) + ": " + std::string(cause.message()));
}

absl::StatusOr<RigHandle> LoadRig(std::string bytes, std::string id, const Quota& quota,
                                  Provenance provenance) {
  v1::Rig message;
  auto source = std::make_shared<RigSource>();
  POSEWIRE_RETURN_IF_ERROR(Parse(bytes, quota, provenance, "the rig", message, source->memory));
  POSEWIRE_ASSIGN_OR_RETURN(source->rig, Rig::Load(message, std::move(id)));
  POSEWIRE_RETURN_IF_ERROR(
      quota.ReserveMemory(source->memory, source->rig->MemoryBytes() + bytes.size(), "the rig"));
  source->info = Summarise(message);
  source->info.set_id(source->id());
  source->info.set_size(bytes.size());
  source->bytes = std::move(bytes);
  return source;
}

absl::StatusOr<GraphHandle> LoadGraph(std::string bytes, RigHandle rig, const Quota& quota,
                                      Provenance provenance) {
  v1::Graph message;
  Reservation memory;
  POSEWIRE_RETURN_IF_ERROR(Parse(bytes, quota, provenance, "the graph", message, memory));
  const auto monitor = [&, parsed = memory.amount()](size_t packed) {
    // Sessions wait for a stored graph, so its compile outlasts the call that set it off.
    if (provenance == Provenance::kCaller) POSEWIRE_RETURN_IF_ERROR(CallScope::CheckWanted());
    return quota.ReserveMemory(memory, parsed + packed, "the graph");
  };
  POSEWIRE_ASSIGN_OR_RETURN(const GraphHandle compiled,
                            CompileGraph(message, *rig->rig, GraphId(rig->id(), bytes), monitor));
  POSEWIRE_RETURN_IF_ERROR(
      quota.ReserveMemory(memory, compiled->MemoryBytes() + bytes.size(), "the graph"));
  auto source = std::make_shared<const GraphSource>(
      GraphSource{std::move(bytes), std::move(rig), std::move(memory)});
  return GraphHandle(compiled.get(), GraphOwner{compiled, std::move(source)});
}

const GraphSource& SourceOf(const GraphHandle& graph) {
  return *std::get_deleter<GraphOwner>(graph)->source;
}

Content ContentOf(const RigHandle& rig) {
  return {rig->id(), [rig] { return rig->bytes; }};
}

std::vector<Content> ContentsOf(const GraphHandle& graph) {
  return {{graph->id(), [graph] { return graph->rig_id + SourceOf(graph).bytes; }},
          ContentOf(SourceOf(graph).rig)};
}

}  // namespace posewire
