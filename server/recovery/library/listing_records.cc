#include "server/recovery/library/listing_records.h"

#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/names.h"
#include "server/store/failures.h"

// The records are part of the stored layout:
//
//   rig/ID            lasting|temporary SIZE BONES CLIPS
//   graph/ID          lasting|temporary SIZE RIG
//   name/rig/NAME     ID
//   name/graph/NAME   ID
//
// Records under any other key are a later release's, and are left as they are.

namespace posewire {
namespace {

using Records = std::map<std::string, std::string>;

Records Encode(const Listing& listing) {
  Records records;
  for (const Catalog* catalog : {&listing.rigs, &listing.graphs}) {
    for (const auto& [id, entry] : catalog->entries()) {
      const ItemFacts& facts = entry.facts;
      records[absl::StrCat(catalog->noun(), "/", id)] = absl::StrCat(
          entry.temporary ? "temporary " : "lasting ", facts.size, " ",
          facts.rig.empty() ? absl::StrCat(facts.bone_count, " ", facts.clip_count) : facts.rig);
      for (const std::string& name : entry.names) {
        records[absl::StrCat("name/", catalog->noun(), "/", name)] = id;
      }
    }
  }
  return records;
}

// Calls `visit(rest of the key, value)` for the records whose keys begin with `prefix`.
template <typename Visit>
void ForEachUnder(const Records& records, const std::string& prefix, const Visit& visit) {
  for (auto record = records.lower_bound(prefix);
       record != records.end() && record->first.starts_with(prefix); ++record) {
    visit(record->first.substr(prefix.size()), record->second);
  }
}

// Passes over what it cannot read.
void DecodeInto(const Records& records, const Catalog* rigs_of_graphs, Catalog& catalog) {
  ForEachUnder(records, catalog.noun() + "/", [&](const std::string& id, const std::string& value) {
    const std::vector<std::string> words = absl::StrSplit(value, ' ');
    ItemFacts facts;
    if (words.size() < 3 || !absl::SimpleAtoi(words[1], &facts.size)) return;
    if (rigs_of_graphs != nullptr) {
      facts.rig = words[2];
      if (!rigs_of_graphs->entries().contains(facts.rig)) return;
    } else if (!absl::SimpleAtoi(words[2], &facts.bone_count) ||
               !absl::SimpleAtoi(words.back(), &facts.clip_count)) {
      return;
    }
    catalog.Put(id, facts, words[0] == "temporary");
  });
  ForEachUnder(records, "name/" + catalog.noun() + "/",
               [&](const std::string& name, const std::string& id) {
                 if (catalog.entries().contains(id)) catalog.SetName(name, id);
               });
}

bool IsOfKnownKind(std::string_view key) {
  if (key.starts_with("name/")) key.remove_prefix(std::string_view("name/").size());
  return key.starts_with("rig/") || key.starts_with("graph/");
}

}  // namespace

absl::StatusOr<Listing> DecodeListing(const LibraryIndex& index, const std::string& store) {
  Listing listing{.revision = index.revision};
  DecodeInto(index.records, nullptr, listing.rigs);
  DecodeInto(index.records, &listing.rigs, listing.graphs);
  // Whatever was passed over or misread does not come back the same.
  Records understood = Encode(listing);
  for (const auto& [key, value] : index.records) {
    if (!IsOfKnownKind(key) || understood[key] == value) continue;
    return StoreDamaged(store, "the library's record " + Quoted(key) + " is " + Quoted(value));
  }
  return listing;
}

LibraryChange ChangeBetween(const Listing& before, const Listing& after,
                            std::span<const Content> contents) {
  LibraryChange change{.base_revision = before.revision, .set_records = Encode(after)};
  for (const auto& [key, value] : Encode(before)) {
    const auto kept = change.set_records.find(key);
    if (kept == change.set_records.end()) {
      change.removed_records.push_back(key);
    } else if (kept->second == value) {
      change.set_records.erase(kept);
    }
  }
  for (const Content& content : contents) {
    if (after.Lists(content.id) && !before.Lists(content.id)) change.listed.push_back(content);
  }
  for (const Catalog* catalog : {&before.rigs, &before.graphs}) {
    for (const auto& [id, entry] : catalog->entries()) {
      if (!after.Lists(id)) change.unlisted.push_back(id);
    }
  }
  return change;
}

}  // namespace posewire
