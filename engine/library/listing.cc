#include "engine/library/listing.h"

#include <set>

namespace posewire {

bool Listing::Lists(const std::string& id) const {
  return rigs.entries().contains(id) || graphs.entries().contains(id);
}

void Listing::SweepTemporaries() {
  graphs.Sweep({});
  std::set<std::string> rigs_in_use;
  for (const auto& [id, entry] : graphs.entries()) rigs_in_use.insert(entry.facts.rig);
  rigs.Sweep(rigs_in_use);
}

}  // namespace posewire
