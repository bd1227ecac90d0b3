#include "engine/watch/watch_feed.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/runtime/bundle/bundle.h"

namespace posewire {
namespace {

// Both are in rising order.
void AddDifference(const std::vector<uint64_t>& these, const std::vector<uint64_t>& but_not,
                   google::protobuf::RepeatedField<uint64_t>* out) {
  if (these == but_not) return;  // The usual case, and far quicker to see.
  std::set_difference(these.begin(), these.end(), but_not.begin(), but_not.end(),
                      google::protobuf::RepeatedFieldBackInserter(out));
}

bool AnyHas(const WatchedCharacters& characters, const CompiledGraph& graph, const Frame& frame) {
  return std::ranges::any_of(characters.PresentIn(frame), [&](uint64_t id) {
    return frame.GraphOf(*frame.Find(id)).id() == graph.id();
  });
}

}  // namespace

WatchFeed::WatchFeed(const v1::WatchRequest& request)
    : packets_(request.has_packets()),
      poses_(request),
      graphs_(request.packets().known_graphs().begin(), request.packets().known_graphs().end()) {
  if (request.packets().has_after_tick()) tick_ = request.packets().after_tick();
}

absl::StatusOr<v1::WatchResponse> WatchFeed::Compose(SharedView& view, const WatchNews& news) {
  const Frame& now = view.history().newest();
  std::vector<uint64_t> present = news.characters().PresentIn(now);
  v1::WatchResponse update;
  POSEWIRE_RETURN_IF_ERROR(packets_ ? AddPacket(view, news, &update)
                                    : AddPoses(view, present, &update));
  update.set_tick(now.tick);
  update.set_sequence(view.sequence());
  update.set_seconds(ToSeconds(now.time));
  AddDifference(present, present_, update.mutable_entered());
  AddDifference(present_, present, update.mutable_left());
  news.AddTo(&update);
  tick_ = now.tick;
  present_ = std::move(present);
  return update;
}

absl::Status WatchFeed::AddPoses(SharedView& view, const std::vector<uint64_t>& present,
                                 v1::WatchResponse* update) {
  POSEWIRE_ASSIGN_OR_RETURN(*update->mutable_poses(), poses_.Batches(view, present));
  std::set<std::string> graphs;
  for (const v1::PoseBatch& batch : update->poses()) {
    graphs.insert(batch.graph());
    if (!graphs_.contains(batch.graph())) {
      POSEWIRE_ASSIGN_OR_RETURN(*update->add_layouts(), poses_.LayoutOf(batch, view));
    }
  }
  graphs_ = std::move(graphs);
  return absl::OkStatus();
}

absl::Status WatchFeed::AddPacket(SharedView& view, const WatchNews& news,
                                  v1::WatchResponse* update) {
  const WatchedCharacters& characters = news.characters();
  v1::Query query;
  v1::PosePacketQuery& packet = *query.mutable_pose_packet();
  packet.mutable_characters()->Add(characters.ids().begin(), characters.ids().end());
  packet.set_everyone(characters.everyone());
  packet.set_every_tick(true);
  packet.set_events(true);
  // After a restore the session's ticks are no longer the ones that were sent.
  if (tick_ && news.rewound_to() != 0) {
    packet.set_baseline_tick(*tick_);
    if (const Frame* baseline = view.history().Find(*tick_)) {
      AddDifference(characters.PresentIn(*baseline), present_, packet.mutable_new_characters());
    }
  }
  POSEWIRE_ASSIGN_OR_RETURN(const SharedView::Answer answer, view.Ask(query));
  update->set_pose_packet(answer->pose_packet().data());

  // A first message may follow rollbacks that this watch has not seen.
  const bool follows_on = tick_ && !news.rewound_to() && !present_.empty();
  AddBundles(view, characters, follows_on ? *tick_ : 0, update);
  return absl::OkStatus();
}

void WatchFeed::AddBundles(const SharedView& view, const WatchedCharacters& characters,
                           uint64_t since, v1::WatchResponse* update) {
  for (const GraphHandle& graph : view.graphs()) {
    if (graphs_.contains(graph->id())) continue;
    const auto uses_it = [&](const std::shared_ptr<Frame>& frame) {
      return frame->tick >= since && AnyHas(characters, *graph, *frame);
    };
    if (std::ranges::none_of(view.history().frames(), uses_it)) continue;
    graphs_.insert(graph->id());
    v1::GraphBundle& bundle = *update->add_bundles();
    bundle.set_graph(graph->id());
    bundle.set_data(WriteBundle(*graph));
  }
}

}  // namespace posewire
