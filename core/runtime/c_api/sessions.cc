// The C API's sessions, but for their commands.

#include "core/runtime/c_api/handles.h"

namespace posewire::c_api {
namespace {

MaybeError GiveBytes(std::string_view bytes, uint8_t* out, size_t capacity, size_t* count) {
  return GiveList(bytes.size(), out, capacity, count,
                  [&](size_t i) { return static_cast<uint8_t>(bytes[i]); });
}

}  // namespace

extern "C" {

pw_status pw_session_create(const pw_graph* graph, double history_seconds, bool rollback,
                            pw_session** session, pw_error* error) {
  return Call(graph, error, [&]() -> MaybeError {
    const SessionOptions options{history_seconds, rollback};
    if (MaybeError wrong = options.Check()) return wrong;
    if (MaybeError wrong = CheckPointer("session", session)) return wrong;
    auto* made = new pw_session{.graph = graph->graph, .session = Session(options)};
    made->history.history = &made->session.history();
    made->history.graphs = {&made->graph, 1};
    *session = made;
    return std::nullopt;
  });
}

void pw_session_destroy(pw_session* session) { Destroy(session); }

pw_history* pw_session_history(pw_session* session) {
  return IsHandle(session) ? &session->history : nullptr;
}

pw_status pw_session_roll_back(pw_session* session, uint64_t tick, pw_error* error) {
  return Call(session, error, [&]() -> MaybeError {
    if (!session->commands.empty()) {
      return WrongArgument("session", "has commands for its next step; roll back before those");
    }
    const Result<std::span<const Character>> characters = session->session.CheckStep({0, tick});
    if (!characters.ok()) return characters.error();
    session->step.rollback_to = tick;
    session->commands.Reset(*characters);
    return std::nullopt;
  });
}

pw_status pw_session_cancel_step(pw_session* session, pw_error* error) {
  return Call(session, error, [&] {
    session->step = {};
    session->commands.Reset(session->session.characters());
    return MaybeError();
  });
}

const char* pw_session_graph_id(pw_session* session, uint64_t character) {
  const CompiledGraph* graph = IsHandle(session) ? session->commands.GraphOf(character) : nullptr;
  return graph != nullptr ? graph->id().c_str() : nullptr;
}

pw_status pw_session_step(pw_session* session, double dt, pw_step_result* result, pw_error* error) {
  return Call(session, error, [&]() -> MaybeError {
    Session& stepped = session->session;
    session->step.dt = dt;
    if (const auto checked = stepped.CheckStep(session->step); !checked.ok())
      return checked.error();
    stepped.Step(session->step, session->commands.plan());
    session->step = {};
    session->commands.Reset(stepped.characters());
    if (result != nullptr) {
      *result = {stepped.history().newest().tick, stepped.events().dropped(),
                 static_cast<uint32_t>(stepped.events().events().size()),
                 static_cast<uint32_t>(stepped.command_errors().size())};
    }
    return std::nullopt;
  });
}

pw_status pw_session_events(const pw_session* session, pw_event* out, size_t capacity,
                            size_t* count, pw_error* error) {
  return Call(session, error, [&] {
    const std::vector<Event>& events = session->session.events().events();
    const uint64_t tick = session->session.history().newest().tick;
    return GiveList(events.size(), out, capacity, count,
                    [&](size_t i) { return ToC(ViewOf(events[i], tick)); });
  });
}

pw_status pw_session_root_motion(const pw_session* session, pw_root_motion* out, size_t capacity,
                                 size_t* count, pw_error* error) {
  return Call(session, error, [&] {
    const std::span<const CharacterRootMotion> travels = session->session.root_motion();
    return GiveList(travels.size(), out, capacity, count, [&](size_t i) {
      pw_root_motion travel{travels[i].character};
      Put(travels[i].motion.translation(), travel.translation);
      Put(travels[i].motion.rotation(), travel.rotation);
      return travel;
    });
  });
}

pw_status pw_session_command_errors(const pw_session* session, pw_command_error* out,
                                    size_t capacity, size_t* count, pw_error* error) {
  return Call(session, error, [&] {
    const std::span<const CommandError> failures = session->session.command_errors();
    return GiveList(failures.size(), out, capacity, count, [&](size_t i) {
      pw_command_error failure{static_cast<uint32_t>(failures[i].command)};
      Report(failures[i].error, &failure.error);
      return failure;
    });
  });
}

pw_status pw_session_hash(const pw_session* session, uint64_t* hash, pw_error* error) {
  return Call(session, error, [&] {
    if (hash != nullptr) *hash = session->session.Hash();
    return CheckPointer("hash", hash);
  });
}

pw_status pw_session_character_state(pw_session* session, uint64_t character, uint64_t tick,
                                     uint8_t* out, size_t capacity, size_t* count,
                                     pw_error* error) {
  return Call(session, error, [&]() -> MaybeError {
    const Result<const Character*> found =
        session->session.FindState(character, static_cast<double>(tick));
    if (!found.ok()) return found.error();
    return GiveBytes(session->states.Write(**found), out, capacity, count);
  });
}

pw_status pw_session_pose_packet(pw_session* session, const pw_packet_request* request,
                                 uint8_t* out, size_t capacity, size_t* count, pw_error* error) {
  return Call(session, error, [&]() -> MaybeError {
    if (MaybeError wrong = CheckPointer("request", request)) return wrong;
    const pw_packet_request& r = *request;
    if (auto wrong = CheckArray("characters", r.characters, r.character_count)) return wrong;
    if (auto wrong = CheckArray("new_characters", r.new_characters, r.new_character_count)) {
      return wrong;
    }
    const Result<std::string_view> packet = session->packets.Write(
        session->session.history(),
        {.characters = {r.characters, r.character_count},
         .everyone = r.everyone,
         .baseline_tick = r.has_baseline ? std::optional(r.baseline_tick) : std::nullopt,
         .new_characters = {r.new_characters, r.new_character_count},
         .every_tick = r.every_tick,
         .events = r.events,
         .tick = static_cast<double>(r.tick)});
    if (!packet.ok()) return packet.error();
    return GiveBytes(*packet, out, capacity, count);
  });
}

}  // extern "C"
}  // namespace posewire::c_api
