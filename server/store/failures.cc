#include "server/store/failures.h"

#include <string>

#include "core/base/names.h"
#include "core/base/status.h"
#include "server/store/store.h"

namespace posewire {
namespace {

using absl::StatusCode;

absl::Status Trouble(StatusCode code, std::string_view reason, std::string_view store,
                     std::string_view state, std::string_view cause) {
  std::string message = "the store at ";
  message.append(store).append(" ").append(state).append(": ").append(cause);
  return Failure(code, reason, "", message);
}

}  // namespace

absl::Status StoreUnavailable(std::string_view store, std::string_view cause) {
  return Trouble(StatusCode::kUnavailable, "STORE_UNAVAILABLE", store, "is unavailable", cause);
}

absl::Status StoreFull(std::string_view store, std::string_view cause) {
  return Trouble(StatusCode::kResourceExhausted, "STORE_FULL", store, "is full", cause);
}

absl::Status TooLargeToStore(std::string_view store, std::string_view cause) {
  return Trouble(StatusCode::kResourceExhausted, "STORE_FULL", store, "takes nothing so large",
                 cause);
}

absl::Status StoreRefused(std::string_view store, std::string_view cause) {
  return Trouble(StatusCode::kFailedPrecondition, "STORE_REFUSED", store, "refuses access", cause);
}

absl::Status StoreDamaged(std::string_view store, std::string_view cause) {
  return Trouble(StatusCode::kDataLoss, "STORE_DAMAGED", store, "is damaged", cause);
}

absl::Status StoreTooNew(std::string_view store, std::string_view version) {
  return Trouble(StatusCode::kFailedPrecondition, "STORE_TOO_NEW", store, "needs a newer Posewire",
                 "its layout is version " + std::string(version) + ", and this release reads " +
                     std::to_string(kStoreLayoutVersion));
}

bool IsStoreTrouble(const absl::Status& status) {
  return !status.ok() && ToError(status).reason().starts_with("STORE_");
}

absl::Status LibraryChanged() {
  return Failure(StatusCode::kAborted, "LIBRARY_CHANGED", "",
                 "another server changed the library meanwhile; try again");
}

absl::Status ContentNotStored(std::string_view id) {
  return Failure(StatusCode::kNotFound, "CONTENT_NOT_FOUND", "",
                 "the store has no rig or graph " + Quoted(id));
}

absl::Status SessionNotStored(std::string_view name) {
  return Failure(StatusCode::kNotFound, "SESSION_NOT_FOUND", "session",
                 "no session " + Quoted(name));
}

absl::Status SessionAlreadyStored(std::string_view name) {
  return Failure(StatusCode::kAlreadyExists, "SESSION_EXISTS", "",
                 "there is already a session " + Quoted(name));
}

absl::Status EpochIsStale(std::string_view name, uint64_t stored_epoch) {
  return Failure(StatusCode::kAborted, "STALE_EPOCH", "",
                 "session " + Quoted(name) + " is at epoch " + std::to_string(stored_epoch));
}

absl::Status CheckpointNeeded(std::string_view name) {
  return Failure(StatusCode::kFailedPrecondition, "CHECKPOINT_NEEDED", "",
                 "the store has lost session " + Quoted(name) + ", and needs its checkpoint");
}

}  // namespace posewire
