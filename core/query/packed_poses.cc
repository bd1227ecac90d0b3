// Many characters' poses as packed bytes. At a whole tick the kernels write straight into the
// reply.

#include <algorithm>
#include <cstring>

#include "core/base/messages.h"
#include "core/encoding/quantized.h"
#include "core/query/answers.h"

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

std::byte* PackBone(const BonePose& bone, BoneFormat format, std::byte* out) {
  const auto put = [&out](std::initializer_list<double> values) {
    for (const double value : values) {
      const auto single = static_cast<float>(value);
      std::memcpy(out, &single, sizeof(single));
      out += sizeof(single);
    }
  };
  const auto put_vector = [&put](const Vec3& v) { put({v.x, v.y, v.z}); };
  const auto& [position, q, scale] = bone.transform;
  if (format == BoneFormat::kMatrix) {
    for (const Vec3& column : {bone.matrix.x, bone.matrix.y, bone.matrix.z, position})
      put_vector(column);
    return out;
  }
  put_vector(position);
  put({q.x, q.y, q.z, q.w});
  if (format == BoneFormat::kTransform) put_vector(scale * bone.own_scale);
  if (format == BoneFormat::kLocal) {
    put_vector(scale);
    put_vector(bone.own_scale);
  }
  return out;
}

// The characters of one graph.
class BatchWriter {
 public:
  BatchWriter(const v1::PackedPosesQuery& query, const Instant& instant, uint32_t graph,
              QueryContext& context)
      : query_(query),
        instant_(instant),
        graph_index_(graph),
        graph_(*instant.frame->graphs[graph]),
        context_(context),
        format_(FormatOf(query)) {}

  absl::Status Write(v1::PoseBatch* batch) {
    POSEWIRE_ASSIGN_OR_RETURN(bones_, context_.SelectBones(graph_, query_.bones(), query_.lod()));
    batch->set_graph(graph_.id());
    std::vector<const Appearance*>& members = context_.scratch.batch;
    members.clear();
    batch->clear_characters();
    for (const Appearance* appearance : context_.scratch.appearances) {
      if (appearance->graph != graph_index_) continue;
      members.push_back(appearance);
      batch->add_characters(appearance->id);
    }
    const size_t characters = members.size();
    const size_t pose_floats = bones_.size() * FloatsPerBone(format_);
    POSEWIRE_RETURN_IF_ERROR(
        context_.Reserve(characters * (pose_floats * sizeof(float) + sizeof(uint64_t))));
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
    const QueryContext::PoseTimer timer(context_);
    QueryScratch& scratch = context_.scratch;
    const Split split(context_.executor, scratch.batch.size());
    while (scratch.crowd.size() < split.parts()) {
      scratch.crowd.push_back(std::make_unique<CrowdScratch>());
    }
    split.Run([&](size_t part, size_t first, size_t count) {
      PoseSome(std::span(scratch.batch).subspan(first, count), *scratch.crowd[part],
               out + first * PoseBytes());
    });
  }

  size_t PoseBytes() const { return bones_.size() * FloatsPerBone(format_) * sizeof(float); }

  void PoseSome(std::span<const Appearance* const> members, CrowdScratch& scratch,
                std::byte* out) const {
    const bool in_world = query_.space() == v1::SPACE_WORLD;
    const size_t pose_bytes = PoseBytes();
    scratch.tasks.clear();
    for (const Appearance* appearance : members) {
      if (instant_.next == nullptr || !PoseBetweenTicks(*appearance, scratch.bones, out)) {
        scratch.tasks.push_back({instant_.frame->RecipeOf(*appearance),
                                 in_world ? appearance->placement : Placement{}, out});
      }
      out += pose_bytes;
    }
    scratch.bones.poser().Pose({&graph_.poses, bones_, format_, query_.space() == v1::SPACE_LOCAL,
                                context_.scratch.batch.size() * pose_bytes},
                               scratch.tasks);
  }

  // False if the earlier tick holds for this character.
  bool PoseBetweenTicks(const Appearance& appearance, BonePoser& poser, std::byte* out) const {
    const Subject subject(instant_, appearance);
    if (subject.next == nullptr) return false;
    poser.Pose(subject, bones_, query_.space());
    for (size_t i = 0; i < bones_.size(); ++i) out = PackBone(poser.Bone(i), format_, out);
    return true;
  }

  const v1::PackedPosesQuery& query_;
  const Instant& instant_;
  uint32_t graph_index_;
  const CompiledGraph& graph_;
  QueryContext& context_;
  BoneFormat format_;
  std::span<const int> bones_;
};

}  // namespace

absl::Status Answer(const v1::PackedPosesQuery& query, QueryContext& context,
                    v1::PackedPoses* out) {
  POSEWIRE_ASSIGN_OR_RETURN(const Instant instant, context.Locate(query));
  std::vector<const Appearance*>& appearances = context.scratch.appearances;
  appearances.clear();
  out->clear_missing();
  if (query.characters().empty()) {
    for (const Appearance& appearance : instant.frame->appearances)
      appearances.push_back(&appearance);
  }
  for (const uint64_t id : query.characters()) {
    if (const Appearance* appearance = instant.frame->Find(id)) {
      appearances.push_back(appearance);
    } else {
      out->add_missing(id);
    }
  }

  std::vector<uint32_t>& graphs = context.scratch.graphs;
  graphs.clear();
  Overwriter batches(out->mutable_batches());
  for (const Appearance* appearance : appearances) {
    if (graphs.size() == instant.frame->graphs.size()) break;
    if (std::find(graphs.begin(), graphs.end(), appearance->graph) != graphs.end()) continue;
    graphs.push_back(appearance->graph);
    POSEWIRE_RETURN_IF_ERROR(
        BatchWriter(query, instant, appearance->graph, context).Write(batches.Next()));
  }
  return absl::OkStatus();
}

}  // namespace posewire
