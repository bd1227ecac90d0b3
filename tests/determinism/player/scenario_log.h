// The long scenario as plain data, for a build that has the runtime and nothing else.
#pragma once

#include <string>
#include <vector>
#include "core/runtime/fields.h"
#include "core/runtime/session/session.h"

namespace posewire::test {

struct LoggedQuery {
  enum class Kind : uint8_t {
    kPose,
    kCrowd,
    kCurves,
    kSockets,
    kHitboxes,
    kCast,
    kOverlap,
    kMelee,
    kPacket,
    kState
  };

  Kind kind = Kind::kPose;
  std::optional<double> tick;
  uint64_t character = 0;
  Space space = Space::kModel;
  BoneFormat format = BoneFormat::kTransform;
  Vec3 point;
  Vec3 direction;
  double radius = 0;
  uint64_t baseline_tick = 0;
  std::optional<uint64_t> platform;  // For a sweep, which then rewinds by one tick.
  std::string name;                  // A tag to ignore, or a socket to sweep.

  POSEWIRE_FIELDS(kind, tick, character, space, format, point, direction, radius, baseline_tick,
                  platform, name)
};

struct LoggedStep {
  StepOptions options;
  std::vector<Command> commands;
  std::vector<std::vector<Assignment>> assignments;
  std::vector<std::string> graphs;  // The ids of those in its plan.
  std::vector<std::string> states;
  uint64_t state_hash = 0;  // As the session that was logged gave it.
  std::vector<LoggedQuery> queries;

  POSEWIRE_FIELDS(options, commands, assignments, graphs, states, state_hash, queries)
};

struct ScenarioLog {
  std::vector<std::string> bundles;
  SessionOptions options;
  std::vector<LoggedStep> steps;

  POSEWIRE_FIELDS(bundles, options, steps)
};

}  // namespace posewire::test
