// Calls to the Lua script that is the store in Redis. redis_common.lua describes their form.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/mutex.h"
#include "server/store/records.h"
#include "server/store/redis_pool.h"

namespace posewire {

// One operation and its arguments.
class ScriptCall {
 public:
  static ScriptCall Read(const char* operation) { return ScriptCall(operation, false); }
  static ScriptCall Write(const char* operation) { return ScriptCall(operation, true); }

  ScriptCall& Text(std::string text);
  ScriptCall& Count(uint64_t count) { return Text(std::to_string(count)); }
  ScriptCall& Number(uint64_t number);
  ScriptCall& Flag(bool flag) { return Text(flag ? "1" : "0"); }
  ScriptCall& List(const std::vector<std::string>& texts);
  // Sends the ids alone, and the bytes if the script asks for them. `contents` must outlive this.
  ScriptCall& Offer(const std::vector<Content>& contents);

 private:
  friend class RedisScript;

  ScriptCall(const char* operation, bool writes);

  bool writes_;
  // They begin with room for the words that RedisScript fills in.
  std::vector<std::string> words_;
  std::map<std::string, const Content*> offered_;
};

// Reads a reply's words in order. Past the end they are empty.
class ScriptReply {
 public:
  explicit ScriptReply(RedisReply words) : words_(std::move(words)) {
    rewind_ = Number();
    outcome_ = Text();
  }

  uint64_t rewind() const { return rewind_; }
  const std::string& outcome() const { return outcome_; }
  bool HasMore() const { return next_ < words_.size(); }

  std::string Text() { return HasMore() ? std::move(words_[next_++]) : ""; }
  uint64_t Number();
  StoredSession Session();

 private:
  RedisReply words_;
  size_t next_ = 0;
  uint64_t rewind_ = 0;
  std::string outcome_;
};

// Each call says which of this object's writes was last acknowledged, by which the script notices
// that Redis has lost some. Thread-safe.
class RedisScript {
 public:
  // With `restarts_lose_writes`, each restart of Redis counts as a rewind.
  RedisScript(const RedisSettings& settings, bool restarts_lose_writes);

  const std::string& place() const { return place_; }
  absl::StatusOr<ScriptReply> Run(ScriptCall& call);

 private:
  absl::StatusOr<ScriptReply> RunOnce(ScriptCall& call);

  const std::string place_;
  const bool restarts_lose_writes_;
  const std::string caller_;
  RedisPool pool_;

  Mutex mutex_;
  uint64_t last_call_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t last_write_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t rewind_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace posewire
