#include "server/recovery/library/listing_records.h"

#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "server/store/failures.h"

// The records are part of the stored layout:
//
//   rig/ID            lasting|temporary SIZE BONES CLIPS
//   graph/ID          lasting|temporary SIZE RIG
//   name/rig/NAME     ID
//   name/graph/NAME   ID
//   version           VERSION EDITED_IN FORK_VERSION
//
// Records under any other key are a later release's, and are left as they are.

namespace posewire {
namespace {

constexpr char kVersionKey[] = "version";

std::string ItemPrefix(const Catalog& catalog) { return catalog.noun() + "/"; }
std::string NamePrefix(const Catalog& catalog) { return "name/" + ItemPrefix(catalog); }

std::string ItemRecord(const Catalog::Entry& entry) {
  const ItemFacts& facts = entry.facts;
  return absl::StrCat(
      entry.temporary ? "temporary " : "lasting ", facts.size, " ",
      facts.rig.empty() ? absl::StrCat(facts.bone_count, " ", facts.clip_count) : facts.rig);
}

std::string VersionRecord(const VersionedListing& listing) {
  return absl::StrCat(listing.version, " ", listing.edited_in, " ", listing.fork_version);
}

// These three are false for a value that makes no sense.

bool ReadItem(const std::string& id, const std::string& value, const Catalog* rigs_of_graphs,
              Catalog& catalog) {
  const std::vector<std::string> words = absl::StrSplit(value, ' ');
  ItemFacts facts;
  if (words.size() < 3 || !absl::SimpleAtoi(words[1], &facts.size)) return false;
  if (rigs_of_graphs != nullptr) {
    facts.rig = words[2];
    if (!rigs_of_graphs->entries().contains(facts.rig)) return false;
  } else if (!absl::SimpleAtoi(words[2], &facts.bone_count) ||
             !absl::SimpleAtoi(words.back(), &facts.clip_count)) {
    return false;
  }
  catalog.Overwrite(id, facts, words[0] == "temporary");
  return ItemRecord(catalog.entries().at(id)) == value;
}

bool ReadName(const std::string& name, const std::string& id, Catalog& catalog) {
  if (name.empty() || !catalog.entries().contains(id)) return false;
  catalog.SetName(name, id);
  return true;
}

bool ReadVersion(const std::string& value, VersionedListing& listing) {
  const std::vector<std::string> words = absl::StrSplit(value, ' ');
  return words.size() == 3 && absl::SimpleAtoi(words[0], &listing.version) &&
         absl::SimpleAtoi(words[1], &listing.edited_in) &&
         absl::SimpleAtoi(words[2], &listing.fork_version);
}

absl::Status DamagedRecord(const std::string& store, const std::string& key,
                           const std::string& value) {
  return StoreDamaged(store, "the library's record " + Quoted(key) + " is " + Quoted(value));
}

absl::Status ReadCatalog(const LibraryIndex& index, const std::string& store,
                         const Catalog* rigs_of_graphs, Catalog& catalog) {
  const std::string items = ItemPrefix(catalog);
  const std::string names = NamePrefix(catalog);
  for (const std::string& key : index.removed_records) {
    if (key.starts_with(items)) catalog.Remove(key.substr(items.size()));
    if (key.starts_with(names)) catalog.RemoveName(key.substr(names.size()));
  }
  for (const auto& [key, value] : index.records) {
    if (!key.starts_with(items)) continue;
    if (ReadItem(key.substr(items.size()), value, rigs_of_graphs, catalog)) continue;
    return DamagedRecord(store, key, value);
  }
  for (const auto& [key, value] : index.records) {
    if (!key.starts_with(names) || ReadName(key.substr(names.size()), value, catalog)) continue;
    return DamagedRecord(store, key, value);
  }
  return absl::OkStatus();
}

void AddChanges(const Catalog& before, const Catalog& after, LibraryChange& change) {
  using Entry = Catalog::Entry;
  after.entries().ForEachChangeSince(
      before.entries(), [&](const std::string& id, const Entry* was, const Entry* is) {
        if (is == nullptr) {
          change.removed_records.push_back(ItemPrefix(after) + id);
          change.unlisted.push_back(id);
        } else if (was == nullptr || ItemRecord(*was) != ItemRecord(*is)) {
          change.set_records[ItemPrefix(after) + id] = ItemRecord(*is);
        }
      });
  after.names().ForEachChangeSince(
      before.names(), [&](const std::string& name, const std::string* was, const std::string* is) {
        if (is == nullptr) {
          change.removed_records.push_back(NamePrefix(after) + name);
        } else if (was == nullptr || *was != *is) {
          change.set_records[NamePrefix(after) + name] = *is;
        }
      });
}

}  // namespace

absl::StatusOr<VersionedListing> DecodeListing(const LibraryIndex& index, const std::string& store,
                                               const VersionedListing& known) {
  VersionedListing listing = index.partial ? known : VersionedListing();
  listing.revision = index.revision;
  listing.rewind = index.rewind;
  POSEWIRE_RETURN_IF_ERROR(ReadCatalog(index, store, nullptr, listing.rigs));
  POSEWIRE_RETURN_IF_ERROR(ReadCatalog(index, store, &listing.rigs, listing.graphs));
  const auto version = index.records.find(kVersionKey);
  if (version == index.records.end() || ReadVersion(version->second, listing)) return listing;
  return DamagedRecord(store, version->first, version->second);
}

LibraryChange ChangeBetween(const VersionedListing& before, const VersionedListing& after,
                            std::span<const Content> contents) {
  LibraryChange change{.base_revision = before.revision};
  AddChanges(before.rigs, after.rigs, change);
  AddChanges(before.graphs, after.graphs, change);
  if (after.version != before.version) change.set_records[kVersionKey] = VersionRecord(after);
  for (const Content& content : contents) {
    if (after.Lists(content.id) && !before.Lists(content.id)) change.listed.push_back(content);
  }
  return change;
}

}  // namespace posewire
