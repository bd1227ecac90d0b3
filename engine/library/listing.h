// What a library lists at one moment.
#pragma once

#include <string>

#include "engine/library/catalog.h"

namespace posewire {

// Every graph's rig is listed too. A copy takes constant time.
struct Listing {
  Catalog rigs{"rig", Reason::kRigNotFound};
  Catalog graphs{"graph", Reason::kGraphNotFound};

  bool Lists(const std::string& id) const;
  // Removes the temporary items that have lost their last name or use since it was `earlier`.
  void SweepTemporaries(const Listing& earlier);
};

}  // namespace posewire
