// The C API's replicas.

#include "core/runtime/c_api/handles.h"

namespace posewire::c_api {
extern "C" {

pw_status pw_replica_create(double history_seconds, pw_replica** replica, pw_error* error) {
  if (MaybeError wrong = SessionOptions{history_seconds}.Check()) return Report(wrong, error);
  if (MaybeError wrong = CheckPointer("replica", replica)) return Report(wrong, error);
  auto* made = new pw_replica{.replica = Replica(FromSeconds(history_seconds))};
  made->history.history = &made->replica.history();
  *replica = made;
  return PW_OK;
}

void pw_replica_destroy(pw_replica* replica) { Destroy(replica); }

pw_history* pw_replica_history(pw_replica* replica) {
  return IsHandle(replica) ? &replica->history : nullptr;
}

pw_status pw_replica_add_graph(pw_replica* replica, const pw_graph* graph, pw_error* error) {
  return Call(replica, error, [&] {
    if (IsHandle(graph)) replica->replica.AddGraph(graph->graph);
    replica->history.graphs = replica->replica.graphs();
    return CheckHandle(graph);
  });
}

pw_status pw_replica_clear(pw_replica* replica, pw_error* error) {
  return Call(replica, error, [&] {
    replica->replica.Clear();
    return MaybeError();
  });
}

pw_status pw_replica_apply(pw_replica* replica, const void* packet, size_t size,
                           pw_packet_result* result, pw_error* error) {
  return Call(replica, error, [&]() -> MaybeError {
    if (MaybeError wrong = CheckArray("packet", packet, size)) return wrong;
    Replica& target = replica->replica;
    const Result<Replica::Applied> applied = target.Apply({static_cast<const char*>(packet), size});
    if (!applied.ok()) return applied.error();
    if (result != nullptr) {
      *result = {.tick = applied->tick,
                 .baseline_tick = target.baseline_tick().value_or(0),
                 .has_baseline = target.baseline_tick().has_value(),
                 .complete = applied->complete,
                 .missed_events = applied->missed_events,
                 .event_count = static_cast<uint32_t>(target.events().size())};
    }
    return std::nullopt;
  });
}

pw_status pw_replica_events(const pw_replica* replica, pw_event* out, size_t capacity,
                            size_t* count, pw_error* error) {
  return Call(replica, error, [&] {
    const EventLog& events = replica->replica.events();
    return GiveList(events.size(), out, capacity, count, [&](size_t i) { return ToC(events[i]); });
  });
}

}  // extern "C"
}  // namespace posewire::c_api
