// Numbering things by their names.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace posewire {

// A bone's name without a namespace (`rig:Hips`) or Mixamo's prefix in any of its spellings
// (`mixamorig:Hips`, `mixamorig1:Hips`, `mixamorigHips`, `mixamorig_Hips`).
std::string_view BareBoneName(std::string_view name);

// Distinct names, numbered from 0 in the order added.
class NameTable {
 public:
  // Returns false, and adds nothing, if the name is already there.
  bool Add(std::string_view name);

  // The name's number; it is added if new.
  int Intern(std::string_view name);

  std::optional<int> Find(std::string_view name) const;

  // For a finished table of bones. Where no name matches exactly, Find() will take a bare name that
  // only one bone has, with or without Mixamo's prefix.
  void AcceptBareBoneNames();

  // For a finished table of bones: a role for each, or "". Find() takes a role for its bone where
  // no name matches. No two bones may share one.
  void SetRoles(std::vector<std::string> roles);

  // Empty if the bone has none.
  std::string_view role(int index) const {
    return roles_.empty() ? std::string_view() : roles_[index];
  }
  std::optional<int> FindRole(std::string_view role) const;

  const std::string& operator[](int index) const { return names_[index]; }
  std::span<const std::string> names() const { return names_; }
  int size() const { return static_cast<int>(names_.size()); }

  template <typename Archive>
  void TransferFields(Archive& archive) {
    bool accepts_bare_names = !bare_indices_.empty();
    archive(names_, accepts_bare_names, roles_);
    if constexpr (Archive::kReads) {
      for (int i = 0; i < size(); ++i) indices_.emplace(names_[i], i);
      if (accepts_bare_names) AcceptBareBoneNames();
      SetRoles(std::move(roles_));
    }
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };
  using Indices = std::unordered_map<std::string, int, Hash, std::equal_to<>>;

  std::vector<std::string> names_;
  Indices indices_;
  Indices bare_indices_;
  std::vector<std::string> roles_;  // Empty, or one for each name.
  Indices role_indices_;
};

}  // namespace posewire
