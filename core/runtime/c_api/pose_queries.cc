// The C API's queries about where characters and their parts are.

#include "core/runtime/query/pose_queries.h"

#include <numeric>
#include <utility>

#include "core/runtime/c_api/handles.h"

namespace posewire::c_api {
namespace {

static_assert(static_cast<int>(Space::kModel) == PW_MODEL &&
              static_cast<int>(Space::kLocal) == PW_LOCAL &&
              static_cast<int>(Space::kWorld) == PW_WORLD);
static_assert(static_cast<int>(Shape::Kind::kSphere) == PW_SPHERE &&
              static_cast<int>(Shape::Kind::kCapsule) == PW_CAPSULE &&
              static_cast<int>(Shape::Kind::kBox) == PW_BOX);

// Calls `body(character, context)`.
template <typename Body>
pw_status ForCharacter(pw_history* history, uint64_t id, double tick, pw_error* error, Body body) {
  return Call(history, error, [&]() -> MaybeError {
    const Result<Instant> instant = history->history->Locate(tick);
    if (!instant.ok()) return instant.error();
    const Result<CharacterInstant> character = FindCharacter(*instant, id);
    if (!character.ok()) return character.error();
    QueryContext context = history->BeginQuery();
    return body(*character, context);
  });
}

pw_character Describe(uint64_t id, const CharacterInstant& character) {
  const Transform place = character.Place();
  pw_character item{id, character.graph().id().c_str()};
  Put(place.position, item.position);
  Put(place.rotation, item.rotation);
  return item;
}

MaybeError CheckPoseQuery(const pw_pose_query* query) {
  if (MaybeError error = CheckPointer("query", query)) return error;
  if (auto error = CheckArray("characters", query->characters, query->character_count))
    return error;
  if (MaybeError error = CheckArray("bones", query->bones, query->bone_count)) return error;
  if (MaybeError error = CheckIndex("space", query->space, PW_WORLD + 1)) return error;
  return CheckIndex("encoding", query->encoding, PW_MATRICES + 1);
}

MaybeError FindMembers(const Instant& instant, std::span<const uint64_t> ids,
                       std::vector<const CharacterFrame*>& members) {
  members.clear();
  for (const uint64_t id : ids) {
    const CharacterFrame* member = instant.frame->Find(id);
    if (member == nullptr) return FindCharacter(instant, id).error();
    members.push_back(member);
    if (instant.frame->GraphOf(*member).id() != instant.frame->GraphOf(*members[0]).id()) {
      return WrongArgument("characters", "must all have the same graph");
    }
  }
  return std::nullopt;
}

BoneFormat FormatOf(const pw_pose_query& query) {
  if (query.encoding == PW_RIGID_FLOATS) return BoneFormat::kRigid;
  if (query.encoding == PW_MATRICES) return BoneFormat::kMatrix;
  return query.space == PW_LOCAL ? BoneFormat::kLocal : BoneFormat::kTransform;
}

}  // namespace

extern "C" {

pw_status pw_history_ticks(const pw_history* history, uint64_t* oldest, uint64_t* newest,
                           pw_error* error) {
  return Call(history, error, [&]() -> MaybeError {
    if (MaybeError wrong = CheckPointer("oldest", oldest)) return wrong;
    if (MaybeError wrong = CheckPointer("newest", newest)) return wrong;
    const Result<Instant> now = history->history->Locate(std::nullopt);
    if (!now.ok()) return now.error();
    *oldest = (*std::ranges::find(history->history->frames(), false, &Frame::missing))->tick;
    *newest = now->frame->tick;
    return std::nullopt;
  });
}

pw_status pw_query_character(pw_history* history, uint64_t character, double tick,
                             pw_character* out, pw_error* error) {
  return ForCharacter(history, character, tick, error,
                      [&](const CharacterInstant& found, QueryContext&) {
                        if (out != nullptr) *out = Describe(character, found);
                        return CheckPointer("out", out);
                      });
}

pw_status pw_query_characters(pw_history* history, double tick, pw_character* out, size_t capacity,
                              size_t* count, pw_error* error) {
  return Call(history, error, [&]() -> MaybeError {
    const Result<Instant> instant = history->history->Locate(tick);
    if (!instant.ok()) return instant.error();
    const std::vector<CharacterFrame>& present = instant->frame->character_frames;
    return GiveList(present.size(), out, capacity, count, [&](size_t i) {
      return Describe(present[i].id, CharacterInstant(*instant, present[i]));
    });
  });
}

pw_status pw_query_poses(pw_history* history, const pw_pose_query* query, float* out,
                         size_t capacity, size_t* count, pw_error* error) {
  return Call(history, error, [&]() -> MaybeError {
    if (MaybeError wrong = CheckPoseQuery(query)) return wrong;
    const Result<Instant> instant = history->history->Locate(query->tick);
    if (!instant.ok()) return instant.error();
    std::vector<const CharacterFrame*>& members = history->characters;
    if (auto wrong = FindMembers(*instant, {query->characters, query->character_count}, members)) {
      return wrong;
    }
    if (members.empty()) return CheckRoom(0, out, capacity, count);

    const std::vector<int>& all_bones = instant->frame->GraphOf(*members[0]).lod_bones[0];
    const std::span<const int> bones(query->bones, query->bone_count);
    for (const int bone : bones) {
      if (MaybeError wrong = CheckIndex("bones", bone, all_bones.size())) return wrong;
    }
    const CrowdPoseQuery crowd{*instant, members, bones.empty() ? std::span(all_bones) : bones,
                               static_cast<Space>(query->space), FormatOf(*query)};
    const uint64_t floats =
        uint64_t{members.size()} * crowd.bones.size() * FloatsPerBone(crowd.format);
    if (auto wrong = CheckRoom(std::min<uint64_t>(floats, SIZE_MAX), out, capacity, count)) {
      return wrong;
    }
    QueryContext context = history->BeginQuery();
    PoseCrowd(crowd, context, reinterpret_cast<std::byte*>(out));
    return std::nullopt;
  });
}

pw_status pw_query_curves(pw_history* history, uint64_t character, double tick, double* out,
                          size_t capacity, size_t* count, pw_error* error) {
  return ForCharacter(
      history, character, tick, error, [&](const CharacterInstant& found, QueryContext& context) {
        return GiveList(found.graph().curve_names.size(), out, capacity, count,
                        [&](size_t i) { return CurveValue(found, static_cast<int>(i), context); });
      });
}

pw_status pw_query_sockets(pw_history* history, uint64_t character, double tick, pw_space space,
                           pw_transform* out, size_t capacity, size_t* count, pw_error* error) {
  const auto answer = [&](const CharacterInstant& found, QueryContext& context) -> MaybeError {
    if (space != PW_MODEL && space != PW_WORLD) {
      return WrongArgument("space", "must be model or world");
    }
    std::vector<int>& sockets = history->indices;
    sockets.resize(found.graph().sockets.size());
    std::iota(sockets.begin(), sockets.end(), 0);
    history->transforms.resize(sockets.size());
    PoseSockets(found, sockets, static_cast<Space>(space), context, history->transforms);
    return GiveList(sockets.size(), out, capacity, count,
                    [&](size_t i) { return ToC(history->transforms[i]); });
  };
  return ForCharacter(history, character, tick, error, answer);
}

pw_status pw_query_windows(pw_history* history, uint64_t character, double tick, const char** out,
                           size_t capacity, size_t* count, pw_error* error) {
  return ForCharacter(history, character, tick, error,
                      [&](const CharacterInstant& found, QueryContext& context) {
                        std::vector<const std::string*>& names = context.scratch.window_names;
                        found.FindOpenWindows(names);
                        return GiveList(names.size(), out, capacity, count,
                                        [&](size_t i) { return names[i]->c_str(); });
                      });
}

pw_status pw_query_hitboxes(pw_history* history, uint64_t character, double tick, pw_hitbox* out,
                            size_t capacity, size_t* count, pw_error* error) {
  const auto answer = [&](const CharacterInstant& found, QueryContext& context) {
    const CompiledGraph& graph = found.graph();
    const BonePoser& poser = PoseBones(found, graph.hitbox_bones, Space::kWorld, context);
    std::vector<int>& on = history->indices;
    on.resize(graph.hitboxes.size());
    std::iota(on.begin(), on.end(), 0);
    for (const Op& off : found.instant.frame->RecipeOf(*found.character_frame).hitboxes_off())
      on[off.subject()] = kNone;
    std::erase(on, kNone);
    return GiveList(on.size(), out, capacity, count, [&](size_t i) {
      const Hitbox& hitbox = graph.hitboxes[on[i]];
      const Affine matrix = poser.Bone(on[i]).matrix * hitbox.placement;
      pw_hitbox item{.hitbox = NameOf(character, graph, hitbox),
                     .shape = static_cast<pw_shape>(hitbox.shape.kind),
                     .radius = static_cast<float>(hitbox.shape.radius)};
      float* column = item.matrix;
      for (const Vec3& axis : {matrix.x, matrix.y, matrix.z, matrix.position}) {
        Put(axis, std::exchange(column, column + 3));
      }
      Put(hitbox.shape.extent, item.extent);
      return item;
    });
  };
  return ForCharacter(history, character, tick, error, answer);
}

}  // extern "C"
}  // namespace posewire::c_api
