#include "engine/library/asset_cache.h"

#include <utility>

#include "common/naming.h"
#include "core/base/status.h"
#include "engine/library/content_id.h"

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
void HoldListed(Slots& slots, const Catalog& earlier, const Catalog& listed,
                std::vector<std::shared_ptr<const void>>& let_go) {
  listed.entries().ForEachChangeSince(
      earlier.entries(), [&](const std::string& id, const void* /*was*/, const void* entry) {
        const auto slot = slots.find(id);
        if (slot == slots.end()) return;
        auto held = entry != nullptr ? slot->second.in_use.lock() : nullptr;
        let_go.push_back(std::exchange(slot->second.held, std::move(held)));
      });
}

}  // namespace

RigHandle AssetCache::LoadedRig(const std::string& id) const {
  const MutexLock lock(mutex_);
  return ItemIn(rigs_, id);
}

GraphHandle AssetCache::LoadedGraph(const std::string& id) const {
  const MutexLock lock(mutex_);
  return ItemIn(graphs_, id);
}

absl::StatusOr<RigHandle> AssetCache::FetchRig(const std::string& id) {
  if (RigHandle rig = LoadedRig(id)) return rig;
  POSEWIRE_ASSIGN_OR_RETURN(std::string bytes, persistence_.ReadContent(id));
  POSEWIRE_ASSIGN_OR_RETURN(RigHandle rig,
                            LoadRig(std::move(bytes), id, quota_, Provenance::kPersisted));
  return Insert(&AssetCache::rigs_, std::move(rig));
}

absl::StatusOr<GraphHandle> AssetCache::FetchGraph(const std::string& id) {
  if (GraphHandle graph = LoadedGraph(id)) return graph;
  POSEWIRE_ASSIGN_OR_RETURN(const std::string bytes, persistence_.ReadContent(id));
  const std::string rig_id = bytes.substr(0, id.size());
  // Then the id is a rig's.
  if (!LooksLikeId(rig_id)) return absl::NotFoundError(id);
  POSEWIRE_ASSIGN_OR_RETURN(RigHandle rig, FetchRig(rig_id));
  return ShareGraph(bytes.substr(id.size()), std::move(rig), Provenance::kPersisted);
}

absl::StatusOr<RigHandle> AssetCache::ShareRig(std::string bytes) {
  std::string id = RigId(bytes);
  if (RigHandle known = LoadedRig(id)) return known;
  POSEWIRE_ASSIGN_OR_RETURN(RigHandle rig,
                            LoadRig(std::move(bytes), std::move(id), quota_, Provenance::kCaller));
  return Insert(&AssetCache::rigs_, std::move(rig));
}

absl::StatusOr<GraphHandle> AssetCache::ShareGraph(std::string bytes, RigHandle rig,
                                                   Provenance provenance) {
  if (GraphHandle known = LoadedGraph(GraphId(rig->id(), bytes))) return known;
  POSEWIRE_ASSIGN_OR_RETURN(GraphHandle graph,
                            LoadGraph(std::move(bytes), std::move(rig), quota_, provenance));
  return Insert(&AssetCache::graphs_, std::move(graph));
}

void AssetCache::RetainListed() {
  std::vector<std::shared_ptr<const void>> let_go;  // Freed after the lock is released.
  const MutexLock lock(mutex_);
  const ListingHandle listing = persistence_.Known();
  HoldListed(rigs_, retained_->rigs, listing->rigs, let_go);
  HoldListed(graphs_, retained_->graphs, listing->graphs, let_go);
  let_go.push_back(std::exchange(retained_, listing));
}

std::vector<RigHandle> AssetCache::LoadedRigs() const {
  const MutexLock lock(mutex_);
  return ItemsIn<RigHandle>(rigs_);
}

std::vector<GraphHandle> AssetCache::LoadedGraphs() const {
  const MutexLock lock(mutex_);
  return ItemsIn<GraphHandle>(graphs_);
}

std::vector<Content> AssetCache::LoadedContents() const {
  std::vector<Content> contents;
  for (const RigHandle& rig : LoadedRigs()) contents.push_back(ContentOf(rig));
  for (const GraphHandle& graph : LoadedGraphs()) contents.push_back(ContentsOf(graph).front());
  return contents;
}

template <typename Item>
std::shared_ptr<const Item> AssetCache::Insert(Slots<Item> AssetCache::* slots,
                                               std::shared_ptr<const Item> item) {
  MutexLock lock(mutex_);
  Slot<Item>& slot = (this->*slots)[item->id()];
  if (std::shared_ptr<const Item> quicker = slot.in_use.lock()) return quicker;
  slot.in_use = item;
  if (retained_->Lists(item->id())) slot.held = item;
  // Sweeping only when the slots have doubled costs each insertion constant time.
  if (rigs_.size() + graphs_.size() > 2 * slots_after_sweep_) {
    const auto unused = [](const auto& entry) { return entry.second.in_use.expired(); };
    std::erase_if(rigs_, unused);
    std::erase_if(graphs_, unused);
    slots_after_sweep_ = rigs_.size() + graphs_.size();
  }
  lock.Unlock();
  RetainListed();
  return item;
}

}  // namespace posewire
