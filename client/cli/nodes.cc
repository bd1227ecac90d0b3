#include <algorithm>

#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/render/node_reference.h"
#include "core/base/names.h"

namespace posewire::cli {
namespace {

absl::Status RunNodes(const Arguments& arguments) {
  if (arguments.json() && arguments.Has("--markdown")) {
    return WrongUsage("give --json or --markdown, not both");
  }
  std::vector<NodeKind> kinds = NodeKinds();
  const std::vector<std::string> wanted = arguments.Texts("KIND");
  NameTable names;
  for (const NodeKind& kind : kinds) names.Add(kind.name);
  for (const std::string& name : wanted) {
    if (!names.Find(name))
      return absl::NotFoundError(UnknownName("node kind", name, names.names()));
  }
  std::erase_if(kinds, [&](const NodeKind& kind) {
    return !wanted.empty() && std::ranges::count(wanted, kind.name) == 0;
  });

  if (arguments.json()) {
    PrintJson(NodeReferenceJson(kinds));
  } else {
    Print(arguments.Has("--markdown") ? NodeReferenceMarkdown(kinds) : NodeReferenceText(kinds));
  }
  return absl::OkStatus();
}

}  // namespace

Command NodesCommand() {
  return {.name = "nodes",
          .summary = "List the kinds of node, with their descriptions and fields",
          .flags = {{"KIND", "", "Only this kind, such as `blend`", Flag::Count::kAny},
                    {"--markdown", "", "Print the manual's node reference"},
                    JsonFlag()},
          .examples = {"nodes", "nodes two_bone_ik", "nodes --markdown > docs/nodes.md"},
          .run = RunNodes};
}

}  // namespace posewire::cli
