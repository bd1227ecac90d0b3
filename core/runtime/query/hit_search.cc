#include "core/runtime/query/hit_search.h"

#include <algorithm>
#include <limits>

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

// A blended bone lies between its two places in model space, so within the larger radius of the
// blended centre.
bool HitSearch::MayTouch(const CharacterInstant& character, const Corridor& corridor) {
  const auto& [frame, next, fraction] = character.instant;
  const Vec3 centre = PositionOf(character.character_frame->placement);
  const float radius = frame->HitboxRadius(*character.character_frame);
  if (character.next == nullptr) return corridor.MayTouch(centre, radius);
  // Across a swap the earlier graph's hitboxes ride the later graph's bones, and neither bound
  // covers that.
  if (&next->GraphOf(*character.next) != &character.graph()) return true;
  return corridor.MayTouch(Lerp(centre, PositionOf(character.next->placement), fraction),
                           std::max(radius, next->HitboxRadius(*character.next)));
}

bool HitSearch::Ignores(const Hitbox& hitbox) const {
  return std::ranges::find_first_of(hitbox.tags, ignored_tags_) != hitbox.tags.end();
}

}  // namespace posewire
