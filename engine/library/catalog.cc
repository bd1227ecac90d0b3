#include "engine/library/catalog.h"

#include <vector>

#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {

const std::string* Catalog::Get(const std::string& reference) const {
  if (const auto name = ids_.find(reference); name != ids_.end()) return &name->second;
  const auto entry = entries_.find(reference);
  return entry == entries_.end() ? nullptr : &entry->first;
}

absl::StatusOr<std::string> Catalog::Find(const std::string& reference) const {
  if (const std::string* id = Get(reference)) return *id;
  if (reference.empty()) return InvalidField(noun_, "must be a " + noun_ + "'s id or name");
  std::vector<std::string> names;
  names.reserve(ids_.size());
  for (const auto& [name, id] : ids_) names.push_back(name);
  return Failure(not_found_, noun_, UnknownName(noun_, reference, names));
}

std::set<std::string> Catalog::NamesOf(const std::string& id) const {
  const auto entry = entries_.find(id);
  return entry == entries_.end() ? std::set<std::string>() : entry->second.names;
}

void Catalog::Put(const std::string& id, const ItemFacts& facts, bool temporary) {
  Entry& entry = entries_.try_emplace(id, Entry{facts}).first->second;
  entry.temporary = entry.temporary && temporary;
}

void Catalog::Remove(const std::string& id) {
  for (const std::string& name : NamesOf(id)) ids_.erase(name);
  entries_.erase(id);
}

void Catalog::SetName(const std::string& name, const std::string& id) {
  if (name.empty()) return;
  RemoveName(name);
  entries_.at(id).names.insert(name);
  ids_[name] = id;
}

void Catalog::RemoveName(const std::string& name) {
  if (const auto old = ids_.extract(name)) entries_.at(old.mapped()).names.erase(name);
}

void Catalog::Sweep(const std::set<std::string>& needed) {
  std::erase_if(entries_, [&](const auto& entry) {
    return entry.second.temporary && entry.second.names.empty() && !needed.contains(entry.first);
  });
}

}  // namespace posewire
