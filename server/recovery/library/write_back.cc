#include "server/recovery/library/write_back.h"

#include <algorithm>
#include <set>
#include <string>

namespace posewire {
namespace {

// It goes in one command, and Redis hangs up on one of 1 GiB.
constexpr uint64_t kMostBytesPutBack = uint64_t{512} << 20;

bool HasForked(const VersionedListing& stored, const VersionedListing& known) {
  return stored.rewind != known.rewind && stored.edited_in == stored.rewind;
}

}  // namespace

bool HasLostEdits(const VersionedListing& stored, const VersionedListing& known) {
  if (stored.revision == 0) return known.revision != 0;
  return known.version > (HasForked(stored, known) ? stored.fork_version : stored.version);
}

VersionedListing WithLostEdits(const VersionedListing& stored, const VersionedListing& known,
                               std::span<const Content> loaded) {
  std::set<std::string> loaded_ids;
  for (const Content& content : loaded) loaded_ids.insert(content.id);

  const bool forked = HasForked(stored, known);
  VersionedListing merged = stored;
  if (!forked) static_cast<Listing&>(merged) = {};
  merged.version = std::max(known.version, stored.version + 1);
  uint64_t bytes = 0;
  for (Catalog Listing::* member : {&Listing::rigs, &Listing::graphs}) {
    Catalog& catalog = merged.*member;
    for (const auto& [id, entry] : (known.*member).entries()) {
      if (!entry.facts.rig.empty() && !merged.Lists(entry.facts.rig)) continue;
      if (!stored.Lists(id)) {
        if (!loaded_ids.contains(id) || bytes + entry.facts.size > kMostBytesPutBack) continue;
        bytes += entry.facts.size;
      }
      catalog.Put(id, entry.facts, entry.temporary);
      for (const std::string& name : entry.names) {
        if (!catalog.names().contains(name)) catalog.SetName(name, id);
      }
    }
  }
  merged.SweepTemporaries(stored);
  return merged;
}

}  // namespace posewire
