// Many characters' poses as packed bytes.

#include <algorithm>

#include "core/base/messages.h"
#include "core/messages/encoding/quantized.h"
#include "core/messages/query/answers.h"
#include "core/runtime/query/pose_queries.h"

namespace posewire {
namespace {

// What the kernels write; the quantized encoding starts from floats.
BoneFormat FormatOf(const v1::PackedPosesQuery& query) {
  switch (query.encoding()) {
    case v1::ENCODING_RIGID_FLOATS:
      return BoneFormat::kRigid;
    case v1::ENCODING_MATRICES:
      return BoneFormat::kMatrix;
    case v1::ENCODING_QUANTIZED:
      return BoneFormat::kTransform;
    default:
      return query.space() == v1::SPACE_LOCAL ? BoneFormat::kLocal : BoneFormat::kTransform;
  }
}

// The characters of one graph.
class BatchWriter {
 public:
  BatchWriter(const v1::PackedPosesQuery& query, const Instant& instant, uint32_t graph,
              ReplyContext& context)
      : query_(query),
        instant_(instant),
        graph_index_(graph),
        graph_(*instant.frame->graphs[graph]),
        context_(context),
        format_(FormatOf(query)) {}

  absl::Status Write(v1::PoseBatch* batch) {
    POSEWIRE_ASSIGN_OR_RETURN(bones_, context_.SelectBones(graph_, query_.bones(), query_.lod()));
    batch->set_graph(graph_.id());
    std::vector<const CharacterFrame*>& members = context_.scratch.batch;
    members.clear();
    batch->clear_characters();
    uint64_t work = context_.scratch.characters.size();
    for (const CharacterFrame* character_frame : context_.scratch.characters) {
      if (character_frame->graph != graph_index_) continue;
      members.push_back(character_frame);
      work += PoseWork(*instant_.frame, *character_frame);
      batch->add_characters(character_frame->id);
    }
    const size_t characters = members.size();
    const size_t pose_floats = bones_.size() * FloatsPerBone(format_);
    POSEWIRE_RETURN_IF_ERROR(
        context_.Reserve(characters * (pose_floats * sizeof(float) + sizeof(uint64_t))));
    // Between ticks there are two poses, and each bone is blended alone.
    if (instant_.next != nullptr) work = 2 * work + 4 * characters * bones_.size();
    POSEWIRE_RETURN_IF_ERROR(context_.Spend(work));
    batch->set_bone_count(bones_.size());
    batch->set_encoding(query_.encoding() == v1::ENCODING_UNSPECIFIED ? v1::ENCODING_FLOATS
                                                                      : query_.encoding());
    batch->set_space(query_.space() == v1::SPACE_UNSPECIFIED ? v1::SPACE_MODEL : query_.space());

    if (query_.encoding() != v1::ENCODING_QUANTIZED) {
      batch->set_bone_size(FloatsPerBone(format_) * sizeof(float));
      batch->clear_quantization();
      batch->mutable_data()->resize(characters * pose_floats * sizeof(float));
      PoseAll(reinterpret_cast<std::byte*>(batch->mutable_data()->data()));
      return absl::OkStatus();
    }
    std::vector<float>& floats = context_.scratch.floats;
    floats.resize(characters * pose_floats);
    PoseAll(reinterpret_cast<std::byte*>(floats.data()));
    batch->set_bone_size(kQuantizedBoneSize);
    batch->clear_data();
    if (batch->has_quantization()) batch->mutable_quantization()->Clear();
    for (size_t i = 0; i < characters; ++i) {
      AppendQuantized(std::span(floats).subspan(i * pose_floats, pose_floats), batch);
    }
    return absl::OkStatus();
  }

 private:
  void PoseAll(std::byte* out) {
    PoseCrowd({instant_, context_.scratch.batch, bones_, ToSpace(query_.space()), format_},
              context_.runtime, out);
  }

  const v1::PackedPosesQuery& query_;
  const Instant& instant_;
  uint32_t graph_index_;
  const CompiledGraph& graph_;
  ReplyContext& context_;
  BoneFormat format_;
  std::span<const int> bones_;
};

}  // namespace

absl::Status Answer(const v1::PackedPosesQuery& query, ReplyContext& context,
                    v1::PackedPoses* out) {
  POSEWIRE_ASSIGN_OR_RETURN(const Instant instant, context.Locate(query));
  std::vector<const CharacterFrame*>& character_frames = context.scratch.characters;
  character_frames.clear();
  out->clear_missing();
  if (query.characters().empty()) {
    for (const CharacterFrame& character_frame : instant.frame->character_frames)
      character_frames.push_back(&character_frame);
  }
  for (const uint64_t id : query.characters()) {
    if (const CharacterFrame* character_frame = instant.frame->Find(id)) {
      character_frames.push_back(character_frame);
    } else {
      out->add_missing(id);
    }
  }

  POSEWIRE_RETURN_IF_ERROR(context.Spend(character_frames.size()));
  POSEWIRE_RETURN_IF_ERROR(context.Reserve(out->missing_size() * sizeof(uint64_t)));

  std::vector<uint32_t>& graphs = context.scratch.graphs;
  graphs.clear();
  Overwriter batches(out->mutable_batches());
  for (const CharacterFrame* character_frame : character_frames) {
    if (graphs.size() == instant.frame->graphs.size()) break;
    if (std::find(graphs.begin(), graphs.end(), character_frame->graph) != graphs.end()) continue;
    graphs.push_back(character_frame->graph);
    POSEWIRE_RETURN_IF_ERROR(
        BatchWriter(query, instant, character_frame->graph, context).Write(batches.Next()));
  }
  return absl::OkStatus();
}

}  // namespace posewire
