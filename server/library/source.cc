#include "server/library/source.h"

#include <utility>

#include "core/base/status.h"
#include "core/compile/compile.h"
#include "server/library/naming.h"

namespace posewire {
namespace {

// The deleter of a handle, which is what owns the graph and its source.
struct Keeper {
  GraphHandle compiled;
  std::shared_ptr<const GraphSource> source;

  // A deleter lives as long as any weak pointer does, so it lets go here.
  void operator()(const CompiledGraph* /*graph*/) { *this = {}; }
};

absl::Status Parse(const std::string& bytes, google::protobuf::Message* message) {
  if (message->ParseFromString(bytes)) return absl::OkStatus();
  return Failure(absl::StatusCode::kInvalidArgument, "MALFORMED_MESSAGE", "",
                 "the bytes are not a serialised " + message->GetTypeName());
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

absl::StatusOr<RigHandle> LoadRig(std::string bytes, std::string id) {
  v1::Rig message;
  POSEWIRE_RETURN_IF_ERROR(Parse(bytes, &message));
  auto source = std::make_shared<RigSource>();
  POSEWIRE_ASSIGN_OR_RETURN(source->rig, Rig::Load(message, std::move(id)));
  source->info = Summarise(message);
  source->info.set_id(source->id());
  source->info.set_size(bytes.size());
  source->bytes = std::move(bytes);
  return source;
}

absl::StatusOr<GraphHandle> LoadGraph(std::string bytes, RigHandle rig) {
  v1::Graph message;
  POSEWIRE_RETURN_IF_ERROR(Parse(bytes, &message));
  POSEWIRE_ASSIGN_OR_RETURN(const GraphHandle compiled,
                            CompileGraph(message, rig->rig, GraphId(rig->id(), bytes)));
  auto source = std::make_shared<const GraphSource>(GraphSource{std::move(bytes), std::move(rig)});
  return GraphHandle(compiled.get(), Keeper{compiled, std::move(source)});
}

const GraphSource& SourceOf(const GraphHandle& graph) {
  return *std::get_deleter<Keeper>(graph)->source;
}

Content ContentOf(const RigHandle& rig) {
  return {rig->id(), [rig] { return rig->bytes; }};
}

std::vector<Content> ContentsOf(const GraphHandle& graph) {
  return {{graph->id(), [graph] { return graph->rig().id() + SourceOf(graph).bytes; }},
          ContentOf(SourceOf(graph).rig)};
}

}  // namespace posewire
