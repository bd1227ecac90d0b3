// A session's recent ticks.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/history/frame.h"

namespace posewire {

// A tick, or a fraction of the way to the next.
struct Instant {
  const Frame* frame = nullptr;
  const Frame* next = nullptr;  // Null at a whole tick.
  double fraction = 0;
};

// Consecutive frames, never fewer than one. Frames that it lets go are reused.
class History {
 public:
  static constexpr size_t kMaxFrames = 8192;

  // Starts with an empty frame. It will keep enough to reach `window` back.
  explicit History(Time window, uint64_t tick = 0, Time time = 0);

  // Adds the empty frame of the next tick.
  Frame& Push(Time dt);

  // Lets go of the frames that the window no longer needs.
  void Trim();

  // Lets go of the frames after `tick`, which it holds.
  void RewindTo(uint64_t tick);

  const Frame& oldest() const { return *frames_.front(); }
  const Frame& newest() const { return *frames_.back(); }
  Frame& newest() { return *frames_.back(); }
  std::span<const std::unique_ptr<Frame>> frames() const { return frames_; }

  // Null if it does not hold that tick.
  const Frame* Find(uint64_t tick) const;

  // Without a tick, the newest. Fails with OUT_OF_RANGE, naming `field`.
  absl::StatusOr<Instant> Locate(std::optional<double> tick, std::string_view field = "tick") const;

  size_t MemoryBytes() const;

 private:
  void Recycle(std::unique_ptr<Frame> frame);

  Time window_;
  std::vector<std::unique_ptr<Frame>> frames_;
  std::vector<std::unique_ptr<Frame>> spare_;
};

}  // namespace posewire
