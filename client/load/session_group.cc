#include "client/load/session_group.h"

#include "core/base/status.h"

namespace posewire::load {

SessionGroup::SessionGroup(Content& content, Client& client, int sessions) : client_(client) {
  for (int i = 0; i < sessions; ++i) {
    sessions_.emplace_back(content, client);
    request_.add_steps();
    reply_.add_replies();
  }
}

absl::Status SessionGroup::Open() {
  for (ScriptedSession& session : sessions_) POSEWIRE_RETURN_IF_ERROR(session.Open());
  return absl::OkStatus();
}

void SessionGroup::Prepare() {
  for (ScriptedSession& session : sessions_) session.Prepare();
}

absl::Status SessionGroup::Step() {
  if (sessions_.size() == 1) return sessions_.front().Step();
  SwapMessages();
  const absl::Status status = client_.StepBatch(request_, &reply_);
  SwapMessages();
  POSEWIRE_RETURN_IF_ERROR(status);
  for (const ScriptedSession& session : sessions_) {
    POSEWIRE_RETURN_IF_ERROR(CheckOutcome(session.reply()));
  }
  return absl::OkStatus();
}

void SessionGroup::SwapMessages() {
  for (int i = 0; i < request_.steps_size(); ++i) {
    sessions_[i].SwapMessages(request_.mutable_steps(i), reply_.mutable_replies(i));
  }
}

}  // namespace posewire::load
