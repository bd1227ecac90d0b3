#include "client/mocap/contacts.h"

#include <algorithm>

namespace posewire {
namespace {

// Leg lengths above the joint's lowest.
constexpr double kContactHeight = 0.08;
// Leg lengths a second; a running foot may also slip by a share of the body's speed.
constexpr double kContactSpeed = 0.4;
constexpr double kSlipShare = 0.2;
// Seconds. A briefer step or lift is noise.
constexpr double kBriefestContact = 0.06;
constexpr double kBriefestLift = 0.12;

// Turns each run of `value` that is shorter than `frames` into its opposite, but at the ends.
void DropBriefRuns(bool value, double frames, std::vector<bool>& flags) {
  for (auto run = flags.begin(); run != flags.end();) {
    const auto after = std::find(run, flags.end(), !*run);
    const bool inner = run != flags.begin() && after != flags.end();
    if (*run == value && inner && static_cast<double>(after - run) < frames) {
      std::fill(run, after, !value);
    }
    run = after;
  }
}

}  // namespace

std::vector<bool> FindContacts(const Take& take, int side) {
  const auto velocity = [&](int frame, auto point) {
    const int before = std::max(frame - 1, 0);
    const int after = std::min(frame + 1, take.size() - 1);
    return (point(take.frames[after]) - point(take.frames[before])) /
           ((after - before) * take.interval);
  };
  std::vector<bool> contacts(take.size());
  for (int joint = 0; joint < 2; ++joint) {
    const auto place = [&](const TakeFrame& frame) { return frame.feet[side][joint]; };
    std::vector<double> heights(take.size());
    for (int i = 0; i < take.size(); ++i) heights[i] = place(take.frames[i]).y;
    const double lowest = Quantile(heights, 0.05);
    const double low = Quantile(heights, 0.2);
    std::vector<double> x;
    std::vector<double> z;
    for (int i = 0; i < take.size(); ++i) {
      if (heights[i] > low) continue;
      x.push_back(velocity(i, place).x);
      z.push_back(velocity(i, place).z);
    }
    const Vec3 floor{Quantile(x, 0.5), 0, Quantile(z, 0.5)};
    for (int i = 0; i < take.size(); ++i) {
      const Vec3 body = velocity(i, [](const TakeFrame& frame) { return frame.ground.position; });
      const double limit = kContactSpeed * take.leg_length + kSlipShare * Length(body - floor);
      if (heights[i] < lowest + kContactHeight * take.leg_length &&
          Length(velocity(i, place) - floor) < limit) {
        contacts[i] = true;
      }
    }
  }
  DropBriefRuns(false, kBriefestLift / take.interval, contacts);
  DropBriefRuns(true, kBriefestContact / take.interval, contacts);
  return contacts;
}

}  // namespace posewire
