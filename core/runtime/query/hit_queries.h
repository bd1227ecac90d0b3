// Raycasts, sweeps and overlaps. Each gives at most one hit for each character, nearest first, and
// fails for a wrong number. The hits last until the next query.
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include "core/runtime/query/query_context.h"

namespace posewire {

// What a query passes through.
struct HitFilter {
  std::span<const uint64_t> characters;
  std::span<const std::string_view> tags;  // Hitboxes with any of these.
};

// A ray, or with a radius a moving sphere.
struct CastQuery {
  std::optional<double> tick;  // The latest, if it is left out.
  Vec3 origin;
  Vec3 direction;  // Of any length above 0.
  double radius = 0;
  double max_distance = std::numeric_limits<double>::infinity();
  HitFilter ignore;
};

struct OverlapQuery {
  std::optional<double> tick;
  Vec3 center;
  double radius = 0;
  HitFilter ignore;
};

// It has names rather than indices, since its character may change graph within the span.
struct MeleeSweepQuery {
  uint64_t character = 0;
  std::string_view socket;
  std::string_view window;           // If given, only the time in which that is open counts.
  std::optional<double> from_tick;   // By default, one before `to_tick`.
  std::optional<double> to_tick;     // By default, the latest.
  double rewind_ticks = 0;           // How far the targets are set back.
  std::optional<uint64_t> platform;  // A character with which the socket is set back too.
  HitFilter ignore;
};

Result<std::span<const Hit>> FindHits(const CastQuery& query, QueryContext& context);
Result<std::span<const Hit>> FindHits(const OverlapQuery& query, QueryContext& context);
// These come earliest first.
Result<std::span<const Hit>> FindHits(const MeleeSweepQuery& query, QueryContext& context);

}  // namespace posewire
