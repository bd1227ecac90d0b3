// Immutable items by id, with movable names on top.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {

// `Handle` is a shared pointer to something with an id(). Not thread-safe.
template <typename Handle>
class Catalog {
 public:
  struct Entry {
    Handle item;
    std::set<std::string> names;
    // Nobody has asked for it to stay once it has no names.
    bool temporary = true;
  };

  // `noun`, such as "rig", is also the field that failures name.
  explicit Catalog(std::string noun) : noun_(std::move(noun)) {}

  const std::map<std::string, Entry>& entries() const { return entries_; }

  // The item with this id or name, or null.
  Handle Get(const std::string& reference) const {
    const auto name = ids_.find(reference);
    const auto entry = entries_.find(name == ids_.end() ? reference : name->second);
    return entry == entries_.end() ? nullptr : entry->second.item;
  }

  absl::StatusOr<Handle> Find(const std::string& reference) const {
    if (Handle item = Get(reference)) return item;
    if (reference.empty()) return InvalidField(noun_, "must be a " + noun_ + "'s id or name");
    std::vector<std::string> names;
    names.reserve(ids_.size());
    for (const auto& [name, id] : ids_) names.push_back(name);
    return Failure(absl::StatusCode::kNotFound, absl::AsciiStrToUpper(noun_) + "_NOT_FOUND", noun_,
                   UnknownName(noun_, reference, names));
  }

  std::set<std::string> NamesOf(const std::string& id) const {
    const auto entry = entries_.find(id);
    return entry == entries_.end() ? std::set<std::string>() : entry->second.names;
  }

  // Adds the item unless its id is there, and points `name` to it unless that is empty.
  void Put(const Handle& item, const std::string& name, bool temporary) {
    Entry& entry = entries_.try_emplace(item->id(), Entry{item}).first->second;
    entry.temporary = entry.temporary && temporary;
    if (name.empty()) return;
    RemoveName(name);
    entry.names.insert(name);
    ids_[name] = item->id();
  }

  void RemoveName(const std::string& name) {
    if (const auto old = ids_.extract(name)) entries_.at(old.mapped()).names.erase(name);
  }

  void Remove(const std::string& id) {
    for (const std::string& name : NamesOf(id)) ids_.erase(name);
    entries_.erase(id);
  }

  // Removes the temporary items that have no name, except those with these ids.
  void Sweep(const std::set<std::string>& needed) {
    std::erase_if(entries_, [&](const auto& entry) {
      return entry.second.temporary && entry.second.names.empty() && !needed.contains(entry.first);
    });
  }

 private:
  std::string noun_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, std::string> ids_;
};

}  // namespace posewire
