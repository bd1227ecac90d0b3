#include "core/runtime/session/state_hash.h"

#include "core/runtime/base/hash.h"
#include "core/runtime/graph/compiled_graph.h"
#include "core/runtime/graph/montage_fields.h"
#include "core/runtime/session/capture_order.h"

namespace posewire {
namespace {

uint64_t HashFields(const Character& character) {
  const CompiledGraph& graph = *character.graph;
  uint64_t sum = 0;
  for (uint32_t i = 0; i < graph.layout.values.size(); ++i) {
    const FieldInfo& field = graph.layout.values[i];
    if (character.values[i] != field.spec.initial)
      sum += HashNumber(character.values[i], field.key);
  }
  for (uint32_t i = 0; i < graph.layout.captures.size(); ++i) {
    const Capture* capture = character.captures[i].get();
    if (capture == nullptr) continue;
    sum += HashFloats(capture->curves, HashFloats(BonesInRigOrder(graph.poses, *capture),
                                                  graph.layout.captures[i].key));
  }
  return sum;
}

uint64_t HashMontage(const CompiledGraph& graph, const PlayingMontage& playing) {
  const Montage& montage = graph.montages[playing.montage];
  uint64_t sum = HashText(montage.name);
  ForEachField(graph, playing,
               [&](const std::string& name, auto value, double /*least*/, double /*most*/) {
                 const auto number = static_cast<double>(value);
                 if (number != 0) sum += HashNumber(number, HashText(name));
               });
  return sum;
}

uint64_t HashCharacter(const Character& character, uint64_t hash) {
  hash = HashText(character.graph->id(), HashInteger(character.id, hash));
  const Vec3& p = character.position;
  const Quat& q = character.rotation;
  for (const double number : {p.x, p.y, p.z, q.x, q.y, q.z, q.w}) hash = HashNumber(number, hash);
  hash = HashInteger((character.local_human_player ? 1 : 0) + (character.apply_root_motion ? 2 : 0),
                     hash);
  hash = HashInteger(HashFields(character), HashInteger(character.lod, hash));
  for (const PlayingMontage& playing : character.montages) {
    hash = HashInteger(HashMontage(*character.graph, playing), hash);
  }
  return hash;
}

}  // namespace

uint64_t HashState(uint64_t tick, Time time, std::span<const Character> characters) {
  uint64_t hash = HashInteger(tick, HashInteger(time, 0));
  for (const Character& character : characters) hash = HashCharacter(character, hash);
  return hash;
}

}  // namespace posewire
