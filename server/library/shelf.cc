#include "server/library/shelf.h"

#include <utility>

#include "core/base/names.h"
#include "core/base/status.h"
#include "server/library/content_id.h"
#include "server/store/failures.h"

namespace posewire {
namespace {

template <typename Slots>
auto ItemIn(const Slots& slots, const std::string& id) {
  const auto slot = slots.find(id);
  return slot == slots.end() ? nullptr : slot->second.in_use.lock();
}

template <typename Handle, typename Slots>
std::vector<Handle> ItemsIn(const Slots& slots) {
  std::vector<Handle> items;
  for (const auto& [id, slot] : slots) {
    if (Handle item = slot.in_use.lock()) items.push_back(std::move(item));
  }
  return items;
}

template <typename Slots>
void HoldListed(Slots& slots, const Catalog& listed,
                std::vector<std::shared_ptr<const void>>& let_go) {
  std::erase_if(slots, [](const auto& entry) { return entry.second.in_use.expired(); });
  for (auto& [id, slot] : slots) {
    if (listed.entries().contains(id)) {
      slot.held = slot.in_use.lock();
    } else if (slot.held) {
      let_go.push_back(std::exchange(slot.held, nullptr));
    }
  }
}

}  // namespace

RigHandle Shelf::LoadedRig(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  return ItemIn(rigs_, id);
}

GraphHandle Shelf::LoadedGraph(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  return ItemIn(graphs_, id);
}

absl::StatusOr<RigHandle> Shelf::FetchRig(const std::string& id) {
  if (RigHandle rig = LoadedRig(id)) return rig;
  POSEWIRE_ASSIGN_OR_RETURN(std::string bytes, ReadVerified(id));
  POSEWIRE_ASSIGN_OR_RETURN(RigHandle rig,
                            LoadRig(std::move(bytes), id, quota_, Provenance::kStore));
  return Enter(rigs_, std::move(rig));
}

absl::StatusOr<GraphHandle> Shelf::FetchGraph(const std::string& id) {
  if (GraphHandle graph = LoadedGraph(id)) return graph;
  POSEWIRE_ASSIGN_OR_RETURN(const std::string bytes, ReadVerified(id));
  const std::string rig_id = bytes.substr(0, id.size());
  // Then the id is a rig's.
  if (!LooksLikeId(rig_id)) return ContentNotStored(id);
  POSEWIRE_ASSIGN_OR_RETURN(RigHandle rig, FetchRig(rig_id));
  return ShareGraph(bytes.substr(id.size()), std::move(rig), Provenance::kStore);
}

absl::StatusOr<RigHandle> Shelf::ShareRig(std::string bytes) {
  std::string id = RigId(bytes);
  if (RigHandle known = LoadedRig(id)) return known;
  POSEWIRE_ASSIGN_OR_RETURN(RigHandle rig,
                            LoadRig(std::move(bytes), std::move(id), quota_, Provenance::kCaller));
  return Enter(rigs_, std::move(rig));
}

absl::StatusOr<GraphHandle> Shelf::ShareGraph(std::string bytes, RigHandle rig,
                                              Provenance provenance) {
  if (GraphHandle known = LoadedGraph(GraphId(rig->id(), bytes))) return known;
  POSEWIRE_ASSIGN_OR_RETURN(GraphHandle graph,
                            LoadGraph(std::move(bytes), std::move(rig), quota_, provenance));
  return Enter(graphs_, std::move(graph));
}

void Shelf::Tidy() {
  std::vector<std::shared_ptr<const void>> let_go;  // Freed after the lock is released.
  const std::lock_guard lock(mutex_);
  const ListingHandle listing = listing_.Known();
  HoldListed(rigs_, listing->rigs, let_go);
  HoldListed(graphs_, listing->graphs, let_go);
}

std::vector<RigHandle> Shelf::LoadedRigs() const {
  const std::lock_guard lock(mutex_);
  return ItemsIn<RigHandle>(rigs_);
}

std::vector<GraphHandle> Shelf::LoadedGraphs() const {
  const std::lock_guard lock(mutex_);
  return ItemsIn<GraphHandle>(graphs_);
}

std::vector<Content> Shelf::LoadedContents() const {
  std::vector<Content> contents;
  for (const RigHandle& rig : LoadedRigs()) contents.push_back(ContentOf(rig));
  for (const GraphHandle& graph : LoadedGraphs()) contents.push_back(ContentsOf(graph).front());
  return contents;
}

template <typename Item>
std::shared_ptr<const Item> Shelf::Enter(Slots<Item>& slots, std::shared_ptr<const Item> item) {
  std::unique_lock lock(mutex_);
  Slot<Item>& slot = slots[item->id()];
  if (std::shared_ptr<const Item> quicker = slot.in_use.lock()) return quicker;
  slot.in_use = item;
  lock.unlock();
  Tidy();
  return item;
}

absl::StatusOr<std::string> Shelf::ReadVerified(const std::string& id) const {
  if (store_ == nullptr) return ContentNotStored(id);
  POSEWIRE_ASSIGN_OR_RETURN(std::string bytes, store_->ReadContent(id));
  // A graph is stored after its rig's id, so its id too is the hash of what is stored.
  if (RigId(bytes) == id) return bytes;
  return StoreDamaged(store_->Describe(), "the bytes of " + Quoted(id) + " do not match that id");
}

}  // namespace posewire
