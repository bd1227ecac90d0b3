// The ids of rigs or of graphs, with movable names on top.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "core/runtime/base/reason.h"
#include "engine/library/persistent_map.h"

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

// A copy takes constant time. Not thread-safe.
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
  const PersistentMap<Entry>& entries() const { return entries_; }
  // The id of each name.
  const PersistentMap<std::string>& names() const { return ids_; }

  // The id of the item with this id or name, or null.
  const std::string* Get(const std::string& reference) const;
  absl::StatusOr<std::string> Find(const std::string& reference) const;

  std::set<std::string> NamesOf(const std::string& id) const;
  // The id of a graph of this rig, or null.
  const std::string* AnyOfRig(const std::string& rig) const;

  // Adds the item unless its id is there. One that has been put as lasting stays so.
  void Put(const std::string& id, const ItemFacts& facts, bool temporary);
  // The same, but it can also make an item temporary again.
  void Overwrite(const std::string& id, const ItemFacts& facts, bool temporary);
  void Remove(const std::string& id);

  // Points `name` to an item that is there. An empty name changes nothing.
  void SetName(const std::string& name, const std::string& id);
  void RemoveName(const std::string& name);

  // Removes the item if it is temporary and has no name.
  void Sweep(const std::string& id);

 private:
  std::string noun_;
  Reason not_found_;
  PersistentMap<Entry> entries_;
  PersistentMap<std::string> ids_;
  // Graphs' ids, each under its rig's id followed by its own.
  PersistentMap<std::string> by_rig_;
};

}  // namespace posewire
