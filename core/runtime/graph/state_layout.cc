#include "core/runtime/graph/state_layout.h"

#include <cmath>

#include "core/runtime/base/hash.h"

namespace posewire {

bool FieldInfo::Allows(double value) const {
  // A whole number is stored as an integer, which has no -0.
  const bool whole = value == 0 ? !std::signbit(value) : value == std::floor(value);
  return value >= spec.least && value <= spec.most && (is_number || whole);
}

uint32_t FieldList::Add(FieldName name, bool is_number, const FieldSpec& spec) {
  const FieldName wanted = name;
  while (indices_.contains(name)) {
    name.second = wanted.second + "#" + std::to_string(++repeats_[wanted] + 1);
  }
  const uint32_t index = size();
  indices_.emplace(name, index);
  const uint64_t key = HashText(name.second, HashText(name.first));
  fields_.push_back({std::move(name), key, is_number, spec});
  return index;
}

std::optional<uint32_t> FieldList::Find(const FieldName& name) const {
  const auto found = indices_.find(name);
  if (found == indices_.end()) return std::nullopt;
  return found->second;
}

}  // namespace posewire
