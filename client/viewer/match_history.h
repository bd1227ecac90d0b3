// The viewer's copy of a match's last minute, made from pose packets. It outlasts the watches that
// fill it, and so a pause, an outage and the session's end.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/viewer/graph_json.h"
#include "client/viewer/shot_log.h"
#include "core/runtime/codec/state_codec.h"
#include "core/runtime/packet/replica.h"
#include "posewire/v1/hosting.pb.h"
#include "posewire/v1/watch.pb.h"

namespace posewire::viewer {

// Not thread-safe.
class MatchHistory {
 public:
  const History& history() const { return history_; }
  ShotLog& shots() { return shots_; }
  // As in Moment.
  uint64_t epoch() const { return epoch_; }
  uint64_t version() const { return version_; }
  const std::vector<std::string>& notices() const { return notices_; }

  const std::map<std::string, KnownGraph>& graphs() const { return graphs_; }
  void AddGraph(const KnownGraph& graph);

  // Gives the request for a new watch, which also asks for the server's own history.
  v1::WatchRequest BeginWatch(const v1::SessionInfo& session);
  // Takes that watch's next message, once its graphs have been added.
  absl::Status Apply(const v1::WatchResponse& update);

  // Packets carry no parameters, weights or montages, so these ask for characters' states: those
  // that the newest tick lacks, the selected one first and the others in turn.
  v1::QueryRequest AskForStates(std::optional<uint64_t> selected);
  void AddStates(v1::QueryRequest request, v1::QueryResponse response);

 private:
  void StartOver(const std::string& why);
  // For a watch's first message. Gives the first tick to take from it.
  uint64_t Join(uint64_t tick);
  void PlaceStates();

  std::map<std::string, KnownGraph> graphs_;
  History history_ = NoHistory();
  ShotLog shots_;
  uint64_t epoch_ = 0;
  uint64_t version_ = 0;
  std::vector<std::string> notices_;

  // As of the last watch that brought a message, and of one that has yet to.
  v1::SessionInfo session_;
  std::optional<v1::SessionInfo> joining_;
  std::optional<Replica> replica_;

  // States whose tick has not arrived yet, oldest first.
  std::deque<std::pair<v1::QueryRequest, v1::QueryResponse>> states_;
  size_t next_asked_ = 0;
  StateCodec codec_;
  CaptureMaker captures_;
};

}  // namespace posewire::viewer
