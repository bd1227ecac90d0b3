#include "core/runtime/session/graph_swap.h"

#include <algorithm>
#include <utility>

#include "core/runtime/graph/montage_player.h"
#include "core/runtime/graph/playback.h"
#include "core/runtime/session/capture_order.h"

namespace posewire {
namespace {

class GraphSwap {
 public:
  GraphSwap(Character& old, Character& fresh, Updater& updater)
      : from_(*old.graph), to_(*fresh.graph), old_(old), fresh_(fresh), updater_(updater) {}

  void Run() {
    ChooseCarriedNodes();
    ReleaseWhatStays();
    for (uint32_t i = 0; i < from_.layout.values.size(); ++i) {
      if (const std::optional<uint32_t> home = HomeOfValue(i))
        fresh_.values[*home] = old_.values[i];
    }
    CarryMontages();
    if (from_.HasBonesOf(to_)) CarryCaptures();
    fresh_.lod = to_.lod_names.Find(from_.lod_names[old_.lod]).value_or(0);
  }

 private:
  // A node carries over if one of its id and kind runs in the new graph, with room for its
  // essential state.
  void ChooseCarriedNodes() {
    for (const GraphNode& node : from_.nodes) {
      const std::optional<int> twin = to_.node_ids.Find(node.id);
      carried_.push_back(twin && to_.nodes[*twin].kind == node.kind && !to_.outlines[*twin].pruned);
    }
    for (uint32_t i = 0; i < from_.layout.values.size(); ++i) {
      const FieldInfo& field = from_.layout.values[i];
      if (field.spec.essential && old_.values[i] != field.spec.initial && !HomeOfValue(i)) {
        carried_[*from_.node_ids.Find(field.name.first)] = false;
      }
    }
  }

  std::optional<uint32_t> HomeOf(const FieldInfo& field, const FieldList& fields) const {
    const std::string& node = field.name.first;
    if (!node.empty() && !carried_[*from_.node_ids.Find(node)]) return std::nullopt;
    const std::optional<uint32_t> home = fields.Find(field.name);
    return home && fields[*home].spec.signature == field.spec.signature ? home : std::nullopt;
  }

  std::optional<uint32_t> HomeOfValue(uint32_t index) const {
    const std::optional<uint32_t> home = HomeOf(from_.layout.values[index], to_.layout.values);
    return home && to_.layout.values[*home].Allows(old_.values[index]) ? home : std::nullopt;
  }

  void ReleaseWhatStays() {
    UpdateContext context = updater_.ContextFor(old_);
    for (const int node : from_.order) {
      if (!carried_[node]) context.Release(node);
    }
    for (const int index : from_.windowed_players) {
      const ClipPlayer& player = from_.players[index];
      if (!HomeOfValue(player.open_windows.index))
        ClosePlayerWindows(old_, player, updater_.events());
    }
  }

  // The montage's variant in the new graph whose sections play the same clips, if it has one.
  std::optional<int> SameVariant(const PlayingMontage& playing, const Montage& after) const {
    const Montage& before = from_.montages[playing.montage];
    if (!std::ranges::equal(after.section_names.names(), before.section_names.names())) {
      return std::nullopt;
    }
    const auto same_clip = [&](const Montage::Section& a, const Montage::Section& b) {
      return from_.clip_names[a.clip] == to_.clip_names[b.clip];
    };
    for (int i = 0; i < std::ssize(after.variants); ++i) {
      if (std::ranges::equal(SectionsOf(before, playing), after.variants[i].sections, same_clip))
        return i;
    }
    return std::nullopt;
  }

  void CarryMontages() {
    MontagePlayer player(old_, updater_.events());
    for (PlayingMontage& playing : old_.montages) {
      const std::optional<int> index = to_.montage_names.Find(from_.montages[playing.montage].name);
      const std::optional<int> variant =
          index ? SameVariant(playing, to_.montages[*index]) : std::nullopt;
      const GraphClip* clip =
          variant
              ? &to_.clips[to_.montages[*index].variants[*variant].sections[playing.section].clip]
              : nullptr;
      if (clip == nullptr || playing.cursor.time > clip->length) {
        player.Abandon(playing);
        continue;
      }
      if (clip->notifies.signature() != from_.clips[from_.ClipOf(playing)].notifies.signature()) {
        player.CloseWindows(playing);
        playing.cursor.spent = 0;
      }
      PlayingMontage& carried = fresh_.montages.emplace_back(playing);
      carried.montage = *index;
      carried.variant = *variant;
    }
  }

  void CarryCaptures() {
    for (uint32_t i = 0; i < from_.layout.captures.size(); ++i) {
      const std::optional<uint32_t> home = HomeOf(from_.layout.captures[i], to_.layout.captures);
      if (!home || old_.captures[i] == nullptr) continue;
      const Capture& source = *old_.captures[i];
      const std::shared_ptr<Capture> copy = updater_.capture_maker().pool().Acquire(to_.poses);
      SetBonesFromRigOrder(to_.poses, BonesInRigOrder(from_.poses, source), *copy);
      for (int id = 0; id < from_.curve_names.size(); ++id) {
        if (const auto twin = to_.curve_names.Find(from_.curve_names[id]))
          copy->curves[*twin] = source.curves[id];
      }
      Seal(to_.poses, *copy);
      fresh_.captures[*home] = copy;
    }
  }

  const CompiledGraph& from_;
  const CompiledGraph& to_;
  Character& old_;
  Character& fresh_;
  Updater& updater_;
  std::vector<bool> carried_;  // By the old graph's nodes.
};

}  // namespace

void SwapGraph(const GraphHandle& graph, Time blend_time, int epoch, Updater& updater,
               Character& character) {
  if (graph->id() == character.graph->id()) return;
  if (blend_time > 0 && graph->HasBonesOf(*character.graph) && !character.this_step.spawned) {
    // Every graph has these fields, so the blend carries over with the rest.
    UpdateContext context = updater.ContextFor(character);
    character.graph->inertias.front().Start(context, blend_time);
  }
  Character fresh{.id = character.id,
                  .graph = graph,
                  .position = character.position,
                  .rotation = character.rotation,
                  .local_human_player = character.local_human_player,
                  .apply_root_motion = character.apply_root_motion,
                  .this_step = character.this_step};
  fresh.this_step.epoch = epoch;
  fresh.this_step.replaced_captures.clear();
  updater.Initialise(fresh);
  GraphSwap(character, fresh, updater).Run();
  character = std::move(fresh);
}

}  // namespace posewire
