// What a library lists at one moment.
#pragma once

#include <cstdint>
#include <string>

#include "engine/library/catalog.h"

namespace posewire {

// Every graph's rig is listed too.
struct Listing {
  // Only for its LibraryPersistence, to tell one listing from another.
  uint64_t revision = 0;
  Catalog rigs{"rig", Reason::kRigNotFound};
  Catalog graphs{"graph", Reason::kGraphNotFound};

  bool Lists(const std::string& id) const;
  void SweepTemporaries();
};

}  // namespace posewire
