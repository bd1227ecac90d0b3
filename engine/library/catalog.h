// The ids of rigs or of graphs, with movable names on top.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "core/runtime/base/reason.h"

namespace posewire {

// What a list says of an item, so that listing loads nothing.
struct ItemFacts {
  uint64_t size = 0;
  // Of a rig.
  uint32_t bone_count = 0;
  uint32_t clip_count = 0;
  // Of a graph: its rig's id.
  std::string rig;
};

// Not thread-safe.
class Catalog {
 public:
  struct Entry {
    ItemFacts facts;
    std::set<std::string> names;
    // Nobody has asked for it to stay once it has no names.
    bool temporary = true;
  };

  // `noun`, such as "rig", is also the field that failures name.
  Catalog(std::string noun, Reason not_found) : noun_(std::move(noun)), not_found_(not_found) {}

  const std::string& noun() const { return noun_; }
  const std::map<std::string, Entry>& entries() const { return entries_; }

  // The id of the item with this id or name, or null.
  const std::string* Get(const std::string& reference) const;
  absl::StatusOr<std::string> Find(const std::string& reference) const;

  std::set<std::string> NamesOf(const std::string& id) const;

  // Adds the item unless its id is there. One that has been put as lasting stays so.
  void Put(const std::string& id, const ItemFacts& facts, bool temporary);
  void Remove(const std::string& id);

  // Points `name` to an item that is there. An empty name changes nothing.
  void SetName(const std::string& name, const std::string& id);
  void RemoveName(const std::string& name);

  // Removes the temporary items that have no name, except those with these ids.
  void Sweep(const std::set<std::string>& needed);

 private:
  std::string noun_;
  Reason not_found_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, std::string> ids_;
};

}  // namespace posewire
