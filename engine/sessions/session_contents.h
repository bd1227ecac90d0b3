// What goes into a hosted session, and what is copied out of one.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/messages/session/message_session.h"
#include "engine/limits/session_limits.h"
#include "engine/sessions/command_queue.h"
#include "engine/sessions/recordings.h"
#include "posewire/storage/v1/checkpoint.pb.h"

namespace posewire {

struct SessionId {
  std::string name;
  // Tells the session from earlier and later ones of the same name. Not 0.
  uint64_t incarnation = 0;
};

// What a snapshot holds.
struct SessionContents {
  std::unique_ptr<MessageSession> session;
  double tick_rate = 0;
  CommandQueue queue;
  SessionMemory memory;
  // Among the server's sessions. Contents that replace others have none, and take over theirs.
  Reservation place;
  // As in `SessionInfo`.
  std::optional<uint32_t> earlier_behavior_version;
};

// A session at one moment. It is quick to take, and is encoded on another thread.
struct SessionCopy {
  // Without the snapshot's state, which `save` gives.
  storage::v1::Checkpoint checkpoint;
  std::function<storage::v1::SessionState()> save;
  v1::SessionInfo info;
  std::vector<GraphHandle> graphs;
  uint64_t memory_bytes = 0;
  // How often the session had been replaced.
  uint64_t replacements = 0;
  // May be null. If not, the function gives the size that the checkpoint is to name.
  std::shared_ptr<LiveRecording> recording;
  std::function<uint64_t()> recording_size;
};

}  // namespace posewire
