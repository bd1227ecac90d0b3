#include "client/viewer/scene_json.h"

#include <algorithm>

#include "client/viewer/encode.h"
#include "core/messages/session/inspection.h"

namespace posewire::viewer {
namespace {

using text::Json;

// How many characters, from the selected one outward, get hitboxes, curves and a path.
constexpr size_t kMostDetailed = 12;
constexpr Time kPathLength = 30 * kSecond;
constexpr Time kBetweenPathPoints = kSecond / 15;
// A match's states are sampled, so a tick may have to make do with one this much earlier.
constexpr Time kOldestState = kSecond;

// The selected one first, then by distance from it.
std::vector<uint64_t> NearestCharacters(const Frame& frame, std::optional<uint64_t> selected) {
  const CharacterFrame* centre = selected ? frame.Find(*selected) : nullptr;
  std::vector<std::pair<double, uint64_t>> ranked;
  for (const CharacterFrame& other : frame.character_frames) {
    const Vec3 from = PositionOf((centre != nullptr ? centre : &other)->placement);
    ranked.emplace_back(&other == centre ? -1 : Length(PositionOf(other.placement) - from),
                        other.id);
  }
  std::ranges::sort(ranked);
  std::vector<uint64_t> ids;
  for (size_t i = 0; i < std::min(ranked.size(), kMostDetailed); ++i)
    ids.push_back(ranked[i].second);
  return ids;
}

// Calls `visit` for the frame and those before it, until that gives false, or until it reaches the
// character's spawn or teleport, a gap, or a frame over `reach` earlier.
template <typename Visit>
void GoBack(const History& history, const Frame& start, uint64_t id, Time reach,
            const Visit& visit) {
  for (const Frame* frame = &start; frame != nullptr && start.time - frame->time <= reach;
       frame = history.Find(frame->tick - 1)) {
    const CharacterFrame* character = frame->Find(id);
    if (character == nullptr || !visit(*frame, *character) || character->jumps.cut) return;
  }
}

// Four floats a point, the latest first: a position, and its age as a share of the longest.
std::string PathOf(const History& history, const Frame& now, uint64_t id) {
  std::vector<float> points;
  Time next = now.time;
  GoBack(history, now, id, kPathLength, [&](const Frame& frame, const CharacterFrame& character) {
    const auto& position = character.placement.position;
    const bool moved =
        points.empty() || !std::equal(points.end() - 4, points.end() - 1, std::begin(position));
    if (!moved || (frame.time > next && !character.jumps.cut)) return true;
    next = frame.time - kBetweenPathPoints;
    points.insert(points.end(), std::begin(position), std::end(position));
    points.push_back(static_cast<float>(ToSeconds(now.time - frame.time) / ToSeconds(kPathLength)));
    return true;
  });
  return Base64(points);
}

Json InspectionOf(const History& history, const Frame& now, uint64_t id) {
  Json inspection;
  GoBack(history, now, id, kOldestState, [&](const Frame& frame, const CharacterFrame& character) {
    if (&frame.GraphOf(character) != &now.GraphOf(*now.Find(id))) return false;
    const Character* state = StateIn(frame, id);
    if (state != nullptr) inspection = MessageJson(InspectCharacter(*state, frame));
    return state == nullptr;
  });
  return inspection;
}

}  // namespace

Json SceneJson(HistoryView& history, TimePoint at, std::optional<uint64_t> selected) {
  const Frame& frame = *history.history().Find(static_cast<uint64_t>(at.tick));
  v1::Query everyone;
  v1::PackedPosesQuery& packed = *everyone.mutable_packed_poses();
  packed.set_space(v1::SPACE_WORLD);
  packed.set_encoding(v1::ENCODING_MATRICES);
  packed.set_tick(at.tick);
  const v1::QueryResult posed = history.Ask(everyone);
  Json poses = Json::array();
  for (const v1::PoseBatch& batch : posed.packed_poses().batches()) {
    Json ids = Json::array();
    for (const uint64_t id : batch.characters()) ids.push_back(std::to_string(id));
    poses.push_back({{"graph", batch.graph()},
                     {"characters", std::move(ids)},
                     {"bone_count", batch.bone_count()},
                     {"data", Base64(batch.data())}});
  }

  v1::Query hitboxes;
  hitboxes.mutable_hitboxes()->set_tick(at.tick);
  hitboxes.mutable_hitboxes()->set_include_off(true);
  Json detailed = Json::array();
  for (const uint64_t id : NearestCharacters(frame, selected)) {
    hitboxes.mutable_hitboxes()->add_characters(id);
    v1::Query curves;
    curves.mutable_curves()->set_character(id);
    curves.mutable_curves()->set_tick(at.tick);
    detailed.push_back({{"id", std::to_string(id)},
                        {"curves", ListJson(history.Ask(curves).curves().values())},
                        {"path", PathOf(history.history(), frame, id)}});
  }
  return {{"at", TimeJson(at)},
          {"error", posed.error().message()},
          {"poses", std::move(poses)},
          {"detailed", std::move(detailed)},
          {"hitboxes", MessageJson(history.Ask(hitboxes).hitboxes())["shapes"]},
          {"inspection", selected ? InspectionOf(history.history(), frame, *selected) : Json()}};
}

}  // namespace posewire::viewer
