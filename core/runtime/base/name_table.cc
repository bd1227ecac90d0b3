#include "core/runtime/base/name_table.h"

namespace posewire {
namespace {

constexpr int kAmbiguous = -1;

// Mixamo numbers its prefix for some characters, and converters drop or replace the colon.
std::string_view WithoutMixamoPrefix(std::string_view name) {
  constexpr std::string_view kPrefix = "mixamorig";
  if (!name.starts_with(kPrefix)) return name;
  const size_t rest = name.find_first_not_of("0123456789_:", kPrefix.size());
  return rest == std::string_view::npos ? name : name.substr(rest);
}

}  // namespace

std::string_view BareBoneName(std::string_view name) {
  const size_t colon = name.rfind(':');
  const bool in_namespace = colon != std::string_view::npos && colon + 1 < name.size();
  return WithoutMixamoPrefix(in_namespace ? name.substr(colon + 1) : name);
}

bool NameTable::Add(std::string_view name) {
  if (!indices_.emplace(name, size()).second) return false;
  names_.emplace_back(name);
  return true;
}

int NameTable::Intern(std::string_view name) {
  if (const auto index = Find(name)) return *index;
  Add(name);
  return size() - 1;
}

std::optional<int> NameTable::Find(std::string_view name) const {
  if (const auto exact = indices_.find(name); exact != indices_.end()) return exact->second;
  if (!bare_indices_.empty()) {
    const auto bare = bare_indices_.find(WithoutMixamoPrefix(name));
    if (bare != bare_indices_.end() && bare->second != kAmbiguous) return bare->second;
  }
  return FindRole(name);
}

std::optional<int> NameTable::FindRole(std::string_view role) const {
  const auto found = role_indices_.find(role);
  return found == role_indices_.end() ? std::nullopt : std::optional(found->second);
}

void NameTable::SetRoles(std::vector<std::string> roles) {
  roles_ = std::move(roles);
  role_indices_.clear();
  if (roles_.empty()) return;
  roles_.resize(names_.size());
  for (int i = 0; i < size(); ++i) {
    if (!roles_[i].empty()) role_indices_.emplace(roles_[i], i);
  }
}

void NameTable::AcceptBareBoneNames() {
  bare_indices_.clear();
  for (int i = 0; i < size(); ++i) {
    const auto [entry, added] = bare_indices_.emplace(BareBoneName(names_[i]), i);
    if (!added) entry->second = kAmbiguous;
  }
}

}  // namespace posewire
