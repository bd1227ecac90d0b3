// A saved state's values as named text, which differs whenever the bits do.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/messages/state/stored_form.h"
#include "posewire/storage/v1/session_state.pb.h"

namespace posewire {

struct Fact {
  std::string node;
  std::string field;
  std::string value;
  // What a state that lacks the field is taken to hold, as one from another release may.
  std::string if_absent = "absent";
};

// Causes come before effects: what the game set, then the nodes, then where they moved it.
using Facts = std::vector<Fact>;

enum class GraphIds : uint8_t { kIgnore, kCompare };

// A session's time, in seconds.
std::string SecondsText(Time time);

// The state must outlive it, but need not be valid: an index out of range is given as a number.
class FactReader {
 public:
  FactReader(const storage::v1::SessionState& state, GraphIds graph_ids);

  Facts Read(const storage::v1::Character& character) const;
  Facts Read(const StoredCharacterFrame& appearance) const;

 private:
  void AddMontages(const storage::v1::Character& character, Facts& facts) const;
  std::string CaptureText(uint32_t index) const;
  std::string OperationText(const storage::v1::GraphNames& graph,
                            const StoredOperation& operation) const;

  const storage::v1::SessionState& state_;
  GraphIds graph_ids_;
  std::vector<std::string> captures_;
};

}  // namespace posewire
