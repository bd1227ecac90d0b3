#include "core/query/hit_search.h"

#include <algorithm>
#include <limits>

#include "core/base/messages.h"

namespace posewire {
namespace {

auto FindHit(std::vector<FoundHit>& hits, uint64_t character) {
  return std::lower_bound(hits.begin(), hits.end(), character,
                          [](const FoundHit& hit, uint64_t id) { return hit.character < id; });
}

}  // namespace

HitSearch::HitSearch(const v1::Ignore& ignore, QueryContext& context)
    : ignore_(ignore), context_(context), hits_(context.scratch.hits) {
  std::vector<uint64_t>& ignored = context.scratch.ignored;
  ignored.assign(ignore.characters().begin(), ignore.characters().end());
  std::sort(ignored.begin(), ignored.end());
  hits_.clear();
}

bool HitSearch::Ignores(uint64_t character) const {
  return std::binary_search(context_.scratch.ignored.begin(), context_.scratch.ignored.end(),
                            character);
}

double HitSearch::BestOrder(uint64_t character) const {
  const auto hit = FindHit(hits_, character);
  return hit != hits_.end() && hit->character == character
             ? hit->order
             : std::numeric_limits<double>::infinity();
}

void HitSearch::Offer(const Subject& subject, const Hitbox& hitbox, const Contact& contact,
                      double order) {
  const FoundHit found{subject.appearance->id, &subject.graph(), &hitbox, contact, order};
  if (!std::isfinite(order)) return;
  const auto hit = FindHit(hits_, found.character);
  if (hit == hits_.end() || hit->character != found.character) {
    hits_.insert(hit, found);
  } else if (order < hit->order) {
    *hit = found;
  }
}

absl::Status HitSearch::Write(bool order_is_tick, v1::Hits* out) {
  std::sort(hits_.begin(), hits_.end(), [](const FoundHit& a, const FoundHit& b) {
    return std::pair(a.order, a.character) < std::pair(b.order, b.character);
  });
  Overwriter hits(out->mutable_hits());
  for (const FoundHit& found : hits_) {
    POSEWIRE_RETURN_IF_ERROR(context_.Reserve(HitboxMessageBytes(*found.graph, *found.hitbox)));
    v1::Hit* hit = hits.Next();
    NameHitbox(found.character, *found.graph, *found.hitbox, hit);
    posewire::Write(found.contact.point, hit->mutable_point());
    posewire::Write(found.contact.normal, hit->mutable_normal());
    hit->set_distance(found.contact.distance);
    if (order_is_tick) hit->set_tick(found.order);
  }
  return absl::OkStatus();
}

// A blended bone lies between its two places in model space, so within the larger radius of the
// blended centre.
bool HitSearch::MayTouch(const Subject& subject, const Corridor& corridor) {
  const auto& [frame, next, fraction] = subject.instant;
  const Vec3 centre = PositionOf(subject.appearance->placement);
  const float radius = frame->HitboxRadius(*subject.appearance);
  if (subject.next == nullptr) return corridor.MayTouch(centre, radius);
  // Across a swap the earlier graph's hitboxes ride the later graph's bones, and neither bound
  // covers that.
  if (&next->GraphOf(*subject.next) != &subject.graph()) return true;
  return corridor.MayTouch(Lerp(centre, PositionOf(subject.next->placement), fraction),
                           std::max(radius, next->HitboxRadius(*subject.next)));
}

bool HitSearch::Ignores(const Hitbox& hitbox) const {
  return std::find_first_of(hitbox.tags.begin(), hitbox.tags.end(), ignore_.tags().begin(),
                            ignore_.tags().end(), IsSameName) != hitbox.tags.end();
}

size_t HitboxMessageBytes(const CompiledGraph& graph, const Hitbox& hitbox) {
  constexpr size_t kFixedBytes = 128;
  constexpr size_t kBytesPerString = 8;
  size_t bytes = kFixedBytes + hitbox.name.size() + graph.rig().bone_names()[hitbox.bone].size();
  for (const std::string& tag : hitbox.tags) bytes += kBytesPerString + tag.size();
  return bytes;
}

}  // namespace posewire
