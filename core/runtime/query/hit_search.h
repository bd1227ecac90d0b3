// What all hit queries share: whom to skip, whom to pose, and which hits to keep.
#pragma once

#include <algorithm>
#include <bit>
#include <span>

#include "core/runtime/pose/simd.h"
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
    for (const uint32_t index : FindNear(instant, corridor)) {
      visit(CharacterInstant(instant, instant.frame->character_frames[index]));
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
    const size_t count = graph.hitboxes.size();
    if (!context_.work.Spend(PoseWork(character) + 2 * count) || count == 0) return;
    BonePoser& poser = context_.scratch.bones;
    poser.PoseHitboxes(character);
    const HitboxBones bones = poser.PosedBones(count);
    const HitPath path = poser.PathOf(corridor);
    const std::span<const Op> those_off =
        character.instant.frame->RecipeOf(*character.character_frame).hitboxes_off();
    for (size_t first = 0; first < count; first += kBlockBones) {
      uint32_t near = CurrentKernels().near_hitboxes(graph.hitbox_bounds[first / kBlockBones],
                                                     first, bones, path);
      for (; near != 0; near &= near - 1) {
        const size_t index = first + std::countr_zero(near);
        const Hitbox& hitbox = graph.hitboxes[index];
        const bool off =
            std::ranges::binary_search(those_off, static_cast<int>(index), {}, &Op::subject);
        if ((!off || include_off) &&
            context_.work.Spend(kShapeTestWork + hitbox.tags.size() * ignored_tags_.size()) &&
            !Ignores(hitbox)) {
          visit(hitbox, PlacedShape{hitbox.shape, poser.Bone(index).matrix * hitbox.placement},
                off);
        }
      }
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

  // Indices in the frame, rising. They last until the next call.
  std::span<const uint32_t> FindNear(const Instant& instant, const Corridor& corridor);
  bool Ignores(const Hitbox& hitbox) const;

  std::span<const std::string_view> ignored_tags_;
  QueryContext& context_;
  std::vector<Hit>& hits_;  // By character, until it finishes.
};

}  // namespace posewire
