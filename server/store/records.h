// What a store holds: the library's index, contents, and sessions. It keeps a content while the
// library lists its id or a session's checkpoint needs it, and no longer.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/content.h"

namespace posewire {

// The library's index is a set of small records, which listing_records.cc lays out.
struct LibraryIndex {
  // Differs after every change; 0 until the first.
  uint64_t revision = 0;
  std::map<std::string, std::string> records;
};

struct LibraryChange {
  // The revision that the change was worked out from.
  uint64_t base_revision = 0;
  std::map<std::string, std::string> set_records;
  std::vector<std::string> removed_records;
  // The contents that the library begins and ceases to list.
  std::vector<Content> listed;
  std::vector<std::string> unlisted;
};

// One process's right to write one session, until another claims it.
struct Lease {
  std::string session;
  // Tells the session from earlier and later ones of the same name. Not 0.
  uint64_t incarnation = 0;
  uint64_t epoch = 0;
  // Not empty. The store only compares it.
  std::string owner;
  // Set by the store, which by this tells a session that was removed from one that it has lost.
  uint64_t generation = 0;
};

struct Checkpoint {
  std::string state;
  // A few bytes for lists.
  std::string summary;
  // What `state` cannot be restored without.
  std::vector<Content> needs;
};

struct SessionWrite {
  Lease lease;
  // Without one, the write only renews the lease.
  std::optional<Checkpoint> checkpoint;
  // The session may expire this long after the write. Zero: never.
  std::chrono::milliseconds lifetime{0};
  // Leaves the session without an owner, which ends the lease.
  bool release = false;
};

struct SessionClaim {
  std::string session;
  std::string owner;
  // Must be above the stored epoch. 0 takes the next one.
  uint64_t epoch = 0;
  // Unless 0, these must equal what is stored.
  uint64_t if_incarnation = 0;
  uint64_t if_epoch = 0;
  // As in SessionWrite.
  std::chrono::milliseconds lifetime{0};
};

struct StoredSession {
  // The latest. Its owner is empty after a release.
  Lease lease;
  std::string summary;
  // Only a claim fills this in.
  std::string state;
  // Since it was last created, claimed or written, by the store's clock.
  std::chrono::milliseconds silence{0};
};

}  // namespace posewire
