// Looking things up by name, and saying what was probably meant when that fails.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace posewire {

// The name in double quotes, with control characters escaped and a very long one cut short.
std::string Quoted(std::string_view name);

// `no bone "tale1"; did you mean "tail1"?` for the noun "bone". If no candidate is near, it lists
// the first few instead.
std::string UnknownName(std::string_view noun, std::string_view name,
                        std::span<const std::string> candidates);

// A bone's name without a namespace (`rig:Hips`) or Mixamo's prefix in any of its spellings
// (`mixamorig:Hips`, `mixamorig1:Hips`, `mixamorigHips`, `mixamorig_Hips`).
std::string_view BareBoneName(std::string_view name);

// The name in Unicode's composed form (NFC), in which a letter and its accent are one character
// wherever they can be. A name that is not UTF-8, or has over 1,024 bytes, stays as it is.
std::string ComposedName(std::string_view name);

// Whether the two are equal once they are composed.
bool IsSameName(std::string_view a, std::string_view b);

// Distinct names, numbered from 0 in the order added.
class NameTable {
 public:
  // Returns false, and adds nothing, if the name is already there.
  bool Add(std::string_view name);

  // The name's number; it is added if new.
  int Intern(std::string_view name);

  // The exact name, or else the only one that IsSameName().
  std::optional<int> Find(std::string_view name) const;

  // For a finished table of bones. Where no name matches exactly, Find() will take a bare name that
  // only one bone has, with or without Mixamo's prefix.
  void AcceptBareBoneNames();

  const std::string& operator[](int index) const { return names_[index]; }
  std::span<const std::string> names() const { return names_; }
  int size() const { return static_cast<int>(names_.size()); }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  using Indices = std::unordered_map<std::string, int, Hash, std::equal_to<>>;

  // An alias is a composed name. One that two names share finds neither.
  static void AddAlias(std::string_view alias, int index, Indices& aliases);
  static std::optional<int> FindAlias(std::string_view alias, const Indices& aliases);

  std::vector<std::string> names_;
  Indices indices_;
  Indices composed_aliases_;  // Of the names that are not ASCII.
  Indices bare_aliases_;
};

}  // namespace posewire
