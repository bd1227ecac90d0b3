// Queries about one character, answered in plain messages.

#include "core/base/messages.h"
#include "core/math/orientation.h"
#include "core/query/answers.h"

namespace posewire {
namespace {

// Of a NamedTransform or a NamedNumber on the wire, at most, without its name.
constexpr size_t kNamedItemBytes = 96;

template <typename Query>
absl::StatusOr<Subject> SubjectOf(const Query& query, const QueryContext& context) {
  POSEWIRE_ASSIGN_OR_RETURN(const Instant instant, context.Locate(query));
  return FindSubject(instant, query.character());
}

absl::Status ReserveItems(const NameTable& names, std::span<const int> items,
                          QueryContext& context) {
  size_t bytes = 0;
  for (const int item : items) bytes += kNamedItemBytes + names[item].size();
  return context.Reserve(bytes);
}

const BonePoser& TimedPose(const Subject& subject, std::span<const int> bones, v1::Space space,
                           QueryContext& context) {
  const QueryContext::PoseTimer timer(context);
  context.scratch.bones.Pose(subject, bones, space);
  return context.scratch.bones;
}

void WriteTransform(const std::string& name, const Transform& transform, v1::NamedTransform* out) {
  out->set_name(name);
  Write(transform.position, out->mutable_position());
  Write(transform.rotation, out->mutable_rotation());
  Write(transform.scale, out->mutable_scale());
}

Transform PlaceSocket(const BonePose& bone, const Socket& socket) {
  const Affine matrix = bone.matrix * ToAffine(socket.placement);
  const Orientation orientation = OrientationOf(bone.transform) * OrientationOf(socket.placement);
  return {matrix.position,
          orientation.rotation,
          {Length(matrix.x) * (orientation.mirrored ? -1 : 1), Length(matrix.y), Length(matrix.z)}};
}

double CurveAt(const Frame& frame, const Appearance& appearance, const std::string& name,
               CurveEvaluator& curves) {
  const CompiledGraph& graph = frame.GraphOf(appearance);
  const std::optional<int> id = graph.curve_names.Find(name);
  return id ? curves.Evaluate(graph.poses, frame.RecipeOf(appearance), *id).value_or(0) : 0;
}

}  // namespace

absl::Status Answer(const v1::PoseQuery& query, QueryContext& context, v1::Pose* out) {
  POSEWIRE_ASSIGN_OR_RETURN(const Subject subject, SubjectOf(query, context));
  POSEWIRE_ASSIGN_OR_RETURN(const std::span<const int> bones,
                            context.SelectBones(subject.graph(), query.bones(), query.lod()));
  const NameTable& names = subject.graph().rig().bone_names();
  POSEWIRE_RETURN_IF_ERROR(ReserveItems(names, bones, context));
  const BonePoser& poser = TimedPose(subject, bones, query.space(), context);
  Overwriter transforms(out->mutable_bones());
  for (size_t i = 0; i < bones.size(); ++i) {
    const BonePose pose = poser.Bone(i);
    v1::NamedTransform* bone = transforms.Next();
    WriteTransform(names[bones[i]], pose.transform, bone);
    if (query.space() == v1::SPACE_LOCAL) {
      Write(pose.own_scale, bone->mutable_own_scale());
    } else {
      bone->clear_own_scale();
    }
  }
  return absl::OkStatus();
}

absl::Status Answer(const v1::SocketsQuery& query, QueryContext& context,
                    v1::SocketTransforms* out) {
  POSEWIRE_ASSIGN_OR_RETURN(const Subject subject, SubjectOf(query, context));
  const CompiledGraph& graph = subject.graph();
  POSEWIRE_ASSIGN_OR_RETURN(const std::span<const int> sockets,
                            context.Select(graph.socket_names, "socket", "names", query.names()));
  POSEWIRE_RETURN_IF_ERROR(ReserveItems(graph.socket_names, sockets, context));
  std::vector<int>& bones = context.scratch.attached_bones;
  bones.clear();
  for (const int socket : sockets) bones.push_back(graph.sockets[socket].bone);
  const BonePoser& poser = TimedPose(subject, bones, query.space(), context);
  Overwriter transforms(out->mutable_sockets());
  for (size_t i = 0; i < sockets.size(); ++i) {
    WriteTransform(graph.socket_names[sockets[i]],
                   PlaceSocket(poser.Bone(i), graph.sockets[sockets[i]]), transforms.Next());
  }
  return absl::OkStatus();
}

absl::Status Answer(const v1::CurvesQuery& query, QueryContext& context, v1::CurveValues* out) {
  POSEWIRE_ASSIGN_OR_RETURN(const Subject subject, SubjectOf(query, context));
  const NameTable& names = subject.graph().curve_names;
  POSEWIRE_ASSIGN_OR_RETURN(const std::span<const int> ids,
                            context.Select(names, "curve", "names", query.names()));
  POSEWIRE_RETURN_IF_ERROR(ReserveItems(names, ids, context));
  CurveEvaluator& curves = context.scratch.curves;
  out->clear_values();
  for (const int id : ids) {
    double value = CurveAt(*subject.instant.frame, *subject.appearance, names[id], curves);
    if (subject.next != nullptr) {
      value = Lerp(value, CurveAt(*subject.instant.next, *subject.next, names[id], curves),
                   subject.instant.fraction);
    }
    v1::NamedNumber* number = out->add_values();
    number->set_name(names[id]);
    number->set_value(value);
  }
  return absl::OkStatus();
}

}  // namespace posewire
