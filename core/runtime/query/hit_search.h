// What all hit queries share: whom to skip, whom to pose, and which hits to keep.
#pragma once

#include <span>

#include "core/runtime/query/hit_queries.h"

namespace posewire {

// One query's search. It uses the context's scratch space, so only one may exist at a time.
// It visits nothing once the context's work meter has stopped.
class HitSearch {
 public:
  HitSearch(const HitFilter& ignore, QueryContext& context);

  // Calls `visit(character)` for each character that is not ignored and that may have a hitbox in
  // the corridor. Nobody is posed to find out.
  template <typename Visit>
  void ForEachNear(const Instant& instant, const Corridor& corridor, Visit visit) {
    if (!context_.work.Spend(instant.frame->character_frames.size())) return;
    for (const CharacterFrame& character_frame : instant.frame->character_frames) {
      if (instant.frame->GraphOf(character_frame).hitboxes.empty()) continue;
      const CharacterInstant character(instant, character_frame);
      if (MayTouch(character, corridor) && !Ignores(character_frame.id)) visit(character);
    }
  }

  // Poses the character, and calls `visit(hitbox, shape)` for each hitbox that is on, is not
  // ignored and may touch the corridor.
  template <typename Visit>
  void ForEachHitbox(const CharacterInstant& character, const Corridor& corridor, Visit visit) {
    ForEachHitbox(
        character, corridor, /*include_off=*/false,
        [&](const Hitbox& hitbox, const PlacedShape& shape, bool) { visit(hitbox, shape); });
  }

  // The same with `visit(hitbox, shape, off)`.
  template <typename Visit>
  void ForEachHitbox(const CharacterInstant& character, const Corridor& corridor, bool include_off,
                     Visit visit) {
    const CompiledGraph& graph = character.graph();
    if (!context_.work.Spend(PoseWork(character) + 2 * graph.hitboxes.size())) return;
    BonePoser& poser = context_.scratch.bones;
    poser.Pose(character, graph.hitbox_bones, Space::kWorld);
    const Corridor posed_corridor = poser.ToPosedSpace(corridor);
    std::span<const Op> later_off =
        character.instant.frame->RecipeOf(*character.character_frame).hitboxes_off();
    int index = 0;
    for (const Hitbox& hitbox : graph.hitboxes) {
      const bool off = !later_off.empty() && later_off.front().subject() == index;
      if (off) later_off = later_off.subspan(1);
      if ((!off || include_off) && poser.MayTouch(index, hitbox.reach, posed_corridor) &&
          context_.work.Spend(kShapeTestWork + hitbox.tags.size() * ignored_tags_.size()) &&
          !Ignores(hitbox)) {
        visit(hitbox, PlacedShape{hitbox.shape, poser.Bone(index).matrix * hitbox.placement}, off);
      }
      ++index;
    }
  }

  bool Ignores(uint64_t character) const;

  // The `order` of the character's best hit so far, or infinity.
  double BestOrder(uint64_t character) const;

  // Keeps the hit if its `order` is below the character's best so far.
  void Offer(const CharacterInstant& character, const Hitbox& hitbox, const Contact& contact,
             double order);

  // Puts the hits in order, and ends the search.
  std::span<const Hit> Finish();

 private:
  static constexpr uint64_t kShapeTestWork = 16;

  static bool MayTouch(const CharacterInstant& character, const Corridor& corridor);
  bool Ignores(const Hitbox& hitbox) const;

  std::span<const std::string_view> ignored_tags_;
  QueryContext& context_;
  std::vector<Hit>& hits_;  // By character, until it finishes.
};

}  // namespace posewire
