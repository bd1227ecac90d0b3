#include "core/compiler/graph/probe_linker.h"

#include <algorithm>

namespace posewire {
namespace {

struct ProbeSignature {
  const char* name;
  size_t least;
  size_t most;
  const char* usage;
};

constexpr std::array<ProbeSignature, 8> kProbeSignatures = {{
    {"curve", 1, 1, "curve('name')"},
    {"dt", 0, 0, "dt()"},
    {"in_state", 2, 2, "in_state('machine', 'state')"},
    {"in_window", 1, 1, "in_window('name')"},
    {"montage_playing", 1, 1, "montage_playing('name')"},
    {"scale", 0, 0, "scale()"},
    {"state_time", 0, 1, "state_time() or state_time('machine')"},
    {"time_remaining", 0, 1, "time_remaining() or time_remaining('node')"},
}};

Field<double> WatchCurve(int id, CompiledGraph& graph) {
  for (const WatchedCurve& watched : graph.watched_curves) {
    if (watched.id == id) return watched.field;
  }
  const Field<double> field{
      graph.layout.values.Add({"", "curve." + graph.curve_names[id]}, true, kAnyNumber)};
  graph.watched_curves.push_back({id, field});
  return field;
}

}  // namespace

std::span<const std::string> ProbeLinker::Names() {
  static const auto* const names = [] {
    auto* list = new std::vector<std::string>;
    for (const ProbeSignature& signature : kProbeSignatures) list->emplace_back(signature.name);
    return list;
  }();
  return *names;
}

absl::StatusOr<uint32_t> ProbeLinker::Add(const ProbeSite& site, std::string_view function,
                                          std::span<const std::string> arguments) {
  for (const ProbeSignature& signature : kProbeSignatures) {
    if (signature.name == function &&
        (arguments.size() < signature.least || arguments.size() > signature.most)) {
      return absl::InvalidArgumentError(std::string("write ") + signature.usage);
    }
  }
  pending_.push_back(
      {site.field, std::string(function), {arguments.begin(), arguments.end()}, site.machine});
  return pending_.size() - 1;
}

void ProbeLinker::Link() {
  for (const PendingProbe& probe : pending_) {
    graph_.probes.push_back(LinkProbe(probe).value_or(ProbeCall{}));
  }
}

std::optional<ProbeCall> ProbeLinker::LinkProbe(const PendingProbe& probe) {
  if (probe.function == "dt") return ProbeCall{ProbeCall::Kind::kDt};
  if (probe.function == "montage_playing") {
    const auto montage =
        problems_.Find(probe.field, "montage", probe.arguments[0], graph_.montage_names);
    if (!montage) return std::nullopt;
    return ProbeCall{ProbeCall::Kind::kMontagePlaying, *montage};
  }
  if (probe.function == "scale")
    return ProbeCall{ProbeCall::Kind::kField, static_cast<int>(graph_.scale.index)};
  if (probe.function == "in_window") {
    const auto name =
        problems_.Find(probe.field, "window", probe.arguments[0], graph_.window_names);
    if (!name) return std::nullopt;
    return ProbeCall{ProbeCall::Kind::kInWindow, *name};
  }
  if (probe.function == "curve") {
    const auto id = problems_.Find(probe.field, "curve", probe.arguments[0], graph_.curve_names);
    if (!id) return std::nullopt;
    return ProbeCall{ProbeCall::Kind::kField, static_cast<int>(WatchCurve(*id, graph_).index)};
  }
  return LinkNodeProbe(probe);
}

std::optional<ProbeCall> ProbeLinker::LinkNodeProbe(const PendingProbe& probe) {
  if (probe.arguments.empty() && probe.machine == kNone) {
    problems_.Fail(probe.field, probe.function + "() needs a node's id outside a state machine");
    return std::nullopt;
  }
  const std::optional<int> index =
      probe.arguments.empty()
          ? probe.machine
          : problems_.Find(probe.field, "node", probe.arguments[0], graph_.node_ids);
  if (!index) return std::nullopt;
  if (probe.function == "time_remaining") return ProbeCall{ProbeCall::Kind::kTimeRemaining, *index};

  const GraphNode& node = graph_.nodes[*index];
  if (node.switching == nullptr) {
    problems_.Fail(probe.field, probe.function + " needs a state machine or a selector, but " +
                                    Quoted(node.id) + " is a " + node.kind);
    return std::nullopt;
  }
  if (probe.function == "state_time") return ProbeCall{ProbeCall::Kind::kStateTime, *index};

  NameTable states;
  for (const Child& child : node.children) states.Add(child.label);
  const std::optional<int> state = problems_.Find(probe.field, "state", probe.arguments[1], states);
  if (!state) return std::nullopt;
  return ProbeCall{ProbeCall::Kind::kInState, *index, *state};
}

}  // namespace posewire
