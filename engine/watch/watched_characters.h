// Whom a watch is of.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/runtime/history/frame.h"

namespace posewire {

class WatchedCharacters {
 public:
  template <typename Ids>
  WatchedCharacters(const Ids& ids, bool everyone)
      : ids_(ids.begin(), ids.end()), everyone_(everyone) {
    std::sort(ids_.begin(), ids_.end());
    ids_.erase(std::unique(ids_.begin(), ids_.end()), ids_.end());
  }

  bool Has(uint64_t id) const { return everyone_ || std::ranges::binary_search(ids_, id); }

  // Those of them who are in the frame, in rising order.
  std::vector<uint64_t> PresentIn(const Frame& frame) const {
    std::vector<uint64_t> present;
    if (everyone_) {
      present.reserve(frame.character_frames.size());
      for (const CharacterFrame& character : frame.character_frames)
        present.push_back(character.id);
    }
    for (const uint64_t id : ids_) {
      if (frame.Find(id) != nullptr) present.push_back(id);
    }
    return present;
  }

  // In rising order; empty for everyone.
  const std::vector<uint64_t>& ids() const { return ids_; }
  bool everyone() const { return everyone_; }

 private:
  std::vector<uint64_t> ids_;
  bool everyone_;
};

}  // namespace posewire
