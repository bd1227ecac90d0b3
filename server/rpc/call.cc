#include "server/rpc/call.h"

#include <chrono>
#include <utility>

#include "core/base/outcome.h"
#include "core/base/status.h"
#include "engine/limits/call_scope.h"
#include "engine/scheduler/alarms.h"
#include "server/rpc/codec.h"
#include "server/rpc/relay.h"
#include "wire/status.h"

namespace posewire {
namespace {

// Anything larger would hold up the other calls on the queue's thread.
constexpr size_t kLargestParsedAtOnce = 64 << 10;
// Anything larger may grow so much in parsing that its size is worked out first.
constexpr size_t kLargestParsedUnseen = 256 << 10;
// Of one connection's jobs that wait for no session, this many run side by side. The rest form one
// line, so that a flood of them takes turns with sessions instead of going ahead of them.
constexpr int kLooseJobsAtOnce = 8;
// Beside work that takes longer, waking a worker for it costs little.
constexpr int64_t kLongestBriefWorkNs = 250'000;
// A game's own queries take far less, so they are still answered while sessions are handed over.
constexpr int64_t kLongestWorkWhileStoppingNs = 250'000'000;

google::protobuf::ArenaOptions ArenaOver(char* first_block, size_t size) {
  google::protobuf::ArenaOptions options;
  options.initial_block = first_block;
  options.initial_block_size = size;
  options.start_block_size = 4 << 10;
  options.max_block_size = 256 << 10;
  return options;
}

std::string_view HeaderOf(const grpc::ServerContext& context, const char* name) {
  const auto header = context.client_metadata().find(name);
  if (header == context.client_metadata().end()) return {};
  return {header->second.data(), header->second.size()};
}

}  // namespace

Call::Call(const Route& route, ServerCall& wire, size_t reused_bytes)
    : route_(route),
      wire_(wire),
      peer_(wire.peer()),
      authorization_(HeaderOf(wire.context(), "authorization")),
      first_block_(new char[reused_bytes]),
      arena_(ArenaOver(first_block_.get(), reused_bytes)),
      ticket_(route.host.traffic, [this](const absl::Status& why) {
        route_.meter.ObserveOutcome(why, peer_, "");
        wire_.context().TryCancel();
      }) {}

Call::~Call() = default;

void Call::Start() {
  absl::Status status = route_.host.authorizer.Admit(authorization_, route_.role, principal_);
  if (status.ok()) status = ticket_.Open(peer_, principal_.watch_serial);
  if (status.ok()) wire_.NoteAdmitted();
  status.ok() ? ReadRequest() : End(status);
}

void Call::OnLastRequest() {
  absl::Status status = CheckStillWanted();
  status.Update(Failure(Reason::kMalformedMessage, "", "no request was sent"));
  End(status);
}

void Call::SendReply() {
  ticket_.HoldReply(reply_.Length());
  wire_.Write(reply_);
}

void Call::SendLastReply() {
  ticket_.HoldReply(reply_.Length());
  wire_.WriteAndFinish(reply_);
}

void Call::End(const absl::Status& status) {
  if (status.ok()) {
    wire_.Finish(grpc::Status::OK);
    return;
  }
  route_.meter.ObserveOutcome(status, peer_, principal_.holder ? principal_.holder->name : "");
  wire_.Finish(ToGrpcStatus(principal_.Discreet(status)));
}

void Call::Post(const std::string& session, Workers::Job job) {
  absl::Status status;
  if (!session.empty()) {
    status = route_.host.workers.Post(session, std::move(job));
  } else {
    // The job may end the call, so it holds the count by itself. No session's name has a newline.
    const std::string line = ticket_.loose_jobs() >= kLooseJobsAtOnce ? "\n" + peer_ : "";
    status = route_.host.workers.Post(
        line, [counted = ticket_.CountLooseJob(), job = std::move(job)] { job(); });
  }
  if (!status.ok()) Fail(status);
}

absl::Status Call::CheckStillWanted() {
  // gRPC tells of a deadline on another thread, which may be late.
  using Clock = std::chrono::system_clock;
  if (const Clock::time_point deadline = wire_.context().deadline();
      deadline != Clock::time_point::max() && deadline <= Clock::now()) {
    return absl::DeadlineExceededError("the call's deadline has passed");
  }
  if (wire_.cancelled()) return absl::CancelledError("the call was cancelled");
  const Authorizer& authorizer = route_.host.authorizer;
  return authorizer.IsCurrent(principal_)
             ? absl::OkStatus()
             : authorizer.Admit(authorization_, route_.role, principal_);
}

absl::Status Call::RunInterruptibly(absl::FunctionRef<absl::Status()> work) {
  work_start_ns_ = NanosecondsNow();
  const CallScope scope(route_.host.quota, [this] {
    if (route_.stopping && NanosecondsNow() - work_start_ns_ > kLongestWorkWhileStoppingNs) {
      return Failure(Reason::kShuttingDown, "", "the server is stopping");
    }
    return CheckStillWanted();
  });
  return work();
}

void Call::ObserveDuration() const { route_.meter.ObserveDuration(NanosecondsNow() - arrival_ns_); }

void Call::OnReadDone(bool ok) {
  arrival_ns_ = NanosecondsNow();
  if (relay_) {
    relay_->PassOn(ok ? &incoming_ : nullptr, ok ? HoldRequest() : absl::OkStatus());
  } else if (ok) {
    Dispatch();
  } else {
    OnLastRequest();
  }
}

void Call::OnWriteDone(bool ok) {
  reply_.Clear();
  ticket_.Release();
  if (relay_) {
    relay_->OnReplySent(ok);
  } else if (ok) {
    OnReplySent();
  } else {
    wire_.Finish(grpc::Status::CANCELLED);
  }
}

absl::Status Call::HoldRequest() {
  const size_t size = incoming_.Length();
  const Limits& limits = route_.host.quota.limits();
  POSEWIRE_RETURN_IF_ERROR(limits.Check(&Limits::message_bytes, "", "the request", size, "bytes"));
  if (route_.role == Role::kWatcher) {
    POSEWIRE_RETURN_IF_ERROR(
        limits.Check(&Limits::watch_request_bytes, "", "the request", size, "bytes"));
  }
  return ticket_.HoldRequest(size);
}

void Call::Dispatch() {
  if (const absl::Status status = HoldRequest(); !status.ok()) {
    Fail(status);
    return;
  }
  if (++requests_ == 1 && route_.session_field != nullptr) first_request_ = incoming_;
  if (incoming_.Length() <= kLargestParsedAtOnce) {
    Parse();
  } else {
    work_is_brief_ = false;
    Post("", [this] { Parse(); });
  }
}

void Call::Parse() {
  absl::Status status;
  if (incoming_.Length() > kLargestParsedUnseen) {
    status = CheckStillWanted();
    if (status.ok()) {
      status = ticket_.HoldRequest(ParsedSize(*route_.method.input_type(), incoming_));
    }
  }
  google::protobuf::Message* request = route_.request_type.New(&arena_);
  if (status.ok()) status = ParseRequest(&incoming_, request);
  std::string session;
  if (status.ok() && route_.session_field != nullptr) {
    session = request->GetReflection()->GetString(*request, route_.session_field);
    status = principal_.CheckSession(session);
  }
  if (!status.ok()) {
    Fail(status);
    return;
  }
  if (!route_.takes_sessions_turn) session.clear();
  // No session's name has a newline. A watch opens outside the turn, so that no step waits for its
  // first poses, but one at a time, since they may be large.
  if (route_.role == Role::kWatcher) session.insert(0, kWatchLinePrefix);
  if (route_.copies_much && route_.copies_much(*request)) session = "\n" + wire_.method();
  // Streams have at least two threads, and this takes at most one of them. The reply goes out after
  // the turn, so that neither this call's next request nor another's finds the turn still taken.
  if (work_is_brief_ && route_.host.workers.TryRunHere(session, [&] { status = Run(*request); })) {
    Conclude(status);
  } else {
    Post(session, [this, request] { Conclude(Run(*request)); });
  }
}

absl::Status Call::Run(const google::protobuf::Message& request) {
  absl::Status status = CheckStillWanted();
  if (status.ok()) status = ticket_.CheckRoomForReply();
  if (status.ok()) {
    status = RunInterruptibly([&] {
      if (first_request_.Valid() && HeaderOf(wire_.context(), Relay::kMark).empty()) {
        owner_ = route_.find_owner(request);
      }
      return owner_.empty() ? Work(request) : absl::OkStatus();
    });
  }
  work_is_brief_ = NanosecondsNow() - work_start_ns_ < kLongestBriefWorkNs;
  arena_.Reset();
  return status;
}

void Call::Conclude(const absl::Status& outcome) {
  if (!outcome.ok()) {
    Fail(outcome);
  } else if (owner_.empty()) {
    first_request_.Clear();
    ticket_.Release();
    Proceed();
  } else {
    route_.meter.ObserveForwarding();
    relay_ = std::make_unique<Relay>(*this, owner_);
    relay_->Start();
  }
}

void Call::Fail(const absl::Status& status) {
  // A client that does not read could otherwise keep all this for as long as it liked.
  incoming_.Clear();
  first_request_.Clear();
  arena_.Reset();
  ticket_.Release();
  ObserveDuration();
  End(status);
}

}  // namespace posewire
