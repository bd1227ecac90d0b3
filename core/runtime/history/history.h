// A session's recent ticks.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <utility>
#include "core/runtime/base/error.h"
#include "core/runtime/history/frame.h"

namespace posewire {

inline constexpr Time kLongestStep = 60 * kSecond;
// About 200 years, which leaves room to add a step without overflow.
inline constexpr Time kOldestSession = Time{1} << 62;

// Names what an instant's two frames hold.
using InstantKey = std::pair<uint64_t, uint64_t>;

// A tick, or a fraction of the way to the next.
struct Instant {
  InstantKey key() const {
    return {frame->serial(), next != nullptr && fraction > 0 ? next->serial() : 0};
  }

  const Frame* frame = nullptr;
  const Frame* next = nullptr;  // Null at a whole tick.
  double fraction = 0;
};

// Consecutive frames, never fewer than one. Frames that it lets go are reused, unless a copy of the
// history shares them; a copy may be read and destroyed on another thread.
class History {
 public:
  using Frames = std::span<const std::shared_ptr<Frame>>;

  static constexpr size_t kMaxFrames = 8192;

  // Starts with an empty frame. It will keep enough to reach `window` back.
  explicit History(Time window, uint64_t tick = 0, Time time = 0);

  // A copy that shares the frames. Neither may change those.
  History Share() const { return {window_, frames()}; }

  // Adds the frame of the next tick, for the caller to size and fill.
  Frame& Push(Time dt);

  // For a replica: the frame of any tick. If that is new, it and those up to it are added as
  // `missing`. Null if the window has passed it. It must be under kMaxFrames past the newest.
  Frame* Open(uint64_t tick, Time time);

  // Lets go of the frames that the window no longer needs.
  void Trim();

  // Frees the frames before `tick`, which it holds, and those that it kept for reuse.
  void ForgetBefore(uint64_t tick);

  // Lets go of the frames after `tick`, which it holds.
  void RewindTo(uint64_t tick);

  const Frame& oldest() const { return *frames_[first_]; }
  const Frame& newest() const { return *frames_.back(); }
  Frame& newest() { return *frames_.back(); }
  Frames frames() const { return Frames(frames_).subspan(first_); }

  // Null if it does not hold that tick.
  const Frame* Find(uint64_t tick) const;

  // Starts to fetch the frames about any number, if it holds them. A host of many sessions has long
  // since lost them from its cache.
  void Prefetch(double tick) const;
  // The same for those that the next step will write over, and let go.
  void PrefetchForStep() const;

  // Without a tick, the newest. An error names `field`.
  Result<Instant> Locate(std::optional<double> tick, std::string_view field = "tick") const;
  // The same, where a fraction makes no sense.
  Result<const Frame*> LocateWhole(std::optional<double> tick) const;

  // Fails if a frame from `first` to `last` is `missing`. Ticks that it does not hold pass.
  MaybeError CheckArrived(uint64_t first, uint64_t last, std::string_view field) const;

  size_t MemoryBytes() const;

 private:
  History(Time window, Frames frames) : window_(window), frames_(frames.begin(), frames.end()) {}

  std::shared_ptr<Frame> NewFrame(uint64_t tick, Time time);
  void Recycle(std::shared_ptr<Frame>& frame);

  Time window_;
  std::vector<std::shared_ptr<Frame>> frames_;
  size_t first_ = 0;  // Those before it have gone.
  std::vector<std::shared_ptr<Frame>> spare_;
};

}  // namespace posewire
