#include "core/session/command_checks.h"

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/base/refusals.h"

namespace posewire {
namespace {

absl::Status ResolveName(std::string_view field, std::string_view noun, const std::string& name,
                         const NameTable& table, int& index) {
  const std::optional<int> found = table.Find(name);
  if (!found) {
    return RefuseName(field, noun, name, table);
  }
  index = *found;
  return absl::OkStatus();
}

class CommandChecker {
 public:
  CommandChecker(const CompiledGraph* graph, Action& action)
      : graph_(graph), names_(action.names) {}

  template <typename Message>
  absl::Status CheckWithin(std::string_view field, const Message& message) {
    absl::Status status = CheckKnownFields(message);
    if (status.ok()) status = Check(message);
    return status.ok() ? status : Within(field, status);
  }

 private:
  static absl::Status Check(const v1::Move& move) {
    if (move.has_rotation()) POSEWIRE_RETURN_IF_ERROR(CheckRotation("rotation", move.rotation()));
    return CheckVector("position", move.position());
  }

  absl::Status Check(const v1::PlayMontage& play) {
    if (play.has_rate())
      POSEWIRE_RETURN_IF_ERROR(CheckPositive("rate", play.rate(), kFastestMontageRate));
    POSEWIRE_RETURN_IF_ERROR(FindMontage("name", play.name()));
    return play.section().empty() ? absl::OkStatus()
                                  : FindSection("section", play.section(), names_[1]);
  }

  absl::Status Check(const v1::StopMontage& stop) {
    POSEWIRE_RETURN_IF_ERROR(CheckRange("blend_out", stop.blend_out(), 0, kLongestSeconds));
    return FindMontage("name", stop.name());
  }

  absl::Status Check(const v1::JumpToSection& jump) {
    POSEWIRE_RETURN_IF_ERROR(FindMontage("montage", jump.montage()));
    return FindSection("section", jump.section(), names_[1]);
  }

  absl::Status Check(const v1::SetNextSection& link) {
    POSEWIRE_RETURN_IF_ERROR(FindMontage("montage", link.montage()));
    POSEWIRE_RETURN_IF_ERROR(FindSection("section", link.section(), names_[1]));
    names_[2] = kNoSection;
    return link.next().empty() ? absl::OkStatus() : FindSection("next", link.next(), names_[2]);
  }

  absl::Status Check(const v1::SetMaskWeight& set) {
    POSEWIRE_RETURN_IF_ERROR(CheckRange("weight", set.weight(), 0, 1));
    POSEWIRE_RETURN_IF_ERROR(CheckRange("blend_time", set.blend_time(), 0, kLongestSeconds));
    if (graph_ == nullptr) return absl::OkStatus();
    POSEWIRE_RETURN_IF_ERROR(ResolveName("node", "node", set.node(), graph_->node_ids, names_[0]));
    const std::vector<int>& fades = graph_->nodes[names_[0]].mask_fades;
    if (set.mask() >= fades.size()) {
      return InvalidField("mask",
                          absl::StrCat("node ", Quoted(set.node()), " has no mask ", set.mask(),
                                       "; it has ", fades.size(), ", counted from 0"));
    }
    names_[1] = fades[set.mask()];
    if (names_[1] != kNone) return absl::OkStatus();
    return InvalidField("mask",
                        absl::StrCat("the weight of mask ", set.mask(), " of ", Quoted(set.node()),
                                     " is an expression, so set_mask_weight cannot move it"));
  }

  absl::Status Check(const v1::SetLod& set) {
    if (graph_ == nullptr) return absl::OkStatus();
    return ResolveName("name", "LOD", set.name(), graph_->lod_names, names_[0]);
  }

  absl::Status Check(const v1::TakePoseSnapshot& take) {
    if (graph_ == nullptr) return absl::OkStatus();
    return ResolveName("name", "pose snapshot", take.name(), graph_->snapshot_names, names_[0]);
  }

  absl::Status FindMontage(std::string_view field, const std::string& name) {
    if (graph_ == nullptr) return absl::OkStatus();
    return ResolveName(field, "montage", name, graph_->montage_names, names_[0]);
  }

  // After FindMontage().
  absl::Status FindSection(std::string_view field, const std::string& name, int& index) const {
    if (graph_ == nullptr) return absl::OkStatus();
    return ResolveName(field, "section", name, graph_->montages[names_[0]].section_names, index);
  }

  const CompiledGraph* graph_;
  std::array<int, 3>& names_;
};

}  // namespace

absl::Status CheckCharacterCommand(const v1::Command& command, const CompiledGraph* graph,
                                   Action& action) {
  CommandChecker checker(graph, action);
  switch (command.kind_case()) {
    case v1::Command::kMove:
      return checker.CheckWithin("move", command.move());
    case v1::Command::kPlayMontage:
      return checker.CheckWithin("play_montage", command.play_montage());
    case v1::Command::kStopMontage:
      return checker.CheckWithin("stop_montage", command.stop_montage());
    case v1::Command::kJumpToSection:
      return checker.CheckWithin("jump_to_section", command.jump_to_section());
    case v1::Command::kSetNextSection:
      return checker.CheckWithin("set_next_section", command.set_next_section());
    case v1::Command::kSetMaskWeight:
      return checker.CheckWithin("set_mask_weight", command.set_mask_weight());
    case v1::Command::kSetLod:
      return checker.CheckWithin("set_lod", command.set_lod());
    case v1::Command::kTakePoseSnapshot:
      return checker.CheckWithin("take_pose_snapshot", command.take_pose_snapshot());
    default:
      return InvalidField("", "needs a kind, such as spawn, set or move");
  }
}

}  // namespace posewire
