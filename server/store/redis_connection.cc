#include "server/store/redis_connection.h"

#include <hiredis.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <limits>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "server/store/failures.h"

namespace posewire {
namespace {

// Redis gets a further millisecond to copy and save each of so many bytes.
constexpr size_t kBytesPerMillisecond = 20'000;
constexpr size_t kMostBytesAroundWord = 32;

timeval AsTimeval(std::chrono::milliseconds time) {
  return {.tv_sec = time.count() / 1000, .tv_usec = time.count() % 1000 * 1000};
}

void Flatten(const redisReply& reply, RedisReply& words) {
  if (reply.type == REDIS_REPLY_ARRAY) {
    for (const redisReply* item : std::span(reply.element, reply.elements)) Flatten(*item, words);
  } else if (reply.type == REDIS_REPLY_INTEGER) {
    words.push_back(std::to_string(reply.integer));
  } else {
    words.emplace_back(std::string_view(reply.str, reply.len));
  }
}

// The file's first line, as any editor saves it.
absl::StatusOr<std::string> PasswordIn(const std::filesystem::path& file, std::string_view place) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::ifstream stream(file);
  if (!stream) {
    return StoreRefused(place, "cannot read the password file " + file.string() + ": " +
                                   std::generic_category().message(errno));
  }
  std::string password;
  std::getline(stream, password);
  if (password.starts_with(kByteOrderMark)) password.erase(0, kByteOrderMark.size());
  if (password.ends_with('\r')) password.pop_back();
  if (password.empty()) return StoreRefused(place, file.string() + " holds no password");
  return password;
}

}  // namespace

RedisConnection::RedisConnection(redisContext* context, const RedisSettings& settings)
    : context_(context, redisFree), place_(settings.url.Describe()), timeout_(settings.timeout) {}

absl::StatusOr<std::unique_ptr<RedisConnection>> RedisConnection::Open(
    const RedisSettings& settings) {
  const RedisUrl& url = settings.url;
  redisContext* context =
      redisConnectWithTimeout(url.host.c_str(), url.port, AsTimeval(settings.timeout));
  if (context == nullptr) return StoreUnavailable(url.Describe(), "no memory for a connection");
  std::unique_ptr<RedisConnection> connection(new RedisConnection(context, settings));
  if (context->err != 0) return StoreUnavailable(url.Describe(), context->errstr);
  redisEnableKeepAlive(context);
  if (url.tls) {
    redisSetTimeout(context, AsTimeval(settings.timeout));
    POSEWIRE_ASSIGN_OR_RETURN(connection->tls_,
                              RedisTls::Start(context->fd, url.host, settings.tls, url.Describe()));
  }

  POSEWIRE_RETURN_IF_ERROR(connection->LogIn(settings));
  if (url.database != 0) {
    const std::string number = std::to_string(url.database);
    POSEWIRE_ASSIGN_OR_RETURN(const Answer answer, connection->Ask({"SELECT", number}));
    if (answer.error.starts_with("ERR")) {
      return StoreRefused(url.Describe(), "database " + number + ": " + answer.error);
    }
    if (!answer.error.empty()) return connection->Explain(answer.error);
  }
  return connection;
}

absl::Status RedisConnection::LogIn(const RedisSettings& settings) {
  std::string password = settings.url.password;
  if (!settings.password_file.empty()) {
    POSEWIRE_ASSIGN_OR_RETURN(password, PasswordIn(settings.password_file, place_));
  }
  const std::string& user = settings.url.user;
  if (password.empty()) {
    if (user.empty()) return absl::OkStatus();
    return StoreRefused(place_, "there is a user but no password; a password follows a colon");
  }
  std::vector<std::string> command = {"AUTH", password};
  if (!user.empty()) command.insert(command.begin() + 1, user);
  POSEWIRE_ASSIGN_OR_RETURN(const Answer answer, Ask(command));
  if (answer.error.empty()) return absl::OkStatus();
  // Redis's own words are left out, since some of its errors repeat the arguments.
  if (absl::StrContains(answer.error, "max number of clients")) {
    return StoreUnavailable(place_, "it has too many clients");
  }
  return StoreRefused(place_, absl::StrContains(answer.error, "without any password")
                                  ? "a password is given, but Redis has none"
                                  : "the user or the password is wrong");
}

absl::StatusOr<RedisReply> RedisConnection::Evaluate(const char* script,
                                                     std::span<const std::string> arguments) {
  Answer answer;
  if (!script_hash_.empty()) {
    POSEWIRE_ASSIGN_OR_RETURN(answer, Ask({"EVALSHA", script_hash_, "0"}, arguments));
  }
  if (script_hash_.empty() || answer.error.starts_with("NOSCRIPT")) {
    POSEWIRE_ASSIGN_OR_RETURN(answer, Ask({"SCRIPT", "LOAD", script}));
    if (answer.reply.size() != 1) return Explain(answer.error);
    script_hash_ = answer.reply.front();
    POSEWIRE_ASSIGN_OR_RETURN(answer, Ask({"EVALSHA", script_hash_, "0"}, arguments));
  }
  if (!answer.error.empty()) return Explain(answer.error);
  return std::move(answer.reply);
}

absl::StatusOr<std::optional<RedisReply>> RedisConnection::TryCommand(
    const std::vector<std::string>& words) {
  POSEWIRE_ASSIGN_OR_RETURN(Answer answer, Ask(words));
  return answer.error.empty() ? std::optional(std::move(answer.reply)) : std::nullopt;
}

bool RedisConnection::WasClosed() const {
  pollfd socket = {.fd = context_->fd, .events = POLLIN};
  return poll(&socket, 1, 0) != 0;
}

// hiredis would send with write(), which raises SIGPIPE if Redis has gone.
absl::Status RedisConnection::Send(std::span<const std::string> head,
                                   std::span<const std::string> tail) {
  std::vector<const char*> words;
  std::vector<size_t> sizes;
  size_t total = 0;
  for (const auto part : {head, tail}) {
    for (const std::string& word : part) {
      words.push_back(word.data());
      sizes.push_back(word.size());
      total += word.size() + kMostBytesAroundWord;
    }
  }
  // hiredis adds the sizes up in an int, and does not check it.
  if (total > std::numeric_limits<int>::max() - kMostBytesAroundWord) {
    return TooLargeToStore(place_, "a command must be under 2 GiB");
  }
  char* text = nullptr;
  const auto size =
      redisFormatCommandArgv(&text, static_cast<int>(words.size()), words.data(), sizes.data());
  const std::unique_ptr<char, void (*)(char*)> owner(text, redisFreeCommand);
  if (size < 0) return StoreUnavailable(place_, "no memory for a command");

  std::string_view rest(text, size);
  const std::chrono::milliseconds allowance(rest.size() / kBytesPerMillisecond);
  redisSetTimeout(context_.get(), AsTimeval(timeout_ + allowance));
  while (!rest.empty()) {
    const ssize_t sent =
        tls_ ? tls_->Send(rest) : send(context_->fd, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      rest.remove_prefix(sent);
    } else if (errno == EPIPE || errno == ECONNRESET) {
      // Redis says why before it hangs up on a command, and reading finds that out.
      break;
    } else if (errno != EINTR) {
      return Broken(errno);
    }
  }
  return absl::OkStatus();
}

absl::Status RedisConnection::Receive() {
  std::array<char, 16 << 10> buffer{};
  const ssize_t size =
      tls_ ? tls_->Receive(buffer) : recv(context_->fd, buffer.data(), buffer.size(), 0);
  if (size < 0) return errno == EINTR ? absl::OkStatus() : Broken(errno);
  if (size == 0) return StoreUnavailable(place_, "it closed the connection");
  // A failure is the reader's next answer.
  redisReaderFeed(context_->reader, buffer.data(), size);
  return absl::OkStatus();
}

absl::StatusOr<RedisConnection::Answer> RedisConnection::Ask(const std::vector<std::string>& head,
                                                             std::span<const std::string> tail) {
  POSEWIRE_RETURN_IF_ERROR(Send(head, tail));
  void* received = nullptr;
  while (received == nullptr) {
    POSEWIRE_RETURN_IF_ERROR(Receive());
    if (redisReaderGetReply(context_->reader, &received) != REDIS_OK) {
      return StoreUnavailable(place_, context_->reader->errstr);
    }
  }
  const std::unique_ptr<redisReply, void (*)(void*)> reply(static_cast<redisReply*>(received),
                                                           freeReplyObject);
  Answer answer;
  if (reply->type == REDIS_REPLY_ERROR) {
    answer.error.assign(reply->str, reply->len);
  } else {
    Flatten(*reply, answer.reply);
  }
  return answer;
}

absl::Status RedisConnection::Explain(const std::string& error) const {
  const auto says = [&](const char* words) { return absl::StrContains(error, words); };
  // Redis ends an error from inside a script with the script's hash and line.
  const std::string cause = error.substr(0, error.rfind(" script: "));
  if (says("OOM ") || says("No space left") || says("File too large")) {
    return StoreFull(place_, cause);
  }
  if (says("invalid bulk length")) {
    return TooLargeToStore(place_, "the value is over its proto-max-bulk-len");
  }
  if (says("NOAUTH") || says("unauthenticated")) return StoreRefused(place_, "it needs a password");
  if (says("NOPERM") || says("The user executing the script") || says("ACL failure") ||
      says("DENIED")) {
    return StoreRefused(place_, cause);
  }
  if (says("WRONGTYPE")) return StoreDamaged(place_, cause);
  return StoreUnavailable(place_, cause);
}

absl::Status RedisConnection::Broken(int error_number) const {
  // Under TLS 1.3, a Redis that will not take the client's certificate says so only now.
  if (tls_ && error_number == EPROTO) {
    return absl::StrContains(tls_->fault(), "alert") ? StoreRefused(place_, "TLS: " + tls_->fault())
                                                     : StoreUnavailable(place_, tls_->fault());
  }
  if (error_number != EAGAIN) {
    return StoreUnavailable(place_, std::generic_category().message(error_number));
  }
  return StoreUnavailable(place_, absl::StrCat("no answer within ", timeout_.count(), " ms"));
}

}  // namespace posewire
