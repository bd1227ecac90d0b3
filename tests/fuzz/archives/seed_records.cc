#include "tests/fuzz/archives/seed_records.h"

#include <utility>

#include "engine/archive/snapshot.h"
#include "tests/fuzz/support/promises.h"

namespace posewire::fuzz {
namespace {

void NameGraphsById(const Graphs& by_name, v1::StepRequest& request) {
  for (v1::Command& command : *request.mutable_commands()) {
    if (!command.spawn().graph().empty()) {
      command.mutable_spawn()->set_graph(by_name.at(command.spawn().graph())->id());
    } else if (command.has_swap_graph()) {
      command.mutable_swap_graph()->set_graph(by_name.at(command.swap_graph().graph())->id());
    }
  }
}

}  // namespace

Records RecordMatch(const SeedMatch& match, int unrecorded, bool rollback, Library& library,
                    Graphs& graphs) {
  const RigHandle rig = library.ShareRig(match.rig.SerializeAsString()).value();
  Graphs by_name;
  for (const auto& [name, message] : match.graphs) {
    by_name[name] = library.ShareGraph(message.SerializeAsString(), rig).value();
    graphs[by_name[name]->id()] = by_name[name];
  }
  v1::SessionOptions options;
  options.set_rollback(rollback);
  options.set_history(2);
  const std::unique_ptr<MessageSession> session =
      MessageSession::Create(by_name["main"], options).value();

  Records recording;
  SourcePacker packer;
  for (v1::StepRequest request : match.steps) {
    if (std::cmp_equal(session->sequence(), unrecorded)) {
      *recording.add_records()->mutable_snapshot() = TakeSnapshot("match", *session, packer);
    }
    NameGraphsById(by_name, request);
    if (!rollback) request.clear_rollback_to();
    request.set_sequence(session->sequence() + 1);
    storage::v1::Record::Step step;
    const auto find = [&](const std::string& id) {
      if (!recording.records().empty()) packer.Pack(graphs.at(id), step.mutable_sources());
      return FindIn(graphs, id);
    };
    v1::StepResponse reply;
    RequireOk(session->Step(request, find, &reply), "a seed's step is accepted");
    *step.mutable_request() = request;
    step.set_tick(session->tick());
    step.set_hash(session->Hash());
    if (!recording.records().empty()) *recording.add_records()->mutable_step() = step;
  }
  recording.add_records()->mutable_end();
  return recording;
}

}  // namespace posewire::fuzz
