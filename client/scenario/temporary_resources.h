// Rigs, graphs, sessions and recordings that an engine keeps only for the life of one object.
#pragma once

#include <string>
#include <vector>

#include "posewire/client.h"

namespace posewire {

// Makes rigs, graphs, sessions and recordings under names of its own, and removes them when it is
// destroyed. Rigs and graphs that anyone else has uploaded stay, so any number of instances may
// hold the same content at once.
class TemporaryResources {
 public:
  // `purpose` starts each name, for whoever lists the server's sessions meanwhile.
  TemporaryResources(Client* client, const std::string& purpose);
  ~TemporaryResources();
  TemporaryResources(const TemporaryResources&) = delete;
  TemporaryResources& operator=(const TemporaryResources&) = delete;

  Client& client() const { return client_; }

  absl::StatusOr<v1::RigInfo> UploadRig(v1::Rig rig, const TransferProgress& progress = nullptr);
  absl::StatusOr<v1::GraphInfo> UploadGraph(const std::string& rig_id, const v1::Graph& graph);

  // With `record`, the session is recorded from its start.
  absl::StatusOr<v1::SessionInfo> CreateSession(const std::string& graph_id,
                                                const v1::SessionOptions& options, bool record);

 private:
  // A new name, noted in `list` before it is used in case the reply is lost.
  const std::string& NewName(std::vector<std::string>* list) const;

  Client& client_;
  std::string prefix_;
  std::vector<std::string> rigs_;
  std::vector<std::string> graphs_;
  std::vector<std::string> sessions_;
  std::vector<std::string> recordings_;
};

}  // namespace posewire
