#include "core/query/queries.h"

#include <algorithm>
#include <limits>

#include "core/base/messages.h"
#include "core/base/refusals.h"
#include "core/query/answers.h"

namespace posewire {
namespace {

// Calls X(field) with the name of each kind's field in v1::Query and v1::QueryResult.
// clang-format off
#define POSEWIRE_QUERY_KINDS(X) \
  X(pose) X(packed_poses) X(curves) X(sockets) \
  X(hitboxes) X(raycast) X(sphere_sweep) X(overlap) X(melee_sweep)
// clang-format on

absl::Status CheckTick(std::string_view field, double tick) {
  return std::isfinite(tick) ? absl::OkStatus()
                             : InvalidField(field, "must be finite, but is " + NumberText(tick));
}

absl::Status CheckRequiredVector(std::string_view field, bool present, const v1::Vec3& vector) {
  return present ? CheckVector(field, vector) : InvalidField(field, "is required");
}

class QueryChecker {
 public:
  QueryChecker(std::span<const GraphHandle> graphs, const History& history)
      : graphs_(graphs), history_(history) {}

  absl::Status CheckAny(const v1::Query& query) const {
    POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(query));
#define POSEWIRE_CHECK_QUERY(field) \
  if (query.has_##field()) return Within(#field, CheckWhole(query.field()));
    POSEWIRE_QUERY_KINDS(POSEWIRE_CHECK_QUERY)
#undef POSEWIRE_CHECK_QUERY
    return InvalidField("", "needs a kind, such as pose or raycast");
  }

 private:
  using TableOf = const NameTable& (*)(const CompiledGraph&);

  // The fields that several kinds share, then the kind's own.
  template <typename Query>
  absl::Status CheckWhole(const Query& query) const {
    POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(query));
    if constexpr (requires { query.tick(); })
      POSEWIRE_RETURN_IF_ERROR(CheckTick("tick", query.tick()));
    if constexpr (requires { query.ignore(); }) {
      POSEWIRE_RETURN_IF_ERROR(Within("ignore", CheckKnownFields(query.ignore())));
    }
    if constexpr (requires { query.space(); }) {
      if (!v1::Space_IsValid(query.space()))
        return InvalidField("space", "must be local, model or world");
    }
    if constexpr (requires { query.radius(); }) {
      POSEWIRE_RETURN_IF_ERROR(CheckRange("radius", query.radius(), 0, kLargestCoordinate));
    }
    if constexpr (requires { query.direction(); }) POSEWIRE_RETURN_IF_ERROR(CheckRay(query));
    if constexpr (requires { query.bones(); }) POSEWIRE_RETURN_IF_ERROR(CheckBones(query));
    if constexpr (requires { CheckOwn(query); }) POSEWIRE_RETURN_IF_ERROR(CheckOwn(query));
    return absl::OkStatus();
  }

  template <typename Query>
  static absl::Status CheckRay(const Query& query) {
    POSEWIRE_RETURN_IF_ERROR(CheckRequiredVector("origin", query.has_origin(), query.origin()));
    POSEWIRE_RETURN_IF_ERROR(
        CheckRequiredVector("direction", query.has_direction(), query.direction()));
    if (ToVec3(query.direction()) == Vec3{}) return InvalidField("direction", "must not be zero");
    return CheckRange("max_distance", query.max_distance(), 0,
                      std::numeric_limits<double>::infinity());
  }

  template <typename Query>
  absl::Status CheckBones(const Query& query) const {
    if (query.lod().empty()) {
      return CheckNames(
          "bones", "bone", query.bones(),
          [](const CompiledGraph& g) -> const NameTable& { return g.rig().bone_names(); });
    }
    if (!query.bones().empty()) return InvalidField("lod", "cannot be given together with `bones`");
    return CheckName("lod", "LOD", query.lod(), Member<&CompiledGraph::lod_names>);
  }

  static absl::Status CheckOwn(const v1::PackedPosesQuery& query) {
    if (v1::Encoding_IsValid(query.encoding())) return absl::OkStatus();
    return InvalidField("encoding", "is unknown to this version of Posewire");
  }

  absl::Status CheckOwn(const v1::CurvesQuery& query) const {
    return CheckNames("names", "curve", query.names(), Member<&CompiledGraph::curve_names>);
  }

  absl::Status CheckOwn(const v1::SocketsQuery& query) const {
    if (query.space() == v1::SPACE_LOCAL) return InvalidField("space", "must be model or world");
    return CheckNames("names", "socket", query.names(), Member<&CompiledGraph::socket_names>);
  }

  static absl::Status CheckOwn(const v1::OverlapQuery& query) {
    return CheckRequiredVector("center", query.has_center(), query.center());
  }

  absl::Status CheckOwn(const v1::MeleeSweepQuery& query) const {
    POSEWIRE_RETURN_IF_ERROR(CheckTick("from_tick", query.from_tick()));
    POSEWIRE_RETURN_IF_ERROR(CheckTick("to_tick", query.to_tick()));
    if (query.has_from_tick() && query.has_to_tick() && query.from_tick() > query.to_tick()) {
      return InvalidField("from_tick", "must not be after to_tick");
    }
    POSEWIRE_RETURN_IF_ERROR(
        CheckRange("rewind_ticks", query.rewind_ticks(), 0, kLargestCoordinate));
    POSEWIRE_RETURN_IF_ERROR(
        CheckName("socket", "socket", query.socket(), Member<&CompiledGraph::socket_names>));
    if (query.window().empty()) return absl::OkStatus();
    return CheckName("window", "window", query.window(), Member<&CompiledGraph::window_names>);
  }

  template <NameTable CompiledGraph::* kTable>
  static const NameTable& Member(const CompiledGraph& graph) {
    return graph.*kTable;
  }

  bool AnyGraphHas(const std::string& name, TableOf table) const {
    const auto has = [&](const GraphHandle& graph) { return table(*graph).Find(name).has_value(); };
    return std::ranges::any_of(graphs_, has) ||
           std::ranges::any_of(history_.frames(), [&](const auto& frame) {
             return std::ranges::any_of(frame->graphs, has);
           });
  }

  absl::Status CheckName(std::string_view field, std::string_view noun, const std::string& name,
                         TableOf table) const {
    if (AnyGraphHas(name, table)) return absl::OkStatus();
    return RefuseName(field, noun, name, table(*graphs_.front()));
  }

  absl::Status CheckNames(std::string_view field, std::string_view noun, const Names& names,
                          TableOf table) const {
    for (int i = 0; i < names.size(); ++i) {
      if (!AnyGraphHas(names[i], table))
        return CheckName(ItemPath(field, i), noun, names[i], table);
    }
    return absl::OkStatus();
  }

  std::span<const GraphHandle> graphs_;
  const History& history_;
};

absl::Status AnswerAny(const v1::Query& query, QueryContext& context, v1::QueryResult* result) {
#define POSEWIRE_ANSWER_QUERY(field) \
  if (query.has_##field())           \
    return Within(#field, Answer(query.field(), context, result->mutable_##field()));
  POSEWIRE_QUERY_KINDS(POSEWIRE_ANSWER_QUERY)
#undef POSEWIRE_ANSWER_QUERY
  return absl::InternalError("a query of no kind was not refused");
}

}  // namespace

absl::Status CheckQueries(const Queries& queries, std::span<const GraphHandle> graphs,
                          const History& history) {
  const QueryChecker checker(graphs, history);
  for (int i = 0; i < queries.size(); ++i) {
    if (const absl::Status status = checker.CheckAny(queries[i]); !status.ok()) {
      return Within(ItemPath("queries", i), status);
    }
  }
  return absl::OkStatus();
}

void AnswerQueries(const Queries& queries, QueryContext& context, QueryResults* results) {
  Overwriter writer(results);
  for (int i = 0; i < queries.size(); ++i) {
    v1::QueryResult* result = writer.Next();
    if (const absl::Status status = AnswerAny(queries[i], context, result); !status.ok()) {
      *result->mutable_error() = ToError(Within(ItemPath("queries", i), status));
    }
  }
}

}  // namespace posewire
