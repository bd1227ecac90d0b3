#include "server/limits/callers.h"

#include <algorithm>
#include <utility>

namespace posewire {
namespace {

// A caller may waste this many seconds' worth at once.
constexpr double kSecondsOfWaste = 5;
// A connection has one part in this many of that to itself.
constexpr double kSharesOfWaste = 32;

TokenBucket WasteBucket(double rate) { return {rate, std::max(1.0, rate * kSecondsOfWaste)}; }

}  // namespace

bool TokenBucket::Take(Clock::time_point now) {
  if (now > filled_) {
    const std::chrono::duration<double> passed = now - std::exchange(filled_, now);
    tokens_ = std::min(burst_, tokens_ + rate_ * passed.count());
  }
  if (tokens_ < 1) return false;
  tokens_ -= 1;
  return true;
}

std::shared_ptr<Callers::Connection> Callers::Connect(const std::string& host,
                                                      Clock::time_point now) {
  const MutexLock lock(mutex_);
  std::shared_ptr<Caller>& caller = callers_[host];
  if (caller == nullptr) {
    const auto rate = static_cast<double>(limits_.call_rate);
    caller = std::make_shared<Caller>(
        Caller{{rate, rate}, WasteBucket(static_cast<double>(limits_.wasted_call_rate))});
  }
  return std::make_shared<Connection>(*this, caller, now);
}

void Callers::Sweep(Clock::time_point now) {
  const MutexLock lock(mutex_);
  std::erase_if(callers_, [now](const auto& entry) {
    return entry.second.use_count() == 1 && entry.second->probation_until <= now;
  });
}

Callers::Clock::time_point Callers::Caller::Admit(Clock::time_point now) {
  if (now >= probation_until) return now;
  const bool same_program = !std::exchange(has_reconnected, true) && now < last_ended + kAtOnce;
  return std::max(now, last_ended + (same_program ? long_pause : kPause));
}

Callers::Connection::Connection(Callers& callers, std::shared_ptr<Caller> caller,
                                Clock::time_point now)
    : callers_(callers),
      caller_(std::move(caller)),
      served_from_(caller_->Admit(now)),
      began_on_probation_(now < caller_->probation_until),
      own_waste_(
          WasteBucket(static_cast<double>(callers.limits_.wasted_call_rate) / kSharesOfWaste)) {}

absl::Status Callers::Connection::BeginCall(Clock::time_point now) {
  const Limits& limits = callers_.limits_;
  const MutexLock lock(callers_.mutex_);
  ++unanswered_;
  if (began_on_probation_) ++caller_->unanswered;
  if (ended_ || (OnProbation(now) && caller_->unanswered > kManyUnanswered)) {
    return limits.Refuse(&Limits::wasted_call_rate, "",
                         "this address has just wasted too many calls, and has many more open");
  }
  if (caller_->calls.Take(now)) return absl::OkStatus();
  return limits.Refuse(&Limits::call_rate, "", "this address starts too many calls a second");
}

void Callers::Connection::NoteAnswered() {
  const MutexLock lock(callers_.mutex_);
  Uncount();
}

absl::Status Callers::Connection::NoteUnanswered(Unanswered how, Clock::time_point now) {
  const MutexLock lock(callers_.mutex_);
  const bool wasted = how == Unanswered::kWasted ||
                      (how == Unanswered::kOverloaded && unanswered_ > kManyUnanswered);
  Uncount();
  if (!wasted || ended_) return absl::OkStatus();
  const bool within_callers = caller_->waste.Take(now) && !OnProbation(now);
  const bool within_own = own_waste_.Take(now);
  if (within_callers || within_own) return absl::OkStatus();
  ended_ = true;
  caller_->long_pause = now < caller_->probation_until
                            ? std::min<Clock::duration>(2 * caller_->long_pause, kLongestPause)
                            : kFirstLongPause;
  caller_->has_reconnected = false;
  caller_->last_ended = now;
  caller_->probation_until = now + kProbation;
  return callers_.limits_.Refuse(&Limits::wasted_call_rate, "",
                                 "too many of its calls were cancelled or turned away");
}

void Callers::Connection::Uncount() {
  --unanswered_;
  if (began_on_probation_) --caller_->unanswered;
}

}  // namespace posewire
