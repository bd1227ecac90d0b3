// The C API's rays, sweeps and overlaps.

#include "core/runtime/query/hit_queries.h"

#include "core/runtime/c_api/handles.h"

namespace posewire::c_api {
namespace {

bool HasTag(const pw_history& history, const char* tag) {
  const auto has_it = [&](const GraphHandle& graph) {
    return graph->tag_names.Find(tag).has_value();
  };
  return std::ranges::any_of(history.graphs, has_it) ||
         std::ranges::any_of(history.history->frames(), [&](const std::shared_ptr<Frame>& frame) {
           return std::ranges::any_of(frame->graphs, has_it);
         });
}

MaybeError ToFilter(const pw_ignore& ignore, pw_history& history, HitFilter& filter) {
  if (auto error = CheckArray("ignore.characters", ignore.characters, ignore.character_count)) {
    return error;
  }
  if (MaybeError error = CheckArray("ignore.tags", ignore.tags, ignore.tag_count)) return error;
  history.tags.clear();
  for (const char* tag : std::span(ignore.tags, ignore.tag_count)) {
    if (MaybeError error = CheckPointer("ignore.tags", tag)) return error;
    if (!HasTag(history, tag)) {
      return Error{Reason::kUnknownName, "ignore.tags", "no graph has the tag {}", tag};
    }
    history.tags.emplace_back(tag);
  }
  filter = {{ignore.characters, ignore.character_count}, history.tags};
  return std::nullopt;
}

template <typename Query>
MaybeError GiveHits(pw_history& history, Query query, const pw_ignore* ignore, pw_hit* out,
                    size_t capacity, size_t* count) {
  if (ignore != nullptr) {
    if (MaybeError error = ToFilter(*ignore, history, query.ignore)) return error;
  }
  QueryContext context = history.BeginQuery();
  const Result<std::span<const Hit>> hits = FindHits(query, context);
  if (!hits.ok()) return hits.error();
  return GiveList(hits->size(), out, capacity, count, [&](size_t i) {
    const Hit& hit = (*hits)[i];
    const Instant& instant = hit.target.instant;
    pw_hit item{NameOf(hit.character(), hit.target.graph(), *hit.hitbox), hit.contact.distance,
                hit.order, static_cast<double>(instant.frame->tick) + instant.fraction};
    if constexpr (requires { query.tick; }) item.tick = *query.tick;
    Put(hit.contact.point, item.point);
    Put(hit.contact.normal, item.normal);
    return item;
  });
}

}  // namespace

extern "C" {

pw_status pw_query_cast(pw_history* history, double tick, const float origin[3],
                        const float direction[3], double radius, double max_distance,
                        const pw_ignore* ignore, pw_hit* out, size_t capacity, size_t* count,
                        pw_error* error) {
  return Call(history, error, [&] {
    if (MaybeError wrong = CheckPointer("origin", origin)) return wrong;
    if (MaybeError wrong = CheckPointer("direction", direction)) return wrong;
    return GiveHits(*history,
                    CastQuery{tick, ToVec3(origin), ToVec3(direction), radius, max_distance},
                    ignore, out, capacity, count);
  });
}

pw_status pw_query_overlap(pw_history* history, double tick, const float center[3], double radius,
                           const pw_ignore* ignore, pw_hit* out, size_t capacity, size_t* count,
                           pw_error* error) {
  return Call(history, error, [&] {
    if (MaybeError wrong = CheckPointer("center", center)) return wrong;
    return GiveHits(*history, OverlapQuery{tick, ToVec3(center), radius}, ignore, out, capacity,
                    count);
  });
}

pw_status pw_query_melee_sweep(pw_history* history, const pw_melee_sweep* sweep,
                               const pw_ignore* ignore, pw_hit* out, size_t capacity, size_t* count,
                               pw_error* error) {
  return Call(history, error, [&] {
    if (MaybeError wrong = CheckPointer("sweep", sweep)) return wrong;
    if (MaybeError wrong = CheckPointer("socket", sweep->socket)) return wrong;
    return GiveHits(
        *history,
        MeleeSweepQuery{.character = sweep->character,
                        .socket = sweep->socket,
                        .window = sweep->window != nullptr ? sweep->window : "",
                        .from_tick = sweep->from_tick,
                        .to_tick = sweep->to_tick,
                        .rewind_ticks = sweep->rewind_ticks,
                        .platform = sweep->platform != nullptr ? std::optional(*sweep->platform)
                                                               : std::nullopt},
        ignore, out, capacity, count);
  });
}

}  // extern "C"
}  // namespace posewire::c_api
