// Queries about one character, answered in plain messages.

#include "core/base/messages.h"
#include "core/messages/query/answers.h"
#include "core/runtime/query/pose_queries.h"

namespace posewire {
namespace {

// Of a NamedTransform or a NamedNumber on the wire, at most, without its name.
constexpr size_t kNamedItemBytes = 96;
constexpr size_t kObjectsOfNamedItem = 6;
constexpr uint64_t kWorkOfCurveOp = 2;

template <typename Query>
absl::StatusOr<CharacterInstant> CharacterOf(const Query& query, ReplyContext& context) {
  POSEWIRE_ASSIGN_OR_RETURN(const Instant instant, context.Locate(query));
  POSEWIRE_ASSIGN_OR_RETURN(const CharacterInstant character,
                            ToStatusOr(FindCharacter(instant, query.character())));
  POSEWIRE_RETURN_IF_ERROR(context.Spend(PoseWork(character)));
  return character;
}

absl::Status ReserveItems(const NameTable& names, std::span<const int> items,
                          ReplyContext& context) {
  size_t bytes = 0;
  for (const int item : items) bytes += kNamedItemBytes + names[item].size();
  return context.Reserve(bytes, kObjectsOfNamedItem * items.size());
}

void WriteTransform(const std::string& name, const Transform& transform, v1::NamedTransform* out) {
  out->set_name(name);
  Write(transform.position, out->mutable_position());
  Write(transform.rotation, out->mutable_rotation());
  Write(transform.scale, out->mutable_scale());
}

}  // namespace

absl::Status Answer(const v1::PoseQuery& query, ReplyContext& context, v1::Pose* out) {
  POSEWIRE_ASSIGN_OR_RETURN(const CharacterInstant character, CharacterOf(query, context));
  POSEWIRE_ASSIGN_OR_RETURN(const std::span<const int> bones,
                            context.SelectBones(character.graph(), query.bones(), query.lod()));
  const NameTable& names = character.graph().bone_names;
  POSEWIRE_RETURN_IF_ERROR(ReserveItems(names, bones, context));
  const BonePoser& poser = PoseBones(character, bones, ToSpace(query.space()), context.runtime);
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

absl::Status Answer(const v1::SocketsQuery& query, ReplyContext& context,
                    v1::SocketTransforms* out) {
  POSEWIRE_ASSIGN_OR_RETURN(const CharacterInstant character, CharacterOf(query, context));
  const CompiledGraph& graph = character.graph();
  POSEWIRE_ASSIGN_OR_RETURN(const std::span<const int> sockets,
                            context.Select(graph.socket_names, "socket", "names", query.names()));
  POSEWIRE_RETURN_IF_ERROR(ReserveItems(graph.socket_names, sockets, context));
  std::vector<Transform>& placed = context.scratch.sockets;
  placed.resize(sockets.size());
  PoseSockets(character, sockets, ToSpace(query.space()), context.runtime, placed);
  Overwriter transforms(out->mutable_sockets());
  for (size_t i = 0; i < sockets.size(); ++i) {
    WriteTransform(graph.socket_names[sockets[i]], placed[i], transforms.Next());
  }
  return absl::OkStatus();
}

absl::Status Answer(const v1::CurvesQuery& query, ReplyContext& context, v1::CurveValues* out) {
  POSEWIRE_ASSIGN_OR_RETURN(const CharacterInstant character, CharacterOf(query, context));
  const NameTable& names = character.graph().curve_names;
  POSEWIRE_ASSIGN_OR_RETURN(const std::span<const int> ids,
                            context.Select(names, "curve", "names", query.names()));
  POSEWIRE_RETURN_IF_ERROR(ReserveItems(names, ids, context));
  out->clear_values();
  for (const int id : ids) {
    POSEWIRE_RETURN_IF_ERROR(context.Spend(kWorkOfCurveOp * character.character_frame->op_count));
    v1::NamedNumber* number = out->add_values();
    number->set_name(names[id]);
    number->set_value(CurveValue(character, id, context.runtime));
  }
  return absl::OkStatus();
}

}  // namespace posewire
