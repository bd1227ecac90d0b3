#include "client/render/graph_drawing.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/strings/str_replace.h"

namespace posewire {
namespace {

// What both languages draw. Ids are made up, since the graph's own may hold any character.
struct Diagram {
  struct Box {
    std::string id;
    std::string label;
    bool round = false;
    bool dashed = false;
  };

  struct Arrow {
    std::string from;
    std::string to;
    std::string label;
    bool dashed = false;
  };

  // The top level, or a state.
  struct Group {
    std::string id;
    std::vector<Box> boxes;
    std::vector<Group> groups;
  };

  Group top;
  std::vector<Arrow> arrows;
};

class DiagramBuilder {
 public:
  explicit DiagramBuilder(const v1::GraphOutline& outline) : outline_(outline) {
    for (const v1::GraphOutline::Node& node : outline.nodes()) {
      ids_.emplace(node.id(), "n" + std::to_string(ids_.size()));
    }
  }

  Diagram Build() && {
    AddNodesOf("", "", &diagram_.top);
    diagram_.top.boxes.push_back({.id = "pose", .label = "output", .round = true});
    diagram_.arrows.push_back({.from = ids_[outline_.output()], .to = "pose"});
    return std::move(diagram_);
  }

 private:
  void AddNodesOf(const std::string& machine, const std::string& state, Diagram::Group* group) {
    for (const v1::GraphOutline::Node& node : outline_.nodes()) {
      if (node.machine() != machine || node.state() != state) continue;
      std::string label = node.id() + "\n" + node.kind() + (node.pruned() ? ", unused" : "");
      for (const v1::GraphOutline::Child& child : node.children()) {
        if (child.node().empty()) {
          if (!child.clip().empty()) label += "\n" + child.clip();
        } else if (node.kind() != "state_machine") {
          diagram_.arrows.push_back({ids_[child.node()], ids_[node.id()], child.label()});
        }
      }
      group->boxes.push_back({.id = ids_[node.id()], .label = label, .dashed = node.pruned()});
      if (node.kind() == "state_machine") AddStates(node, group);
    }
  }

  void AddStates(const v1::GraphOutline::Node& machine, Diagram::Group* group) {
    const std::string& machine_id = ids_[machine.id()];
    std::map<std::string, std::string> states;
    for (const v1::GraphOutline::Child& child : machine.children()) {
      const std::string id = machine_id + "s" + std::to_string(states.size());
      states[child.label()] = id;
      Diagram::Group inside{.id = id + "box", .boxes = {{id, child.label(), true}}};
      AddNodesOf(machine.id(), child.label(), &inside);
      group->groups.push_back(std::move(inside));
      diagram_.arrows.push_back({ids_[child.node()], id});
      diagram_.arrows.push_back({id, machine_id});
    }
    for (const v1::GraphOutline::Transition& transition : machine.transitions()) {
      if (states.emplace(transition.from(), machine_id + "any").second) {
        group->boxes.push_back({machine_id + "any", "any state", true, true});
      }
      diagram_.arrows.push_back(
          {states[transition.from()], states[transition.to()], transition.when(), true});
    }
  }

  const v1::GraphOutline& outline_;
  std::map<std::string, std::string> ids_;
  Diagram diagram_;
};

std::string MermaidText(const std::string& text) {
  return '"' +
         absl::StrReplaceAll(text, {{"#", "#35;"},
                                    {"\"", "#quot;"},
                                    {"<", "#lt;"},
                                    {">", "#gt;"},
                                    {"&", "#amp;"},
                                    {"|", "#124;"},
                                    {"`", "#96;"},
                                    {"\n", "<br>"}}) +
         '"';
}

std::string MermaidGroup(const Diagram::Group& group, const std::string& indent) {
  std::string out;
  for (const Diagram::Box& box : group.boxes) {
    out += indent + box.id + (box.round ? "([" : "[") + MermaidText(box.label) +
           (box.round ? "])" : "]") + (box.dashed ? ":::dashed\n" : "\n");
  }
  for (const Diagram::Group& inner : group.groups) {
    out += indent + "subgraph " + inner.id + " [\" \"]\n";
    out += MermaidGroup(inner, indent + "  ");
    out += indent + "end\n";
  }
  return out;
}

std::string DotText(const std::string& text) {
  return '"' + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}) + '"';
}

std::string DotGroup(const Diagram::Group& group, const std::string& indent) {
  std::string out;
  for (const Diagram::Box& box : group.boxes) {
    out += indent + box.id + " [label=" + DotText(box.label) +
           (box.round ? ", shape=ellipse" : "") + (box.dashed ? ", style=dashed" : "") + "];\n";
  }
  for (const Diagram::Group& inner : group.groups) {
    out += indent + "subgraph cluster_" + inner.id + " {\n";
    out += DotGroup(inner, indent + "  ");
    out += indent + "}\n";
  }
  return out;
}

}  // namespace

std::string DrawMermaid(const v1::GraphOutline& outline) {
  const Diagram diagram = DiagramBuilder(outline).Build();
  std::string out = "flowchart LR\n" + MermaidGroup(diagram.top, "  ");
  for (const Diagram::Arrow& arrow : diagram.arrows) {
    out += "  " + arrow.from + (arrow.dashed ? " -.->" : " -->") +
           (arrow.label.empty() ? "" : "|" + MermaidText(arrow.label) + "|") + " " + arrow.to +
           "\n";
  }
  return out + "  classDef dashed stroke-dasharray: 4 4\n";
}

std::string DrawDot(const v1::GraphOutline& outline) {
  const Diagram diagram = DiagramBuilder(outline).Build();
  std::string out = "digraph {\n  rankdir=LR;\n  node [shape=box];\n" + DotGroup(diagram.top, "  ");
  for (const Diagram::Arrow& arrow : diagram.arrows) {
    out += "  " + arrow.from + " -> " + arrow.to + " [label=" + DotText(arrow.label) +
           (arrow.dashed ? ", style=dashed" : "") + "];\n";
  }
  return out + "}\n";
}

}  // namespace posewire
