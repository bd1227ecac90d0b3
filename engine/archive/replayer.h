// The session that a recording's records make.
#pragma once

#include <memory>

#include "absl/status/status.h"
#include "core/messages/session/message_session.h"
#include "engine/archive/sources.h"
#include "engine/library/library.h"
#include "posewire/storage/v1/archive.pb.h"

namespace posewire {

class Replayer {
 public:
  // Takes a snapshot or a step, in the order of the file. A step overwrites `reply`.
  absl::Status Apply(const storage::v1::Record& record, v1::StepResponse* reply);

  // Valid once a snapshot has been applied.
  const MessageSession& session() const { return *session_; }

 private:
  // The server that recorded the steps accepted them, under limits that may have been raised.
  Quota quota_{HighestLimits()};
  Library library_{quota_};
  UnpackedSources sources_{library_};
  std::unique_ptr<MessageSession> session_;
};

}  // namespace posewire
