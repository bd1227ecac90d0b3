#include <algorithm>

#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/render/node_reference.h"
#include "core/base/names.h"

namespace posewire::cli {
namespace {

struct NodesFlags {
  std::vector<std::string> kinds;
  bool markdown = false;
  bool json = false;
};

absl::Status RunNodes(const NodesFlags& flags) {
  if (flags.json && flags.markdown) {
    return WrongUsage("give --json or --markdown, not both");
  }
  std::vector<NodeKind> kinds = NodeKinds();
  const std::vector<std::string>& wanted = flags.kinds;
  NameTable names;
  for (const NodeKind& kind : kinds) names.Add(kind.name);
  for (const std::string& name : wanted) {
    if (!names.Find(name))
      return absl::NotFoundError(UnknownName("node kind", name, names.names()));
  }
  std::erase_if(kinds, [&](const NodeKind& kind) {
    return !wanted.empty() && std::ranges::count(wanted, kind.name) == 0;
  });

  if (flags.json) {
    PrintJson(NodeReferenceJson(kinds));
  } else {
    Print(flags.markdown ? NodeReferenceMarkdown(kinds) : NodeReferenceText(kinds));
  }
  return absl::OkStatus();
}

}  // namespace

void AddNodesCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent, {.name = "nodes",
               .summary = "List the kinds of node, with their descriptions and fields",
               .examples = {"nodes", "nodes two_bone_ik", "nodes --markdown > docs/nodes.md"}});
  const auto flags = std::make_shared<NodesFlags>();
  AddArgument(command, "KIND", flags->kinds, "Only this kind, such as `blend`");
  AddFlag(command, "--markdown", flags->markdown, "Print the manual's node reference");
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunNodes(*flags); });
}

}  // namespace posewire::cli
