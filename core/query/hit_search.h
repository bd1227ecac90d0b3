// What all hit queries share: whom to skip, whom to pose, and how hits are reported.
#pragma once

#include <span>

#include "core/query/query_context.h"
#include "posewire/v1/query.pb.h"

namespace posewire {

// One query's search. It uses the context's scratch space, so only one may exist at a time.
class HitSearch {
 public:
  HitSearch(const v1::Ignore& ignore, QueryContext& context);

  // Calls `visit(subject)` for each character that is not ignored and that may have a hitbox in the
  // corridor. Nobody is posed to find out.
  template <typename Visit>
  void ForEachNear(const Instant& instant, const Corridor& corridor, Visit visit) {
    for (const Appearance& appearance : instant.frame->appearances) {
      if (instant.frame->GraphOf(appearance).hitboxes.empty()) continue;
      const Subject subject(instant, appearance);
      if (MayTouch(subject, corridor) && !Ignores(appearance.id)) visit(subject);
    }
  }

  // Poses the character, and calls `visit(hitbox, shape)` for each hitbox that is not ignored and
  // that may touch the corridor.
  template <typename Visit>
  void ForEachHitbox(const Subject& subject, const Corridor& corridor, Visit visit) {
    const CompiledGraph& graph = subject.graph();
    BonePoser& poser = context_.scratch.bones;
    poser.Pose(subject, graph.hitbox_bones, v1::SPACE_WORLD);
    size_t index = 0;
    for (const Hitbox& hitbox : graph.hitboxes) {
      if (poser.MayTouch(index, hitbox.reach, corridor) && !Ignores(hitbox)) {
        visit(hitbox, PlacedShape{hitbox.shape, poser.Bone(index).matrix * hitbox.placement});
      }
      ++index;
    }
  }

  bool Ignores(uint64_t character) const;

  // The `order` of the character's best hit so far, or infinity.
  double BestOrder(uint64_t character) const;

  // Keeps the hit if its `order` is below the character's best so far.
  void Offer(const Subject& subject, const Hitbox& hitbox, const Contact& contact, double order);

  // In order. With `order_is_tick`, each hit also gets that as its tick.
  absl::Status Write(bool order_is_tick, v1::Hits* out);

 private:
  static bool MayTouch(const Subject& subject, const Corridor& corridor);
  bool Ignores(const Hitbox& hitbox) const;

  const v1::Ignore& ignore_;
  QueryContext& context_;
  std::vector<FoundHit>& hits_;  // By character, until they are written.
};

// Of a Hit or a HitboxShape on the wire, at most.
size_t HitboxMessageBytes(const CompiledGraph& graph, const Hitbox& hitbox);

// Fills the fields that say which hitbox a Hit or a HitboxShape is about.
template <typename Message>
void NameHitbox(uint64_t character, const CompiledGraph& graph, const Hitbox& hitbox,
                Message* out) {
  out->set_character(character);
  out->set_hitbox(hitbox.name);
  out->set_bone(graph.rig().bone_names()[hitbox.bone]);
  out->clear_tags();
  for (const std::string& tag : hitbox.tags) out->add_tags(tag);
}

}  // namespace posewire
