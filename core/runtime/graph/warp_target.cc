#include "core/runtime/graph/warp_target.h"

#include <algorithm>

#include "core/runtime/base/ranges.h"
#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

// Adding zeros turns -0 into 0, which the hash could not tell apart.
void WarpTarget::Set(Character& character, const std::optional<Vec3>& new_position,
                     const std::optional<Quat>& new_rotation, const Character* anchor) const {
  const Vec3 given_position = new_position.value_or(Vec3{}) + Vec3{};
  const Quat given_rotation = Normalized(new_rotation.value_or(Quat{})) + Quat{0, 0, 0, 0};
  character.Set(has_position, new_position.has_value());
  character.Set(has_rotation, new_rotation.has_value());
  character.Set(position, given_position);
  character.Set(rotation, given_rotation);

  if (!IsSet(character)) anchor = nullptr;
  const uint64_t id = anchor != nullptr ? anchor->id : 0;
  character.Set(follows, anchor != nullptr);
  character.Set(anchor_high, static_cast<uint32_t>(id >> 32));
  character.Set(anchor_low, static_cast<uint32_t>(id));
  character.Set(relative_position, anchor != nullptr ? given_position : Vec3{});
  character.Set(relative_rotation, anchor != nullptr ? given_rotation : Quat{});
  if (anchor != nullptr) Follow(character, *anchor);
}

std::optional<uint64_t> WarpTarget::AnchorOf(const Character& character) const {
  if (!character.Get(follows)) return std::nullopt;
  return uint64_t{character.Get(anchor_high)} << 32 | character.Get(anchor_low);
}

void WarpTarget::Follow(Character& character, const Character& anchor) const {
  const Vec3 offset = Rotate(anchor.rotation, character.Get(relative_position));
  character.Set(position, WithinWorld(anchor.position + offset) + Vec3{});
  character.Set(rotation,
                Normalized(anchor.rotation * character.Get(relative_rotation)) + Quat{0, 0, 0, 0});
}

void FollowAnchors(std::span<Character> characters) {
  for (Character& character : characters) {
    for (const WarpTarget& target : character.graph->warp_targets) {
      const std::optional<uint64_t> id = target.AnchorOf(character);
      if (!id) continue;
      const auto anchor = std::ranges::lower_bound(characters, *id, {}, &Character::id);
      if (anchor != characters.end() && anchor->id == *id) {
        target.Follow(character, *anchor);
      } else {
        // A new character may take the id.
        character.Set(target.follows, false);
      }
    }
  }
}

}  // namespace posewire
