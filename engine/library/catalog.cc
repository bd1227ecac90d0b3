#include "engine/library/catalog.h"

#include "core/base/status.h"
#include "engine/library/missing_name.h"

namespace posewire {

const std::string* Catalog::Get(const std::string& reference) const {
  if (const std::string* id = ids_.Find(reference)) return id;
  const auto entry = entries_.lower_bound(reference);
  return entry != entries_.end() && entry->first == reference ? &entry->first : nullptr;
}

absl::StatusOr<std::string> Catalog::Find(const std::string& reference) const {
  constexpr size_t kMostSuggestions = 256;
  if (const std::string* id = Get(reference)) return *id;
  if (reference.empty()) return InvalidField(noun_, "must be a " + noun_ + "'s id or name");
  return Failure(not_found_, noun_, MissingName(noun_, reference, ids_, kMostSuggestions));
}

std::set<std::string> Catalog::NamesOf(const std::string& id) const {
  const Entry* entry = entries_.Find(id);
  return entry == nullptr ? std::set<std::string>() : entry->names;
}

const std::string* Catalog::AnyOfRig(const std::string& rig) const {
  const auto first = by_rig_.lower_bound(rig);
  return first != by_rig_.end() && first->first.starts_with(rig) ? &first->second : nullptr;
}

void Catalog::Put(const std::string& id, const ItemFacts& facts, bool temporary) {
  const Entry* entry = entries_.Find(id);
  if (entry == nullptr || entry->temporary) Overwrite(id, facts, temporary);
}

void Catalog::Overwrite(const std::string& id, const ItemFacts& facts, bool temporary) {
  if (!facts.rig.empty()) by_rig_.Set(facts.rig + id, id);
  entries_.Set(id, {facts, NamesOf(id), temporary});
}

void Catalog::Remove(const std::string& id) {
  const Entry* entry = entries_.Find(id);
  if (entry == nullptr) return;
  for (const std::string& name : entry->names) ids_.Erase(name);
  by_rig_.Erase(entry->facts.rig + id);
  entries_.Erase(id);
}

void Catalog::SetName(const std::string& name, const std::string& id) {
  if (name.empty()) return;
  RemoveName(name);
  Entry entry = entries_.at(id);
  entry.names.insert(name);
  entries_.Set(id, std::move(entry));
  ids_.Set(name, id);
}

void Catalog::RemoveName(const std::string& name) {
  const std::string* id = ids_.Find(name);
  if (id == nullptr) return;
  Entry entry = entries_.at(*id);
  entry.names.erase(name);
  entries_.Set(*id, std::move(entry));
  ids_.Erase(name);
}

void Catalog::Sweep(const std::string& id) {
  const Entry* entry = entries_.Find(id);
  if (entry != nullptr && entry->temporary && entry->names.empty()) Remove(id);
}

}  // namespace posewire
