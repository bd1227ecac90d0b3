// The fields of a character's state. This one list drives restarts, hashes, snapshots and graph
// swaps.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/runtime/fields.h"

namespace posewire {

// Names one of a character's values. They are all doubles, which hold every time and count exactly.
template <typename T>
struct Field {
  uint32_t index = 0;

  POSEWIRE_FIELDS(index)
};

// Copies one value to another as each step ends, for a node that derives this step's from it.
struct Latch {
  Field<double> from;
  Field<double> to;

  POSEWIRE_FIELDS(from, to)
};

// Names one of a character's captures.
struct CaptureSlot {
  uint32_t index = 0;

  POSEWIRE_FIELDS(index)
};

// The largest whole number that a field may hold.
inline constexpr double kLargestCount = 0x1p52;

struct FieldSpec {
  double initial = 0;
  // The node must be safe with any value in range, whatever its other fields hold.
  double least = 0;
  double most = 1;
  // Returns to `initial` when its node restarts.
  bool restarts = false;
  // The node starts fresh in a graph swap unless this field carries over or holds `initial`.
  bool essential = false;
  // What gives the value its meaning. A graph swap carries it only to a field that agrees.
  uint64_t signature = 0;

  POSEWIRE_FIELDS(initial, least, most, restarts, essential, signature)
};

inline constexpr FieldSpec kAnyNumber{.least = std::numeric_limits<double>::lowest(),
                                      .most = std::numeric_limits<double>::max()};

// A node's id, or nothing for the character itself; then the field's own name.
using FieldName = std::pair<std::string, std::string>;

struct FieldInfo {
  bool Allows(double value) const;

  FieldName name;
  uint64_t key = 0;        // A hash of the name.
  bool is_number = false;  // Otherwise it is whole.
  FieldSpec spec;

  POSEWIRE_FIELDS(name, key, is_number, spec)
};

// Fields in order of index. A name that is taken gets "#2", "#3" and so on.
class FieldList {
 public:
  uint32_t Add(FieldName name, bool is_number, const FieldSpec& spec);
  std::optional<uint32_t> Find(const FieldName& name) const;
  void Sign(uint32_t index, uint64_t signature) { fields_[index].spec.signature = signature; }

  template <typename Archive>
  void TransferFields(Archive& archive) {
    archive(fields_);
    if constexpr (Archive::kReads) {
      for (uint32_t i = 0; i < size(); ++i) indices_.emplace(fields_[i].name, i);
    }
  }

  const FieldInfo& operator[](uint32_t index) const { return fields_[index]; }
  uint32_t size() const { return fields_.size(); }

 private:
  std::vector<FieldInfo> fields_;
  std::map<FieldName, uint32_t> indices_;
  std::map<FieldName, int> repeats_;
};

struct StateLayout {
  FieldList values;
  FieldList captures;  // Only `signature` applies to these.

  POSEWIRE_FIELDS(values, captures)
};

}  // namespace posewire
