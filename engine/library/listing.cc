#include "engine/library/listing.h"

namespace posewire {

bool Listing::Lists(const std::string& id) const {
  return rigs.entries().contains(id) || graphs.entries().contains(id);
}

void Listing::SweepTemporaries(const Listing& earlier) {
  using Entry = Catalog::Entry;
  const Listing edited = *this;
  const auto sweep_rig = [this](const std::string& id, const Entry* /*was*/, const Entry* /*is*/) {
    if (graphs.AnyOfRig(id) == nullptr) rigs.Sweep(id);
  };
  edited.graphs.entries().ForEachChangeSince(
      earlier.graphs.entries(), [&](const std::string& id, const Entry* was, const Entry* is) {
        graphs.Sweep(id);
        sweep_rig((is != nullptr ? is : was)->facts.rig, nullptr, nullptr);
      });
  edited.rigs.entries().ForEachChangeSince(earlier.rigs.entries(), sweep_rig);
}

}  // namespace posewire
