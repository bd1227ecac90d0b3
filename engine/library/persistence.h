// How a library is kept, and the way that keeps nothing.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "common/content.h"
#include "common/mutex.h"
#include "engine/library/listing.h"

namespace posewire {

using ListingHandle = std::shared_ptr<const Listing>;
using ListingEdit = std::function<absl::Status(Listing&)>;

// Thread-safe.
class LibraryPersistence {
 public:
  virtual ~LibraryPersistence() = default;

  // The last listing that was seen. Never waits.
  virtual ListingHandle Known() const = 0;

  // Brings Known() up to date with changes that were made elsewhere.
  virtual absl::Status CatchUp() = 0;

  // Has `edit` change a copy of the latest listing, sweeps that, and keeps and returns it. If
  // another change came first, `edit` runs again. `contents` has whatever it adds.
  virtual absl::StatusOr<ListingHandle> Edit(const ListingEdit& edit,
                                             std::span<const Content> contents) = 0;

  // The bytes of a rig or a graph that is not loaded. Fails with NOT_FOUND if they are not kept.
  virtual absl::StatusOr<std::string> ReadContent(const std::string& id) = 0;
};

// The listing lasts as long as the object, and contents as long as they are loaded.
class InMemoryListing final : public LibraryPersistence {
 public:
  ListingHandle Known() const override;
  absl::Status CatchUp() override { return absl::OkStatus(); }
  absl::StatusOr<ListingHandle> Edit(const ListingEdit& edit,
                                     std::span<const Content> contents) override;
  absl::StatusOr<std::string> ReadContent(const std::string& id) override {
    return absl::NotFoundError(id);
  }

 private:
  // Held for a whole edit, which readers do not wait for.
  Mutex edit_mutex_;
  mutable Mutex mutex_;
  ListingHandle listing_ ABSL_GUARDED_BY(mutex_) = std::make_shared<Listing>();
};

}  // namespace posewire
