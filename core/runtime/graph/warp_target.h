// A place that motion warping takes a character to.
#pragma once

#include <optional>

#include <span>
#include "core/runtime/fields.h"
#include "core/runtime/graph/character.h"

namespace posewire {

// The fields of one named target.
struct WarpTarget {
  // With neither part it is cleared. They are in the model space of `anchor`, unless that is null.
  void Set(Character& character, const std::optional<Vec3>& new_position,
           const std::optional<Quat>& new_rotation, const Character* anchor) const;
  bool IsSet(const Character& character) const {
    return character.Get(has_position) || character.Get(has_rotation);
  }
  // The character whom it follows, if any.
  std::optional<uint64_t> AnchorOf(const Character& character) const;
  // Moves it along with that one.
  void Follow(Character& character, const Character& anchor) const;

  Field<bool> has_position;
  Field<bool> has_rotation;
  Field<Vec3> position;  // In the world, as is `rotation`.
  Field<Quat> rotation;
  Field<bool> follows;
  Field<uint32_t> anchor_high;  // A double cannot hold a whole id.
  Field<uint32_t> anchor_low;
  Field<Vec3> relative_position;
  Field<Quat> relative_rotation;

  POSEWIRE_FIELDS(has_position, has_rotation, position, rotation, follows, anchor_high, anchor_low,
                  relative_position, relative_rotation)
};

// Takes every target to where its anchor now stands. The characters are in order of id.
void FollowAnchors(std::span<Character> characters);

}  // namespace posewire
