#include "core/query/query_checks.h"

#include <algorithm>
#include <limits>

#include "core/base/messages.h"
#include "core/base/refusals.h"
#include "core/query/query_context.h"

namespace posewire {
namespace {

using TableOf = const NameTable& (*)(const CompiledGraph&);

template <NameTable CompiledGraph::* kTable>
const NameTable& Member(const CompiledGraph& graph) {
  return graph.*kTable;
}

const NameTable& BoneNames(const CompiledGraph& graph) { return graph.rig().bone_names(); }

bool AnyGraphHas(const SessionGraphs& graphs, const std::string& name, TableOf table) {
  const auto has = [&](const GraphHandle& graph) { return table(*graph).Find(name).has_value(); };
  return std::ranges::any_of(graphs.present, has) ||
         std::ranges::any_of(graphs.history.frames(), [&](const auto& frame) {
           return std::ranges::any_of(frame->graphs, has);
         });
}

absl::Status CheckName(const SessionGraphs& graphs, std::string_view field, std::string_view noun,
                       const std::string& name, TableOf table) {
  if (AnyGraphHas(graphs, name, table)) return absl::OkStatus();
  return RefuseName(field, noun, name, table(*graphs.present.front()));
}

absl::Status CheckNames(const SessionGraphs& graphs, std::string_view field, std::string_view noun,
                        const Names& names, TableOf table) {
  for (int i = 0; i < names.size(); ++i) {
    if (!AnyGraphHas(graphs, names[i], table))
      return CheckName(graphs, ItemPath(field, i), noun, names[i], table);
  }
  return absl::OkStatus();
}

absl::Status CheckRequired(std::string_view field, bool present, const v1::Vec3& vector) {
  return present ? Within(field, CheckKnownFields(vector)) : InvalidField(field, "is required");
}

absl::Status CheckOwnForm(const v1::PackedPosesQuery& query, const SessionGraphs& /*graphs*/) {
  if (v1::Encoding_IsValid(query.encoding())) return absl::OkStatus();
  return InvalidField("encoding", "is unknown to this version of Posewire");
}

absl::Status CheckOwnForm(const v1::CurvesQuery& query, const SessionGraphs& graphs) {
  return CheckNames(graphs, "names", "curve", query.names(), Member<&CompiledGraph::curve_names>);
}

absl::Status CheckOwnForm(const v1::SocketsQuery& query, const SessionGraphs& graphs) {
  if (query.space() == v1::SPACE_LOCAL) return InvalidField("space", "must be model or world");
  return CheckNames(graphs, "names", "socket", query.names(), Member<&CompiledGraph::socket_names>);
}

absl::Status CheckOwnForm(const v1::OverlapQuery& query, const SessionGraphs& /*graphs*/) {
  return CheckRequired("center", query.has_center(), query.center());
}

absl::Status CheckOwnForm(const v1::MeleeSweepQuery& query, const SessionGraphs& graphs) {
  POSEWIRE_RETURN_IF_ERROR(
      CheckName(graphs, "socket", "socket", query.socket(), Member<&CompiledGraph::socket_names>));
  if (query.window().empty()) return absl::OkStatus();
  return CheckName(graphs, "window", "window", query.window(),
                   Member<&CompiledGraph::window_names>);
}

template <typename Query>
absl::Status CheckBones(const Query& query, const SessionGraphs& graphs) {
  if (query.lod().empty()) return CheckNames(graphs, "bones", "bone", query.bones(), BoneNames);
  if (!query.bones().empty()) return InvalidField("lod", "cannot be given together with `bones`");
  return CheckName(graphs, "lod", "LOD", query.lod(), Member<&CompiledGraph::lod_names>);
}

// The fields that several kinds share, then the kind's own.
template <typename Query>
absl::Status CheckForm(const Query& query, const SessionGraphs& graphs) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(query));
  if constexpr (requires { query.ignore(); }) {
    POSEWIRE_RETURN_IF_ERROR(Within("ignore", CheckKnownFields(query.ignore())));
  }
  if constexpr (requires { query.space(); }) {
    if (!v1::Space_IsValid(query.space()))
      return InvalidField("space", "must be local, model or world");
  }
  if constexpr (requires { query.direction(); }) {
    POSEWIRE_RETURN_IF_ERROR(CheckRequired("origin", query.has_origin(), query.origin()));
    POSEWIRE_RETURN_IF_ERROR(CheckRequired("direction", query.has_direction(), query.direction()));
  }
  if constexpr (requires { query.bones(); }) POSEWIRE_RETURN_IF_ERROR(CheckBones(query, graphs));
  if constexpr (requires { CheckOwnForm(query, graphs); }) {
    POSEWIRE_RETURN_IF_ERROR(CheckOwnForm(query, graphs));
  }
  return absl::OkStatus();
}

absl::Status CheckTick(std::string_view field, double tick) {
  return std::isfinite(tick) ? absl::OkStatus()
                             : InvalidField(field, "must be finite, but is " + NumberText(tick));
}

template <typename Query>
absl::Status CheckRay(const Query& query) {
  POSEWIRE_RETURN_IF_ERROR(CheckVector("origin", query.origin()));
  POSEWIRE_RETURN_IF_ERROR(CheckVector("direction", query.direction()));
  if (ToVec3(query.direction()) == Vec3{}) return InvalidField("direction", "must not be zero");
  return CheckRange("max_distance", query.max_distance(), 0,
                    std::numeric_limits<double>::infinity());
}

absl::Status CheckSpan(const v1::MeleeSweepQuery& query) {
  POSEWIRE_RETURN_IF_ERROR(CheckTick("from_tick", query.from_tick()));
  POSEWIRE_RETURN_IF_ERROR(CheckTick("to_tick", query.to_tick()));
  if (query.has_from_tick() && query.has_to_tick() && query.from_tick() > query.to_tick()) {
    return InvalidField("from_tick", "must not be after to_tick");
  }
  return CheckRange("rewind_ticks", query.rewind_ticks(), 0, kLargestCoordinate);
}

// The session's own graph may have no hitboxes, so the suggestion comes from all in the match.
[[gnu::cold]] absl::Status RefuseTag(const v1::Ignore& ignore, int index,
                                     const SessionGraphs& graphs) {
  NameTable known = graphs.present.front()->tag_names;
  for (const GraphHandle& graph : graphs.history.newest().graphs) {
    for (const std::string& tag : graph->tag_names.names()) known.Add(tag);
  }
  return RefuseName(ItemPath("ignore.tags", index), "tag", ignore.tags(index), known);
}

template <typename Query>
absl::Status CheckValues(const Query& query, const SessionGraphs& graphs) {
  if constexpr (requires { query.tick(); }) {
    POSEWIRE_RETURN_IF_ERROR(CheckTick("tick", query.tick()));
  } else {
    POSEWIRE_RETURN_IF_ERROR(CheckSpan(query));
  }
  if constexpr (requires { query.radius(); }) {
    POSEWIRE_RETURN_IF_ERROR(CheckRange("radius", query.radius(), 0, kLargestCoordinate));
  }
  if constexpr (requires { query.center(); }) {
    POSEWIRE_RETURN_IF_ERROR(CheckVector("center", query.center()));
  }
  if constexpr (requires { query.direction(); }) POSEWIRE_RETURN_IF_ERROR(CheckRay(query));
  if constexpr (requires { query.ignore(); }) {
    for (int i = 0; i < query.ignore().tags_size(); ++i) {
      if (!AnyGraphHas(graphs, query.ignore().tags(i), Member<&CompiledGraph::tag_names>))
        return RefuseTag(query.ignore(), i, graphs);
    }
  }
  return absl::OkStatus();
}

// Calls `check` with the message of the query's kind.
template <typename Check>
absl::Status CheckKind(const v1::Query& query, Check check) {
#define POSEWIRE_CHECK_QUERY(field) \
  if (query.has_##field()) return Within(#field, check(query.field()));
  POSEWIRE_QUERY_KINDS(POSEWIRE_CHECK_QUERY)
#undef POSEWIRE_CHECK_QUERY
  return InvalidField("", "needs a kind, such as pose or raycast");
}

}  // namespace

absl::Status CheckQueryForm(const v1::Query& query, const SessionGraphs& graphs) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(query));
  return CheckKind(query, [&](const auto& kind) { return CheckForm(kind, graphs); });
}

absl::Status CheckQueryValues(const v1::Query& query, const SessionGraphs& graphs) {
  return CheckKind(query, [&](const auto& kind) { return CheckValues(kind, graphs); });
}

}  // namespace posewire
