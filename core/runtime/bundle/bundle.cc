#include "core/runtime/bundle/bundle.h"

#include "core/runtime/base/hash.h"
#include "core/runtime/base/version.h"
#include "core/runtime/bundle/archive.h"
#include "node_kinds.h"

namespace posewire {
namespace {

constexpr std::string_view kMagic = "PWBUNDLE";

// Between the magic and the body. Its own layout never changes.
struct Header {
  uint32_t layout = 0;
  uint32_t behaviour_version = 0;
  uint64_t body_size = 0;
  uint64_t body_hash = 0;

  POSEWIRE_FIELDS(layout, behaviour_version, body_size, body_hash)
};

std::string VersionsText(uint32_t layout, uint32_t behaviour_version) {
  return "layout " + std::to_string(layout) + " and behaviour version " +
         std::to_string(behaviour_version);
}

// `reader` has just read the header.
MaybeError CheckHeader(const Header& header, const ByteReader& reader) {
  if (!reader.ran_out() &&
      (header.layout != kBundleLayout || header.behaviour_version != kBehaviourVersion)) {
    return Error{Reason::kWrongBundleVersion, "",
                 "the bundle has " + VersionsText(header.layout, header.behaviour_version) +
                     ", but this runtime needs " + VersionsText(kBundleLayout, kBehaviourVersion) +
                     "; build it again with the same release"};
  }
  if (reader.ran_out() || reader.rest().size() < header.body_size) {
    return Error{Reason::kFileCutOff, "", "the bundle is cut off"};
  }
  if (reader.rest().size() > header.body_size || HashText(reader.rest()) != header.body_hash) {
    return Error{Reason::kFileDamaged, "", "the bundle is damaged: it fails its checksum"};
  }
  return std::nullopt;
}

template <typename Type, typename Direction>
bool TransferNodeAs(GraphNode& node, Direction& archive) {
  if constexpr (Direction::kReads) node.SetBehaviour(std::make_unique<Type>());
  archive(static_cast<Type&>(*node.behaviour));
  return true;
}

// False for a kind that this build lacks.
template <typename Direction>
bool TransferNode(GraphNode& node, Direction& archive) {
#define POSEWIRE_TRANSFER_NODE(name, Type) \
  if (node.kind == #name) return TransferNodeAs<Type>(node, archive);
  POSEWIRE_NODE_KINDS(POSEWIRE_TRANSFER_NODE)
#undef POSEWIRE_TRANSFER_NODE
  return false;
}

template <typename Direction>
bool TransferGraph(CompiledGraph& graph, Direction& archive) {
  archive(graph);
  return std::ranges::all_of(graph.nodes,
                             [&](GraphNode& node) { return TransferNode(node, archive); });
}

}  // namespace

std::string WriteBundle(const CompiledGraph& graph) {
  ByteWriter body;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): a writer changes nothing.
  TransferGraph(const_cast<CompiledGraph&>(graph), body);
  Header header{kBundleLayout, kBehaviourVersion, body.bytes().size(), HashText(body.bytes())};
  ByteWriter head;
  head(header);
  return std::string(kMagic) + head.bytes() + body.bytes();
}

Result<GraphHandle> LoadBundle(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, kMagic.size());
  if (!kMagic.starts_with(start)) return Error{Reason::kWrongFileKind, "", "this is not a bundle"};
  ByteReader reader(bytes.substr(start.size()));
  Header header;
  reader(header);
  if (const MaybeError error = CheckHeader(header, reader)) return *error;

  auto graph = std::make_shared<CompiledGraph>();
  if (!TransferGraph(*graph, reader) || reader.ran_out() || !reader.rest().empty()) {
    return Error{Reason::kWrongBundleVersion, "",
                 "the bundle's contents are not laid out as this runtime's; build it again"};
  }
  for (const GraphNode& node : graph->nodes) {
    const auto* control = dynamic_cast<const PoseControl*>(node.behaviour.get());
    if (control != nullptr) graph->poses.controls.push_back(control);
  }
  return GraphHandle(std::move(graph));
}

}  // namespace posewire
