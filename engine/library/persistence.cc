#include "engine/library/persistence.h"

#include "core/base/status.h"

namespace posewire {

ListingHandle InMemoryListing::Known() const {
  const MutexLock lock(mutex_);
  return listing_;
}

absl::StatusOr<ListingHandle> InMemoryListing::Edit(const ListingEdit& edit,
                                                    std::span<const Content> /*contents*/) {
  const MutexLock editing(edit_mutex_);
  // Held to the end, so that it is freed outside `mutex_`.
  const ListingHandle base = Known();
  auto next = std::make_shared<Listing>(*base);
  POSEWIRE_RETURN_IF_ERROR(edit(*next));
  next->SweepTemporaries(*base);
  const MutexLock lock(mutex_);
  return listing_ = next;
}

}  // namespace posewire
