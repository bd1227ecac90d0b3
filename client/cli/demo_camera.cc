#include "client/cli/demo_camera.h"

#include <map>

#include "core/base/messages.h"
#include "core/runtime/math/quat.h"

namespace posewire::cli {

absl::StatusOr<v1::Pose> DemoCamera::PoseOf(uint64_t character, double tick) const {
  v1::QueryRequest request;
  request.set_session(session_);
  v1::PoseQuery& query = *request.add_queries()->mutable_pose();
  query.set_character(character);
  query.set_space(v1::SPACE_WORLD);
  query.set_tick(tick);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::QueryResponse reply, client_.Query(request));
  return reply.results(0).pose();
}

absl::StatusOr<Vec3> DemoCamera::Find(uint64_t character, double tick) const {
  POSEWIRE_ASSIGN_OR_RETURN(const v1::Pose pose, PoseOf(character, tick));
  return pose.bones().empty() ? Vec3{} : ToVec3(pose.bones(0).position());
}

absl::Status DemoCamera::Draw(uint64_t character, double tick, Sketch* sketch) const {
  POSEWIRE_ASSIGN_OR_RETURN(const v1::Pose pose, PoseOf(character, tick));
  if (pose.bones_size() != graph_.rig().bones_size()) return absl::OkStatus();
  std::map<std::string, const v1::NamedTransform*> by_name;
  for (const v1::NamedTransform& bone : pose.bones()) by_name[bone.name()] = &bone;
  const auto place = [&](const std::string& name, const v1::Vec3& point) {
    const v1::NamedTransform& bone = by_name.contains(name) ? *by_name[name] : pose.bones(0);
    return ToVec3(bone.position()) +
           Rotate(ToQuat(bone.rotation()), ToVec3(point) * ToVec3(bone.scale()));
  };

  // A bone with a sphere is a head, and what grows from it is left out. The root only marks the
  // ground under the hips.
  std::vector<bool> hides_children(pose.bones_size());
  for (int i = 0; i < pose.bones_size(); ++i) {
    const v1::BoneInfo& bone = graph_.rig().bones(i);
    const auto parent = static_cast<int>(bone.parent());
    hides_children[i] = hides_children[parent];
    if (parent != 0 && !hides_children[parent]) {
      sketch->Line(ToVec3(pose.bones(parent).position()), ToVec3(pose.bones(i).position()));
    }
    for (const v1::Hitbox& hitbox : graph_.source().hitboxes()) {
      if (hitbox.has_sphere() && hitbox.bone() == bone.name()) hides_children[i] = true;
    }
  }
  for (const v1::Socket& socket : graph_.source().sockets()) {
    if (!socket.has_tip()) continue;
    sketch->Line(place(socket.bone(), socket.position()), place(socket.bone(), socket.tip()), '=');
  }
  for (const v1::Hitbox& hitbox : graph_.source().hitboxes()) {
    if (hitbox.has_sphere()) sketch->Stamp(place(hitbox.bone(), hitbox.sphere().center()), "(_)");
  }
  return absl::OkStatus();
}

}  // namespace posewire::cli
