// The steps that a writer keeps, in case the server loses them.
#pragma once

#include <grpcpp/support/slice.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "posewire/v1/session.pb.h"

namespace posewire {

// Holds the steps after base() up to last(): back to the last checkpoint but one, since a store may
// lose its last write. Not thread-safe.
class ReplayLog {
 public:
  // Starts at a state of the session. Past `max_bytes`, the oldest steps go.
  ReplayLog(uint64_t sequence, const std::string& hash, size_t max_bytes);

  uint64_t base() const { return base_; }
  uint64_t last() const { return base_ + steps_.size(); }

  // The serialised request that made the step after last().
  void Append(grpc::Slice request);
  const grpc::Slice& request(uint64_t sequence) const { return Step(sequence).request; }

  // Takes note of a step's reply. False if it differs from what an earlier one said of that step.
  bool NoteReply(const v1::StepResponse& reply);
  // The same for the hash of a state alone.
  bool NoteHash(uint64_t sequence, const std::string& hash);

  // For a server of another behaviour version, whose hashes need not be the same.
  void ForgetHashes();

  // Keeps no steps from now on.
  void StopKeeping() { max_bytes_ = 0; }

 private:
  // What is compared for steps that come without a hash.
  struct Outline {
    uint64_t tick = 0;
    int events = 0;
    int command_errors = 0;

    bool operator==(const Outline&) const = default;
  };

  struct Entry {
    grpc::Slice request;
    std::optional<Outline> outline;
    std::optional<uint64_t> hash;
  };

  Entry& Step(uint64_t sequence) { return steps_[sequence - base_ - 1]; }
  const Entry& Step(uint64_t sequence) const { return steps_[sequence - base_ - 1]; }
  void NameGraphsById(Entry& step, const v1::Receipt& receipt);
  void DropOldest();

  uint64_t base_;
  std::optional<uint64_t> base_hash_;
  uint64_t checkpoint_;
  std::deque<Entry> steps_;
  size_t bytes_ = 0;
  size_t max_bytes_;
};

}  // namespace posewire
