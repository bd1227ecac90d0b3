#include "core/messages/query/query_checks.h"

#include "core/base/messages.h"
#include "core/base/refusals.h"

namespace posewire {
namespace {

absl::Status CheckName(const SessionGraphs& graphs, std::string_view field, std::string_view noun,
                       const std::string& name, NamesOf table) {
  if (graphs.Find(table, name) != nullptr) return absl::OkStatus();
  return RefuseName(field, noun, name, *graphs.present.front().*table);
}

absl::Status CheckNames(const SessionGraphs& graphs, std::string_view field, std::string_view noun,
                        const Names& names, NamesOf table) {
  for (int i = 0; i < names.size(); ++i) {
    if (graphs.Find(table, names[i]) == nullptr)
      return CheckName(graphs, ItemPath(field, i), noun, names[i], table);
  }
  return absl::OkStatus();
}

absl::Status CheckRequired(std::string_view field, bool present, const v1::Vec3& vector) {
  return present ? CheckKnownFields(field, vector) : InvalidField(field, "is required");
}

absl::Status CheckOwnForm(const v1::PackedPosesQuery& query, const SessionGraphs& /*graphs*/) {
  if (v1::Encoding_IsValid(query.encoding())) return absl::OkStatus();
  return InvalidField("encoding", "is unknown to this version of Posewire");
}

absl::Status CheckOwnForm(const v1::CurvesQuery& query, const SessionGraphs& graphs) {
  return CheckNames(graphs, "names", "curve", query.names(), &CompiledGraph::curve_names);
}

absl::Status CheckOwnForm(const v1::SocketsQuery& query, const SessionGraphs& graphs) {
  if (query.space() == v1::SPACE_LOCAL) return InvalidField("space", "must be model or world");
  return CheckNames(graphs, "names", "socket", query.names(), &CompiledGraph::socket_names);
}

absl::Status CheckOwnForm(const v1::OverlapQuery& query, const SessionGraphs& /*graphs*/) {
  return CheckRequired("center", query.has_center(), query.center());
}

absl::Status CheckOwnForm(const v1::MeleeSweepQuery& query, const SessionGraphs& graphs) {
  POSEWIRE_RETURN_IF_ERROR(
      CheckName(graphs, "socket", "socket", query.socket(), &CompiledGraph::socket_names));
  if (query.window().empty()) return absl::OkStatus();
  return CheckName(graphs, "window", "window", query.window(), &CompiledGraph::window_names);
}

template <typename Query>
absl::Status CheckBones(const Query& query, const SessionGraphs& graphs) {
  if (query.lod().empty())
    return CheckNames(graphs, "bones", "bone", query.bones(), &CompiledGraph::bone_names);
  if (!query.bones().empty()) return InvalidField("lod", "cannot be given together with `bones`");
  return CheckName(graphs, "lod", "LOD", query.lod(), &CompiledGraph::lod_names);
}

// The fields that several kinds share, then the kind's own.
template <typename Query>
absl::Status CheckForm(const Query& query, const SessionGraphs& graphs) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(query));
  if constexpr (requires { query.ignore(); }) {
    POSEWIRE_RETURN_IF_ERROR(CheckKnownFields("ignore", query.ignore()));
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

}  // namespace

absl::Status CheckQueryForm(const v1::Query& query, const SessionGraphs& graphs) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(query));
#define POSEWIRE_CHECK_QUERY(field) \
  if (query.has_##field()) return Within(#field, CheckForm(query.field(), graphs));
  POSEWIRE_QUERY_KINDS(POSEWIRE_CHECK_QUERY)
#undef POSEWIRE_CHECK_QUERY
  return InvalidField("", "needs a kind, such as pose or raycast");
}

}  // namespace posewire
