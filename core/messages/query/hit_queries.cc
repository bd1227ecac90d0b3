// Hitbox shapes and hits, from and to their messages.

#include <algorithm>
#include <limits>

#include "core/base/messages.h"
#include "core/messages/query/answers.h"
#include "core/runtime/query/hit_search.h"

namespace posewire {
namespace {

// Looking up a tag, or sorting an id.
constexpr uint64_t kWorkOfIgnored = 8;
// In a reply, besides its text.
constexpr size_t kBytesPerString = 8;

// Takes room for a Hit or a HitboxShape.
absl::Status ReserveHitbox(const CompiledGraph& graph, const Hitbox& hitbox,
                           ReplyContext& context) {
  constexpr size_t kFixedBytes = 128;
  constexpr size_t kFixedObjects = 12;

  size_t bytes = kFixedBytes + hitbox.name.size() + graph.bone_names[hitbox.bone].size();
  for (const std::string& tag : hitbox.tags) bytes += kBytesPerString + tag.size();
  return context.Reserve(bytes, kFixedObjects + hitbox.tags.size());
}

// Fills the fields that say which hitbox a Hit or a HitboxShape is about.
template <typename Message>
void NameHitbox(uint64_t character, const CompiledGraph& graph, const Hitbox& hitbox,
                Message* out) {
  out->set_character(character);
  out->set_hitbox(hitbox.name);
  out->set_bone(graph.bone_names[hitbox.bone]);
  out->clear_tags();
  for (const std::string& tag : hitbox.tags) out->add_tags(tag);
}

// The session's own graph may have no hitboxes, so the suggestion comes from all in the match.
[[gnu::cold]] absl::Status RefuseTag(const v1::Ignore& ignore, int index,
                                     const SessionGraphs& graphs) {
  NameTable known = graphs.present.front()->tag_names;
  for (const GraphHandle& graph : graphs.history.newest().graphs) {
    for (const std::string& tag : graph->tag_names.names()) known.Add(tag);
  }
  return RefuseName(ItemPath("ignore.tags", index), "tag", ignore.tags(index), known);
}

// Fails for a tag that no graph of the session has or declares. Lasts until the next call.
absl::StatusOr<HitFilter> ToFilter(const v1::Ignore& ignore, ReplyContext& context) {
  std::vector<std::string_view>& tags = context.scratch.tags;
  tags.clear();
  POSEWIRE_RETURN_IF_ERROR(
      context.Spend(kWorkOfIgnored * (ignore.tags_size() + ignore.characters_size())));
  for (int i = 0; i < ignore.tags_size(); ++i) {
    const std::string* tag = context.graphs.Find(&CompiledGraph::tag_names, ignore.tags(i));
    if (tag == nullptr) return RefuseTag(ignore, i, context.graphs);
    tags.emplace_back(*tag);
  }
  return HitFilter{{ignore.characters().data(), static_cast<size_t>(ignore.characters_size())},
                   tags};
}

absl::Status WriteWindows(const Hit& hit, ReplyContext& context, v1::Hit* out) {
  std::vector<const std::string*>& names = context.runtime.scratch.window_names;
  hit.target.FindOpenWindows(names);
  out->clear_windows();
  for (const std::string* name : names) {
    POSEWIRE_RETURN_IF_ERROR(context.Reserve(kBytesPerString + name->size(), 1));
    out->add_windows(*name);
  }
  return absl::OkStatus();
}

template <typename Query>
absl::Status WriteHits(Query query, const v1::Ignore& ignore, ReplyContext& context,
                       v1::Hits* out) {
  POSEWIRE_ASSIGN_OR_RETURN(query.ignore, ToFilter(ignore, context));
  const Result<std::span<const Hit>> found = FindHits(query, context.runtime);
  if (!found.ok()) return ToStatus(found.error());
  Overwriter hits(out->mutable_hits());
  for (const Hit& hit : *found) {
    POSEWIRE_RETURN_IF_ERROR(ReserveHitbox(hit.target.graph(), *hit.hitbox, context));
    v1::Hit* message = hits.Next();
    NameHitbox(hit.character(), hit.target.graph(), *hit.hitbox, message);
    POSEWIRE_RETURN_IF_ERROR(WriteWindows(hit, context, message));
    Write(hit.contact.point, message->mutable_point());
    Write(hit.contact.normal, message->mutable_normal());
    message->set_distance(hit.contact.distance);
    if constexpr (std::is_same_v<Query, MeleeSweepQuery>) message->set_tick(hit.order);
  }
  return absl::OkStatus();
}

template <typename Query>
absl::Status Cast(const Query& query, double radius, ReplyContext& context, v1::Hits* out) {
  CastQuery cast{TickOf(query), ToVec3(query.origin()), ToVec3(query.direction()), radius};
  if (query.has_max_distance()) cast.max_distance = query.max_distance();
  return WriteHits(cast, query.ignore(), context, out);
}

void WriteShape(const PlacedShape& placed, v1::HitboxShape* out) {
  const auto& [shape, transform] = placed;
  Write(transform.position, out->mutable_position());
  out->clear_axes();
  for (const Vec3& axis : {transform.x, transform.y, transform.z}) Write(axis, out->add_axes());
  switch (shape.kind) {
    case Shape::Kind::kSphere:
      out->mutable_sphere()->set_radius(static_cast<float>(shape.radius));
      break;
    case Shape::Kind::kCapsule:
      Write(shape.extent, out->mutable_capsule()->mutable_half_segment());
      out->mutable_capsule()->set_radius(static_cast<float>(shape.radius));
      break;
    case Shape::Kind::kBox:
      Write(shape.extent, out->mutable_box()->mutable_half_extents());
      break;
  }
}

}  // namespace

absl::Status Answer(const v1::HitboxesQuery& query, ReplyContext& context, v1::HitboxShapes* out) {
  POSEWIRE_ASSIGN_OR_RETURN(const Instant instant, context.Locate(query));
  POSEWIRE_ASSIGN_OR_RETURN(const HitFilter ignore, ToFilter(query.ignore(), context));
  const QueryContext::PoseTimer timer(context.runtime);
  HitSearch search(ignore, context.runtime);
  const Corridor anywhere({}, std::numeric_limits<double>::infinity());
  Overwriter shapes(out->mutable_shapes());
  const auto add = [&](const CharacterFrame* character_frame) {
    POSEWIRE_RETURN_IF_ERROR(context.Spend(kWorkOfIgnored));
    if (character_frame == nullptr || search.Ignores(character_frame->id)) return absl::OkStatus();
    const CharacterInstant character(instant, *character_frame);
    for (const Hitbox& hitbox : character.graph().hitboxes) {
      POSEWIRE_RETURN_IF_ERROR(ReserveHitbox(character.graph(), hitbox, context));
    }
    search.ForEachHitbox(character, anywhere, query.include_off(),
                         [&](const Hitbox& hitbox, const PlacedShape& placed, bool off) {
                           v1::HitboxShape* shape = shapes.Next();
                           NameHitbox(character_frame->id, character.graph(), hitbox, shape);
                           WriteShape(placed, shape);
                           shape->set_off(off);
                         });
    return absl::OkStatus();
  };
  for (const uint64_t id : query.characters())
    POSEWIRE_RETURN_IF_ERROR(add(instant.frame->Find(id)));
  if (!query.characters().empty()) return absl::OkStatus();
  for (const CharacterFrame& character_frame : instant.frame->character_frames)
    POSEWIRE_RETURN_IF_ERROR(add(&character_frame));
  return absl::OkStatus();
}

absl::Status Answer(const v1::RaycastQuery& query, ReplyContext& context, v1::Hits* out) {
  return Cast(query, 0, context, out);
}

absl::Status Answer(const v1::SphereSweepQuery& query, ReplyContext& context, v1::Hits* out) {
  return Cast(query, query.radius(), context, out);
}

absl::Status Answer(const v1::OverlapQuery& query, ReplyContext& context, v1::Hits* out) {
  return WriteHits(OverlapQuery{TickOf(query), ToVec3(query.center()), query.radius()},
                   query.ignore(), context, out);
}

absl::Status Answer(const v1::MeleeSweepQuery& query, ReplyContext& context, v1::Hits* out) {
  const auto spelling = [&](NamesOf table, const std::string& name) -> std::string_view {
    const std::string* found = name.empty() ? nullptr : context.graphs.Find(table, name);
    return found != nullptr ? *found : name;
  };
  MeleeSweepQuery sweep{.character = query.character(),
                        .socket = spelling(&CompiledGraph::socket_names, query.socket()),
                        .window = spelling(&CompiledGraph::window_names, query.window()),
                        .rewind_ticks = query.rewind_ticks()};
  if (query.has_from_tick()) sweep.from_tick = query.from_tick();
  if (query.has_platform()) sweep.platform = query.platform();
  if (query.has_to_tick()) sweep.to_tick = query.to_tick();
  return WriteHits(sweep, query.ignore(), context, out);
}

}  // namespace posewire
