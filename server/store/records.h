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
  // Then it has only the records that have been set or removed since the reader's revision.
  bool partial = false;
  std::vector<std::string> removed_records;
  // Marks the last time that the store was found to have lost writes; 0 if it never was.
  uint64_t rewind = 0;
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
};

struct Checkpoint {
  std::string state;
  // A few bytes for lists.
  std::string summary;
  // What `state` cannot be restored without.
  std::vector<Content> needs;
  // It includes the journal's entries up to this one, which the store then drops.
  uint64_t journal_serial = 0;
};

// Changes that follow a session's checkpoint, by serial number.
using Journal = std::map<uint64_t, std::string>;

struct SessionWrite {
  Lease lease;
  // Without this or `journal`, the write only renews the lease.
  std::optional<Checkpoint> checkpoint;
  // The session may expire this long after the write. Zero: never.
  std::chrono::milliseconds lifetime{0};
  // Leaves the session without an owner, which ends the lease.
  bool release = false;
  // Entries to add, in a write without a checkpoint.
  Journal journal;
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
  // The claimant will go on from the checkpoint, rather than from its own memory.
  bool loads = false;
};

struct StoredSession {
  // The latest. Its owner is empty after a release.
  Lease lease;
  std::string summary;
  // Only a claim fills these three in.
  std::string state;
  Journal journal;
  // Earlier claims that have loaded this checkpoint. Only a shared store counts them.
  uint64_t loads = 0;
  // Since it was last created, claimed or written, or its owner's last heartbeat, by the store's
  // clock.
  std::chrono::milliseconds silence{0};
  // Set if the store has lost writes since the session's last one, so that this may be an old copy:
  // how long ago that was noticed.
  std::optional<std::chrono::milliseconds> since_rewind;
};

// The answer to a heartbeat. While it stays the same, so do all the owner's leases.
struct LeaseChanges {
  bool operator==(const LeaseChanges& other) const = default;

  // As in LibraryIndex.
  uint64_t rewind = 0;
  // How many sessions others have taken from the owner.
  uint64_t taken = 0;
};

}  // namespace posewire
