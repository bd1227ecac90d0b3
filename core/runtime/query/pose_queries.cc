#include "core/runtime/query/pose_queries.h"

#include <cstring>

#include "core/runtime/math/orientation.h"

namespace posewire {
namespace {

Transform PlaceSocket(const BonePose& bone, const Socket& socket) {
  const Affine matrix = bone.matrix * ToAffine(socket.placement);
  const Orientation orientation = OrientationOf(bone.transform) * OrientationOf(socket.placement);
  return {matrix.position,
          orientation.rotation,
          {Length(matrix.x) * (orientation.mirrored ? -1 : 1), Length(matrix.y), Length(matrix.z)}};
}

double CurveAt(const Frame& frame, const CharacterFrame& character_frame, const std::string& name,
               CurveEvaluator& curves) {
  const CompiledGraph& graph = frame.GraphOf(character_frame);
  const std::optional<int> id = graph.curve_names.Find(name);
  return id ? curves.Evaluate(graph.poses, frame.RecipeOf(character_frame), *id).value_or(0) : 0;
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

// False if the earlier tick holds for this character.
bool PoseBetweenTicks(const CrowdPoseQuery& query, const CharacterFrame& member, BonePoser& poser,
                      std::byte* out) {
  const CharacterInstant character(query.instant, member);
  if (character.next == nullptr) return false;
  poser.Pose(character, query.bones, query.space);
  for (size_t i = 0; i < query.bones.size(); ++i) out = PackBone(poser.Bone(i), query.format, out);
  return true;
}

void PoseSome(const CrowdPoseQuery& query, std::span<const CharacterFrame* const> members,
              CrowdScratch& scratch, std::byte* out) {
  const Frame& frame = *query.instant.frame;
  const bool in_world = query.space == Space::kWorld;
  const size_t pose_bytes = query.PoseBytes();
  scratch.tasks.clear();
  for (const CharacterFrame* member : members) {
    if (query.instant.next == nullptr || !PoseBetweenTicks(query, *member, scratch.bones, out)) {
      scratch.tasks.push_back(
          {frame.RecipeOf(*member), in_world ? member->placement : Placement{}, out});
    }
    out += pose_bytes;
  }
  scratch.bones.poser().Pose(
      {&frame.GraphOf(*query.characters.front()).poses, query.bones, query.format,
       query.space == Space::kLocal, query.characters.size() * pose_bytes},
      scratch.tasks);
}

}  // namespace

const BonePoser& PoseBones(const CharacterInstant& character, std::span<const int> bones,
                           Space space, QueryContext& context) {
  const QueryContext::PoseTimer timer(context);
  context.scratch.bones.Pose(character, bones, space);
  return context.scratch.bones;
}

void PoseSockets(const CharacterInstant& character, std::span<const int> sockets, Space space,
                 QueryContext& context, std::span<Transform> out) {
  const CompiledGraph& graph = character.graph();
  std::vector<int>& bones = context.scratch.socket_bones;
  bones.clear();
  for (const int socket : sockets) bones.push_back(graph.sockets[socket].bone);
  const BonePoser& poser = PoseBones(character, bones, space, context);
  for (size_t i = 0; i < sockets.size(); ++i) {
    out[i] = PlaceSocket(poser.Bone(i), graph.sockets[sockets[i]]);
  }
}

double CurveValue(const CharacterInstant& character, int curve, QueryContext& context) {
  const auto& [frame, next, fraction] = character.instant;
  const std::string& name = character.graph().curve_names[curve];
  CurveEvaluator& curves = context.scratch.curves;
  const double value = CurveAt(*frame, *character.character_frame, name, curves);
  if (character.next == nullptr) return value;
  return Lerp(value, CurveAt(*next, *character.next, name, curves), fraction);
}

void PoseCrowd(const CrowdPoseQuery& query, QueryContext& context, std::byte* out) {
  if (query.characters.empty()) return;
  const QueryContext::PoseTimer timer(context);
  std::vector<std::unique_ptr<CrowdScratch>>& scratch = context.scratch.crowd;
  const ParallelRange range(context.executor, query.characters.size());
  while (scratch.size() < range.parts()) scratch.push_back(std::make_unique<CrowdScratch>());
  range.Run([&](size_t part, size_t first, size_t count) {
    PoseSome(query, query.characters.subspan(first, count), *scratch[part],
             out + first * query.PoseBytes());
  });
}

}  // namespace posewire
