#include "client/render/inspection.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_join.h"
#include "client/render/table.h"

namespace posewire {
namespace {

using Details = google::protobuf::RepeatedPtrField<v1::Inspection::Detail>;

std::string DetailsText(std::initializer_list<const Details*> lists) {
  std::vector<std::string> parts;
  for (const Details* details : lists) {
    for (const v1::Inspection::Detail& detail : *details) {
      parts.push_back(detail.name() + (detail.value().empty() ? "" : ": ") + detail.value());
    }
  }
  return absl::StrJoin(parts, "; ");
}

class TreeWriter {
 public:
  explicit TreeWriter(const v1::Inspection& inspection) {
    double update_ns = 0;
    double pose_ns = 0;
    for (const v1::Inspection::Node& node : inspection.nodes()) {
      nodes_[node.id()] = &node;
      update_ns += node.update_ns();
      pose_ns += node.pose_ns();
      costs_ = costs_ || node.has_update_ns() || node.has_pose_ns();
    }
    AddRow("NODE", "SHARE", "WEIGHT", "UPDATE", "POSE", "");
    v1::Inspection::Child root;
    root.set_weight(1);
    root.set_node(inspection.output());
    AddChild(root, "", "");
    // Those that run though the output does not reach them, such as a saved pose's input.
    for (const v1::Inspection::Node& node : inspection.nodes()) {
      root.set_node(node.id());
      if (!written_.contains(node.id())) AddChild(root, "", "");
    }
    if (costs_) AddRow("total", "", "", Fixed(update_ns, 0) + " ns", Fixed(pose_ns, 0) + " ns", "");
  }

  const Table& table() const { return table_; }

 private:
  void AddRow(std::string name, std::string share, std::string weight, std::string update,
              std::string pose, std::string details) {
    table_.Add({std::move(name), std::move(share), std::move(weight),
                costs_ ? std::move(update) : "", costs_ ? std::move(pose) : "",
                std::move(details)});
  }

  // `branch` starts this line, and `trunk` those below it.
  void AddChild(const v1::Inspection::Child& child, const std::string& branch,
                const std::string& trunk) {
    const auto found = nodes_.find(child.node());
    const std::string& target = child.node().empty() ? child.clip() : child.node();
    const bool labelled = !child.label().empty() && child.label() != target;
    std::string name = branch + (labelled ? child.label() : "") +
                       (labelled && !target.empty() ? ": " : "") + target;
    const std::string share = branch.empty() ? "" : Fixed(child.weight(), 2);
    if (found == nodes_.end()) {
      AddRow(name, share, "", "", "", DetailsText({&child.details()}));
      return;
    }

    const v1::Inspection::Node& node = *found->second;
    if (!written_.insert(node.id()).second) {
      AddRow(name + " (see above)", share, "", "", "", DetailsText({&child.details()}));
      return;
    }
    // A clip player's one clip goes on its own row.
    const bool plays_clip = node.kind() == "clip" && node.children_size() == 1;
    const auto& clip = plays_clip ? node.children(0) : v1::Inspection::Child::default_instance();
    AddRow(name + " (" + node.kind() + (plays_clip ? " " + clip.clip() : "") + ")", share,
           Fixed(node.weight(), 2), Fixed(node.update_ns(), 0) + " ns",
           Fixed(node.pose_ns(), 0) + " ns",
           DetailsText({&child.details(), &node.details(), &clip.details()}));
    if (plays_clip) return;
    for (int i = 0; i < node.children_size(); ++i) {
      const bool last = i + 1 == node.children_size();
      AddChild(node.children(i), trunk + (last ? "└ " : "├ "), trunk + (last ? "  " : "│ "));
    }
  }

  std::map<std::string, const v1::Inspection::Node*> nodes_;
  std::set<std::string> written_;
  bool costs_ = false;
  Table table_;
};

std::string MontageTable(const v1::Inspection& inspection) {
  Table table({"MONTAGE", "SLOT", "TIME", "WEIGHT"});
  for (const v1::Inspection::Montage& montage : inspection.montages()) {
    table.Add({montage.name(), montage.slot(), Fixed(montage.time(), 3), Fixed(montage.weight(), 2),
               montage.section().empty() ? "" : "section: " + montage.section(),
               montage.stopped() ? "stopped" : ""});
  }
  return table.ToString();
}

}  // namespace

std::string InspectionText(const v1::Inspection& inspection) {
  std::string out = "Character " + std::to_string(inspection.character()) + " at tick " +
                    std::to_string(inspection.tick()) + ", LOD " + inspection.lod() + ", graph " +
                    inspection.graph() + "\n\n" + TreeWriter(inspection).table().ToString();
  if (!inspection.montages().empty()) out += "\n" + MontageTable(inspection);
  if (!inspection.values().empty()) {
    Table values({"PARAMETER OR VARIABLE", "VALUE"});
    for (const v1::Inspection::Detail& value : inspection.values()) {
      values.Add({value.name(), value.value()});
    }
    out += "\n" + values.ToString();
  }
  Table recipe({"POSE OPERATIONS"});
  for (const std::string& operation : inspection.recipe()) recipe.Add({operation});
  return out + "\n" + recipe.ToString();
}

}  // namespace posewire
