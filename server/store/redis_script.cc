#include "server/store/redis_script.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "common/naming.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "redis_store_script.h"
#include "server/store/failures.h"
#include "server/store/stamp.h"
#include "server/store/store.h"

namespace posewire {
namespace {

// Those that redis_main.lua takes.
constexpr size_t kLeadingWords = 8;

std::string Padded(uint64_t number) { return absl::StrFormat("%020u", number); }

absl::Status RefuseLayout(const std::string& place, const std::string& version) {
  int number = 0;
  if (absl::SimpleAtoi(version, &number) && number > kStoreLayoutVersion) {
    return StoreTooNew(place, version);
  }
  return StoreDamaged(place, "its layout's version is " + Quoted(version));
}

}  // namespace

ScriptCall::ScriptCall(const char* operation, bool writes)
    : writes_(writes), words_(kLeadingWords) {
  Text(operation);
}

ScriptCall& ScriptCall::Text(std::string text) {
  words_.push_back(std::move(text));
  return *this;
}

ScriptCall& ScriptCall::Number(uint64_t number) { return Text(Padded(number)); }

ScriptCall& ScriptCall::List(const std::vector<std::string>& texts) {
  Count(texts.size());
  words_.insert(words_.end(), texts.begin(), texts.end());
  return *this;
}

ScriptCall& ScriptCall::Offer(const std::vector<Content>& contents) {
  Count(contents.size());
  for (const Content& content : contents) {
    Text(content.id);
    offered_[content.id] = &content;
  }
  return *this;
}

uint64_t ScriptReply::Number() {
  uint64_t number = 0;
  return absl::SimpleAtoi(Text(), &number) ? number : 0;
}

StoredSession ScriptReply::Session() {
  StoredSession session{
      .lease = {.session = Text(), .incarnation = Number(), .epoch = Number(), .owner = Text()},
      .summary = Text(),
      .silence = std::chrono::milliseconds(Number())};
  if (int64_t since = 0; absl::SimpleAtoi(Text(), &since)) session.since_rewind.emplace(since);
  return session;
}

RedisScript::RedisScript(const RedisSettings& settings, bool restarts_lose_writes)
    : place_(settings.url.Describe()),
      restarts_lose_writes_(restarts_lose_writes),
      caller_(MakeUpName("caller")),
      pool_(settings, kRedisStoreScript) {}

absl::StatusOr<ScriptReply> RedisScript::Run(ScriptCall& call) {
  while (true) {
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply, RunOnce(call));
    if (reply.outcome() != "missing") return reply;
    while (reply.HasMore()) {
      const auto content = call.offered_.extract(reply.Text());
      if (!content) return StoreDamaged(place_, "it asks for unknown content");
      call.Text(content.key()).Text(content.mapped()->bytes());
    }
  }
}

absl::StatusOr<ScriptReply> RedisScript::RunOnce(ScriptCall& call) {
  const uint64_t stamp = RandomStamp();
  MutexLock lock(mutex_);
  const uint64_t serial = ++last_call_;
  std::array<std::string, kLeadingWords> leading = {std::to_string(kStoreLayoutVersion),
                                                    Padded(stamp),
                                                    caller_,
                                                    Padded(serial),
                                                    Padded(last_write_),
                                                    std::to_string(rewind_),
                                                    call.writes_ ? "1" : "0",
                                                    restarts_lose_writes_ ? "1" : "0"};
  lock.Unlock();
  std::ranges::move(leading, call.words_.begin());

  POSEWIRE_ASSIGN_OR_RETURN(RedisReply words, pool_.Evaluate(call.words_));
  ScriptReply reply(std::move(words));
  if (reply.outcome() == "layout") return RefuseLayout(place_, reply.Text());
  lock.Lock();
  rewind_ = std::max(rewind_, reply.rewind());
  if (call.writes_) last_write_ = std::max(last_write_, serial);
  return reply;
}

}  // namespace posewire
