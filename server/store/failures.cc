#include "server/store/failures.h"

#include <string>

#include "core/base/names.h"
#include "core/base/status.h"
#include "server/store/store.h"

namespace posewire {
namespace {

absl::Status Trouble(Reason reason, std::string_view store, std::string_view state,
                     std::string_view cause) {
  std::string message = "the store at ";
  message.append(store).append(" ").append(state).append(": ").append(cause);
  return Failure(reason, "", message);
}

}  // namespace

absl::Status StoreUnavailable(std::string_view store, std::string_view cause) {
  return Trouble(Reason::kStoreUnavailable, store, "is unavailable", cause);
}

absl::Status StoreFull(std::string_view store, std::string_view cause) {
  return Trouble(Reason::kStoreFull, store, "is full", cause);
}

absl::Status TooLargeToStore(std::string_view store, std::string_view cause) {
  return Trouble(Reason::kStoreFull, store, "takes nothing so large", cause);
}

absl::Status StoreRefused(std::string_view store, std::string_view cause) {
  return Trouble(Reason::kStoreRefused, store, "refuses access", cause);
}

absl::Status StoreDamaged(std::string_view store, std::string_view cause) {
  return Trouble(Reason::kStoreDamaged, store, "is damaged", cause);
}

absl::Status StoreTooNew(std::string_view store, std::string_view version) {
  return Trouble(Reason::kStoreTooNew, store, "needs a newer Posewire",
                 "its layout is version " + std::string(version) + ", and this release reads " +
                     std::to_string(kStoreLayoutVersion));
}

bool IsStoreTrouble(const absl::Status& status) {
  return !status.ok() && ToError(status).reason().starts_with("STORE_");
}

absl::Status LibraryChanged() {
  return Failure(Reason::kLibraryChanged, "",
                 "another server changed the library meanwhile; try again");
}

absl::Status ContentNotStored(std::string_view id) {
  return Failure(Reason::kContentNotFound, "", "the store has no rig or graph " + Quoted(id));
}

absl::Status SessionNotStored(std::string_view name) {
  return Failure(Reason::kSessionNotFound, "session", "no session " + Quoted(name));
}

absl::Status SessionAlreadyStored(std::string_view name) {
  return Failure(Reason::kSessionExists, "", "there is already a session " + Quoted(name));
}

absl::Status EpochIsStale(std::string_view name, uint64_t stored_epoch) {
  return Failure(Reason::kStaleEpoch, "",
                 "session " + Quoted(name) + " is at epoch " + std::to_string(stored_epoch));
}

absl::Status CheckpointNeeded(std::string_view name) {
  return Failure(Reason::kCheckpointNeeded, "",
                 "the store has lost session " + Quoted(name) + ", and needs its checkpoint");
}

}  // namespace posewire
