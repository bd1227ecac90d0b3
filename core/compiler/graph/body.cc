#include "core/compiler/graph/body.h"

#include "core/base/messages.h"

namespace posewire {
namespace {

constexpr size_t kMostLods = 15;
constexpr size_t kMostAttachments = 1024;

void CompileLods(const v1::Graph& message, const Skeleton& skeleton, CompiledGraph& graph,
                 Problems& problems) {
  std::vector<bool> dropped(skeleton.size());
  const auto add_level = [&] {
    std::vector<int>& kept = graph.lod_bones.emplace_back();
    for (int bone = 0; bone < skeleton.size(); ++bone) {
      if (skeleton.parents[bone] != kNoBone && dropped[skeleton.parents[bone]])
        dropped[bone] = true;
      if (!dropped[bone]) kept.push_back(bone);
    }
  };
  graph.lod_names.Add("full");
  add_level();
  if (!problems.CheckCount("lods", message.lods_size(), kMostLods)) return;
  for (int i = 0; i < message.lods_size(); ++i) {
    const v1::Lod& lod = message.lods(i);
    const std::string path = ItemPath("lods", i);
    if (!problems.Declare(path + ".name", "LOD", lod.name(), graph.lod_names)) continue;
    for (int j = 0; j < lod.drop_size(); ++j) {
      const auto bone =
          problems.Find(ItemPath(path + ".drop", j), "bone", lod.drop(j), graph.bone_names);
      if (bone) dropped[*bone] = true;
    }
    add_level();
    if (graph.lod_bones.back().empty())
      problems.Fail(path + ".drop", "must leave at least one bone");
  }
}

// The identity if the message has no rotation.
template <typename Message>
absl::StatusOr<Quat> RotationOf(const Message& message) {
  if (!message.has_rotation()) return Quat{};
  POSEWIRE_RETURN_IF_ERROR(CheckRotation("rotation", message.rotation()));
  return Normalized(ToQuat(message.rotation()));
}

absl::Status ReadSphere(const v1::Hitbox::Sphere& sphere, Hitbox& hitbox) {
  POSEWIRE_RETURN_IF_ERROR(CheckVector("center", sphere.center()));
  hitbox.shape = {Shape::Kind::kSphere, {}, sphere.radius()};
  hitbox.placement.position = ToVec3(sphere.center());
  return CheckPositive("radius", sphere.radius(), kLargestCoordinate);
}

absl::Status ReadCapsule(const v1::Hitbox::Capsule& capsule, Hitbox& hitbox) {
  POSEWIRE_RETURN_IF_ERROR(CheckVector("a", capsule.a()));
  POSEWIRE_RETURN_IF_ERROR(CheckVector("b", capsule.b()));
  hitbox.shape = {Shape::Kind::kCapsule, (ToVec3(capsule.b()) - ToVec3(capsule.a())) / 2,
                  capsule.radius()};
  hitbox.placement.position = (ToVec3(capsule.a()) + ToVec3(capsule.b())) / 2;
  return CheckPositive("radius", capsule.radius(), kLargestCoordinate);
}

absl::Status ReadBox(const v1::Hitbox::Box& box, Hitbox& hitbox) {
  POSEWIRE_RETURN_IF_ERROR(CheckVector("center", box.center()));
  const Vec3 extent = ToVec3(box.half_extents());
  for (const double half : {extent.x, extent.y, extent.z}) {
    POSEWIRE_RETURN_IF_ERROR(CheckPositive("half_extents", half, kLargestCoordinate));
  }
  POSEWIRE_ASSIGN_OR_RETURN(const Quat rotation, RotationOf(box));
  hitbox.shape = {Shape::Kind::kBox, extent};
  hitbox.placement = ToAffine({ToVec3(box.center()), rotation});
  return absl::OkStatus();
}

absl::Status ReadShape(const v1::Hitbox& message, Hitbox& hitbox) {
  if (message.has_sphere()) return Within("sphere", ReadSphere(message.sphere(), hitbox));
  if (message.has_capsule()) return Within("capsule", ReadCapsule(message.capsule(), hitbox));
  if (message.has_box()) return Within("box", ReadBox(message.box(), hitbox));
  return InvalidField("", "needs a shape: sphere, capsule or box");
}

absl::Status ReadSocket(const v1::Socket& message, Socket& socket) {
  POSEWIRE_RETURN_IF_ERROR(CheckVector("position", message.position()));
  POSEWIRE_RETURN_IF_ERROR(CheckVector("tip", message.tip()));
  POSEWIRE_ASSIGN_OR_RETURN(const Quat rotation, RotationOf(message));
  socket.placement = {ToVec3(message.position()), rotation};
  socket.tip = ToVec3(message.has_tip() ? message.tip() : message.position());
  socket.radius = message.radius();
  return CheckRange("radius", message.radius(), 0, kLargestCoordinate);
}

}  // namespace

void CompileBody(const v1::Graph& message, const Skeleton& skeleton, Symbols& symbols,
                 CompiledGraph& graph, Problems& problems) {
  CompileLods(message, skeleton, graph, problems);
  if (!problems.CheckCount("hitboxes", message.hitboxes_size(), kMostAttachments) ||
      !problems.CheckCount("sockets", message.sockets_size(), kMostAttachments) ||
      !problems.CheckCount("tags", message.tags_size(), kMostAttachments)) {
    return;
  }
  const auto bone_of = [&](const std::string& path, const std::string& name) {
    return problems.Find(path + ".bone", "bone", name, graph.bone_names).value_or(0);
  };

  for (int i = 0; i < message.hitboxes_size(); ++i) {
    const v1::Hitbox& source = message.hitboxes(i);
    const std::string path = ItemPath("hitboxes", i);
    problems.Declare(path + ".name", "hitbox", source.name(), graph.hitbox_names);
    graph.hitboxes.push_back({source.name(),
                              bone_of(path, source.bone()),
                              {source.tags().begin(), source.tags().end()}});
    problems.Check(ReadShape(source, graph.hitboxes.back()), path);
    for (const std::string& tag : source.tags()) graph.tag_names.Add(tag);
    if (!source.has_when()) continue;
    graph.hitbox_conditions.push_back(
        {i,
         symbols.CompileNumber(path + ".when", source.when(), kNone),
         {graph.layout.values.Add({"", "hitbox." + source.name() + ".off"}, false, {})}});
  }
  for (const std::string& tag : message.tags()) graph.tag_names.Add(tag);
  for (int i = 0; i < message.sockets_size(); ++i) {
    const v1::Socket& source = message.sockets(i);
    const std::string path = ItemPath("sockets", i);
    problems.Declare(path + ".name", "socket", source.name(), graph.socket_names);
    graph.sockets.push_back({bone_of(path, source.bone())});
    problems.Check(ReadSocket(source, graph.sockets.back()), path);
  }
}

}  // namespace posewire
