#include "core/runtime/query/hit_search.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace posewire {
namespace {

auto FindHit(std::vector<Hit>& hits, uint64_t character) {
  return std::lower_bound(hits.begin(), hits.end(), character,
                          [](const Hit& hit, uint64_t id) { return hit.character() < id; });
}

}  // namespace

HitSearch::HitSearch(const HitFilter& ignore, QueryContext& context)
    : ignored_tags_(ignore.tags), context_(context), hits_(context.scratch.hits) {
  std::vector<uint64_t>& ignored = context.scratch.ignored;
  ignored.assign(ignore.characters.begin(), ignore.characters.end());
  std::sort(ignored.begin(), ignored.end());
  hits_.clear();
}

bool HitSearch::Ignores(uint64_t character) const {
  return std::binary_search(context_.scratch.ignored.begin(), context_.scratch.ignored.end(),
                            character);
}

double HitSearch::BestOrder(uint64_t character) const {
  const auto hit = FindHit(hits_, character);
  return hit != hits_.end() && hit->character() == character
             ? hit->order
             : std::numeric_limits<double>::infinity();
}

void HitSearch::Offer(const CharacterInstant& character, const Hitbox& hitbox,
                      const Contact& contact, double order) {
  const Hit found{character, &hitbox, contact, order};
  if (!std::isfinite(order)) return;
  const auto hit = FindHit(hits_, found.character());
  if (hit == hits_.end() || hit->character() != found.character()) {
    hits_.insert(hit, found);
  } else if (order < hit->order) {
    *hit = found;
  }
}

std::span<const Hit> HitSearch::Finish() {
  std::sort(hits_.begin(), hits_.end(), [](const Hit& a, const Hit& b) {
    return std::pair(a.order, a.character()) < std::pair(b.order, b.character());
  });
  return hits_;
}

[[gnu::flatten]] std::span<const uint32_t> HitSearch::FindNear(const Instant& instant,
                                                               const Corridor& corridor) {
  const Frame& frame = *instant.frame;
  // Everyone counts, so that whether a batch passes its limit does not depend on earlier ones.
  if (!context_.work.Spend(frame.character_frames.size())) return {};
  std::vector<uint32_t>& near = context_.scratch.near;
  const auto is_far = [&](uint32_t index) {
    const CharacterFrame& character_frame = frame.character_frames[index];
    if (frame.GraphOf(character_frame).hitboxes.empty()) return true;
    const CharacterInstant character(instant, character_frame);
    Vec3 centre = PositionOf(character_frame.placement);
    if (character.next != nullptr) {
      centre = Lerp(centre, PositionOf(character.next->placement), instant.fraction);
    }
    return !corridor.MayTouch(centre, character.HitboxRadius()) || Ignores(character_frame.id);
  };
  if (const CharacterTree* tree = context_.scratch.trees.For(instant)) {
    tree->Find(corridor, near);
  } else {
    near.resize(frame.character_frames.size());
    std::iota(near.begin(), near.end(), 0);
  }
  std::erase_if(near, is_far);
  return near;
}

bool HitSearch::Ignores(const Hitbox& hitbox) const {
  return std::ranges::find_first_of(hitbox.tags, ignored_tags_) != hitbox.tags.end();
}

}  // namespace posewire
