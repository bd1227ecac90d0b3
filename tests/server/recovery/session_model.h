// What clients have been promised about one session, to which each call adds a character.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace posewire::test {

class SessionModel {
 public:
  // How a session is found in the end.
  struct Found {
    std::set<uint64_t> characters;
    uint64_t setbacks = 0;
  };

  // `setbacks` is the count that the caller saw.
  void NoteAdded(uint64_t character, uint64_t setbacks) {
    promises_.push_back({character, setbacks});
  }

  void NoteDurable(const std::set<uint64_t>& characters) {
    for (Promise& promise : promises_) promise.durable |= characters.contains(promise.character);
  }

  void NoteDeletion(bool acknowledged) {
    may_be_gone_ = true;
    must_be_gone_ |= acknowledged;
  }

  // The store has gone back to a record with this count, or to none. `written_back` says that an
  // owner has put the session back at once, and `deletion_repeated` the same of its deletion.
  void NoteRewind(std::optional<uint64_t> stored_setbacks, bool written_back,
                  bool deletion_repeated) {
    must_be_gone_ &= deletion_repeated;
    if (written_back) return;
    may_be_gone_ |= !stored_setbacks;
    rewound_setbacks_ = std::min(rewound_setbacks_, stored_setbacks.value_or(0));
    for (Promise& promise : promises_) promise.durable = false;
  }

  // The store has forgotten that a server which still holds the session was superseded. No party
  // may be left that knows, which is the limit that docs/recovery.md states.
  void NoteForgottenTakeover() { unknowable_ = true; }

  // The first broken promise; empty if there is none.
  std::string Check(const std::optional<Found>& found) const {
    if (!found) return may_be_gone_ ? "" : "it is gone";
    if (must_be_gone_) return "it has come back";
    for (const Promise& promise : promises_) {
      if (unknowable_ || found->characters.contains(promise.character)) continue;
      const std::string which = "character " + std::to_string(promise.character);
      if (promise.durable) return which + " was durable, and is lost";
      // The count goes back with the store, and rises from there.
      const bool told = found->setbacks > std::min(promise.setbacks, rewound_setbacks_);
      if (!told) return which + " is lost untold";
    }
    return "";
  }

 private:
  struct Promise {
    uint64_t character = 0;
    uint64_t setbacks = 0;
    bool durable = false;
  };

  std::vector<Promise> promises_;
  uint64_t rewound_setbacks_ = UINT64_MAX;
  bool may_be_gone_ = false;
  bool must_be_gone_ = false;
  bool unknowable_ = false;
};

}  // namespace posewire::test
