// The rules that switch a mask off.
#pragma once

#include <optional>

#include "core/runtime/fields.h"
#include "core/runtime/graph/montage_player.h"
#include "core/runtime/math/weight.h"

namespace posewire {

struct MaskCheck {
  // Numbered as in the API.
  enum class Kind : uint8_t {
    kSlotNotPlaying = 1,
    kChildFullWeight,
    kChildNotFullWeight,
    kChildRelevant,
    kChildNotRelevant,
  };

  bool Holds(const Character& character) const {
    if (kind == Kind::kSlotNotPlaying) return !IsSlotPlaying(character, watch.node);
    const double weight = ChildWeight(character);
    if (kind <= Kind::kChildNotFullWeight)
      return IsFull(weight) == (kind == Kind::kChildFullWeight);
    return IsRelevant(weight) == (kind == Kind::kChildRelevant);
  }

  double ChildWeight(const Character& character) const {
    if (!watch.shows_montages) return character.Get(watch.weight);
    const double cover = SlotCover(character, watch.node);
    return child == 0 ? 1 - cover : cover;
  }

  Kind kind = Kind::kSlotNotPlaying;
  uint32_t child = 0;
  ChildWatch watch;

  POSEWIRE_FIELDS(kind, child, watch)
};

struct MaskRule {
  bool Holds(const Character& character) const {
    return first.Holds(character) || (second && second->Holds(character));
  }

  MaskCheck first;
  std::optional<MaskCheck> second;

  POSEWIRE_FIELDS(first, second)
};

}  // namespace posewire
