// The replies to recent calls by request id, so that a repeated call takes effect once.
#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <string>

#include "posewire/storage/v1/checkpoint.pb.h"

namespace posewire {

// An empty id is never kept. Not thread-safe.
class ReplyCache {
 public:
  template <typename Reply>
  std::optional<Reply> Find(const std::string& request_id) const {
    if (request_id.empty()) return std::nullopt;
    const auto found = std::ranges::find(answers_, request_id, &Answer::request_id);
    Reply reply;
    if (found == answers_.end() || !reply.ParseFromString(found->reply())) return std::nullopt;
    return reply;
  }

  void Keep(const std::string& request_id, const google::protobuf::Message& reply) {
    if (request_id.empty()) return;
    if (answers_.size() >= kCapacity) answers_.pop_front();
    Answer& answer = answers_.emplace_back();
    answer.set_request_id(request_id);
    answer.set_reply(reply.SerializeAsString());
  }

  // Keeps and gives the reply to the call that made this entry.
  v1::QueueCommandsResponse Keep(const storage::v1::JournalEntry& entry) {
    v1::QueueCommandsResponse reply;
    reply.set_tick(entry.tick());
    Keep(entry.request_id(), reply);
    return reply;
  }

  void Load(const storage::v1::Checkpoint& checkpoint) {
    answers_.assign(checkpoint.answers().begin(), checkpoint.answers().end());
  }
  void Save(storage::v1::Checkpoint* checkpoint) const {
    checkpoint->mutable_answers()->Add(answers_.begin(), answers_.end());
  }

 private:
  using Answer = storage::v1::Checkpoint::Answer;

  static constexpr size_t kCapacity = 256;

  std::deque<Answer> answers_;
};

}  // namespace posewire
