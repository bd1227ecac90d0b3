#include "core/messages/session/read_action.h"

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/base/refusals.h"

namespace posewire {
namespace {

class ActionReader {
 public:
  explicit ActionReader(const CompiledGraph* graph) : graph_(graph) {}

  template <typename Message, typename Out>
  absl::Status ReadWithin(std::string_view field, const Message& message, Out& out) const {
    absl::Status status = CheckKnownFields(message);
    if (status.ok()) status = Read(message, out);
    return status.ok() ? status : Within(field, status);
  }

 private:
  template <typename Message, typename Out>
  static absl::Status ReadPlacement(const Message& message, Out& out) {
    const v1::Vec3& p = message.position();
    const v1::Quat& q = message.rotation();
    out.placement = {{p.x(), p.y(), p.z()}, {q.x(), q.y(), q.z(), q.w()}};
    out.has_position = message.has_position();
    out.has_rotation = message.has_rotation();
    POSEWIRE_RETURN_IF_ERROR(ToStatus(CheckNumbers(out)));
    POSEWIRE_RETURN_IF_ERROR(CheckKnownFields("rotation", q));
    return CheckKnownFields("position", p);
  }

  static absl::Status Read(const v1::Move& move, action::Move& out) {
    out.teleport = move.teleport();
    return ReadPlacement(move, out);
  }

  // The caller finds `relative_to`.
  absl::Status Read(const v1::SetWarpTarget& set, action::SetWarpTarget& out) const {
    POSEWIRE_RETURN_IF_ERROR(ReadPlacement(set, out));
    if (graph_ == nullptr) return absl::OkStatus();
    return Resolve("name", "warp target", set.name(), graph_->warp_target_names, out.target);
  }

  absl::Status Read(const v1::SetMontageRate& set, action::SetMontageRate& out) const {
    out.rate = set.rate();
    POSEWIRE_RETURN_IF_ERROR(ToStatus(CheckNumbers(out)));
    return FindMontage("name", set.name(), out.montage);
  }

  absl::Status Read(const v1::PlayMontage& play, action::PlayMontage& out) const {
    if (play.has_rate()) out.rate = play.rate();
    out.start_time = play.start_time();
    POSEWIRE_RETURN_IF_ERROR(ToStatus(CheckNumbers(out)));
    POSEWIRE_RETURN_IF_ERROR(FindMontage("name", play.name(), out.montage));
    if (play.section().empty()) return absl::OkStatus();
    return FindSection("section", out.montage, play.section(), out.section);
  }

  absl::Status Read(const v1::StopMontage& stop, action::StopMontage& out) const {
    if (stop.has_blend_out()) out.blend_out = stop.blend_out();
    POSEWIRE_RETURN_IF_ERROR(ToStatus(CheckNumbers(out)));
    return FindMontage("name", stop.name(), out.montage);
  }

  absl::Status Read(const v1::JumpToSection& jump, action::JumpToSection& out) const {
    POSEWIRE_RETURN_IF_ERROR(FindMontage("montage", jump.montage(), out.montage));
    return FindSection("section", out.montage, jump.section(), out.section);
  }

  absl::Status Read(const v1::SetNextSection& link, action::SetNextSection& out) const {
    POSEWIRE_RETURN_IF_ERROR(FindMontage("montage", link.montage(), out.montage));
    POSEWIRE_RETURN_IF_ERROR(FindSection("section", out.montage, link.section(), out.section));
    if (link.next().empty()) return absl::OkStatus();
    return FindSection("next", out.montage, link.next(), out.next);
  }

  absl::Status Read(const v1::SetMaskWeight& set, action::SetMaskWeight& out) const {
    out = {.weight = set.weight(), .blend_time = set.blend_time()};
    POSEWIRE_RETURN_IF_ERROR(ToStatus(CheckNumbers(out)));
    if (graph_ == nullptr) return absl::OkStatus();
    int node = 0;
    POSEWIRE_RETURN_IF_ERROR(Resolve("node", "node", set.node(), graph_->node_ids, node));
    const std::vector<int>& fades = graph_->nodes[node].mask_fades;
    if (set.mask() >= fades.size()) {
      return InvalidField("mask",
                          absl::StrCat("node ", Quoted(set.node()), " has no mask ", set.mask(),
                                       "; it has ", fades.size(), ", counted from 0"));
    }
    out.fade = fades[set.mask()];
    if (out.fade != kNone) return absl::OkStatus();
    return InvalidField("mask",
                        absl::StrCat("the weight of mask ", set.mask(), " of ", Quoted(set.node()),
                                     " is an expression, so set_mask_weight cannot move it"));
  }

  absl::Status Read(const v1::SetLod& set, action::SetLod& out) const {
    if (graph_ == nullptr) return absl::OkStatus();
    return Resolve("name", "LOD", set.name(), graph_->lod_names, out.lod);
  }

  absl::Status Read(const v1::TakePoseSnapshot& take, action::TakePoseSnapshot& out) const {
    if (graph_ == nullptr) return absl::OkStatus();
    return Resolve("name", "pose snapshot", take.name(), graph_->snapshot_names, out.snapshot);
  }

  static absl::Status Resolve(std::string_view field, std::string_view noun,
                              const std::string& name, const NameTable& table, int& index) {
    const std::optional<int> found = FindName(table, name);
    if (!found) return RefuseName(field, noun, name, table);
    index = *found;
    return absl::OkStatus();
  }

  absl::Status FindMontage(std::string_view field, const std::string& name, int& index) const {
    if (graph_ == nullptr) return absl::OkStatus();
    return Resolve(field, "montage", name, graph_->montage_names, index);
  }

  absl::Status FindSection(std::string_view field, int montage, const std::string& name,
                           int& index) const {
    if (graph_ == nullptr) return absl::OkStatus();
    return Resolve(field, "section", name, graph_->montages[montage].section_names, index);
  }

  const CompiledGraph* graph_;
};

}  // namespace

absl::Status ReadAction(const v1::Command& command, const CompiledGraph* graph, Action& action) {
  const ActionReader reader(graph);
  switch (command.kind_case()) {
#define POSEWIRE_READ_ACTION(Type, field) \
  case v1::Command::k##Type:              \
    return reader.ReadWithin(#field, command.field(), action.emplace<action::Type>());
    POSEWIRE_READ_ACTION(Move, move)
    POSEWIRE_READ_ACTION(PlayMontage, play_montage)
    POSEWIRE_READ_ACTION(StopMontage, stop_montage)
    POSEWIRE_READ_ACTION(JumpToSection, jump_to_section)
    POSEWIRE_READ_ACTION(SetNextSection, set_next_section)
    POSEWIRE_READ_ACTION(SetMaskWeight, set_mask_weight)
    POSEWIRE_READ_ACTION(SetMontageRate, set_montage_rate)
    POSEWIRE_READ_ACTION(SetWarpTarget, set_warp_target)
    POSEWIRE_READ_ACTION(SetLod, set_lod)
    POSEWIRE_READ_ACTION(TakePoseSnapshot, take_pose_snapshot)
#undef POSEWIRE_READ_ACTION
    default:
      return InvalidField("", "needs a kind, such as spawn, set or move");
  }
}

}  // namespace posewire
