// usage: tests_determinism_player LOG
// Plays the long scenario from its bundles and its log, on each instruction set that this build
// has. It fails unless every state hash is the logged one, and all results give the checked-in
// hash.
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "core/runtime/base/hash.h"
#include "core/runtime/bundle/archive.h"
#include "core/runtime/bundle/bundle.h"
#include "core/runtime/codec/state_codec.h"
#include "core/runtime/packet/packet_writer.h"
#include "core/runtime/packet/replica.h"
#include "core/runtime/pose/simd.h"
#include "core/runtime/query/hit_search.h"
#include "core/runtime/query/pose_queries.h"
#include "tests/determinism/player/scenario_log.h"

namespace posewire::test {
namespace {

constexpr uint64_t kCheckedInHash = 0xa943c6ec04154768;

[[noreturn]] void Fail(const std::string& message) {
  std::printf("%s\n", message.c_str());
  std::exit(1);  // NOLINT(concurrency-mt-unsafe): there is one thread.
}

template <typename Value>
Value Must(const Result<Value>& result) {
  if (!result.ok()) Fail(result.error().message);
  return *result;
}

class Digest {
 public:
  template <typename... Values>
  void Add(Values... values) {
    ByteWriter writer;
    writer(values...);
    hash_ = HashText(writer.bytes(), hash_);
  }

  uint64_t hash() const { return hash_; }

 private:
  uint64_t hash_ = 0;
};

std::vector<int> AllOf(const NameTable& names) {
  std::vector<int> indices(names.size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

void AddCharacterAnswer(const LoggedQuery& query, QueryContext& context, Digest& digest) {
  const CharacterInstant character =
      Must(FindCharacter(Must(context.history.Locate(query.tick)), query.character));
  const CompiledGraph& graph = character.graph();
  if (query.kind == LoggedQuery::Kind::kPose) {
    const BonePoser& poser = PoseBones(character, graph.lod_bones[0], query.space, context);
    for (const int bone : graph.lod_bones[0]) {
      const BonePose pose = poser.Bone(bone);
      digest.Add(pose.transform, pose.own_scale, pose.matrix);
    }
  } else if (query.kind == LoggedQuery::Kind::kCurves) {
    for (const int id : AllOf(graph.curve_names)) digest.Add(CurveValue(character, id, context));
  } else if (query.kind == LoggedQuery::Kind::kSockets) {
    std::vector<Transform> sockets(graph.sockets.size());
    PoseSockets(character, AllOf(graph.socket_names), query.space, context, sockets);
    digest.Add(sockets);
  } else {
    HitSearch({}, context)
        .ForEachHitbox(
            character, {{}, std::numeric_limits<double>::infinity()},
            [&](const Hitbox&, const PlacedShape& shape) { digest.Add(shape.transform); });
  }
}

void AddCrowd(const LoggedQuery& query, QueryContext& context, Digest& digest) {
  const Frame& frame = context.history.newest();
  for (uint32_t graph = 0; graph < frame.graphs.size(); ++graph) {
    std::vector<const CharacterFrame*> members;
    for (const CharacterFrame& member : frame.character_frames) {
      if (member.graph == graph) members.push_back(&member);
    }
    const CrowdPoseQuery crowd{
        {&frame}, members, frame.graphs[graph]->lod_bones[0], query.space, query.format};
    std::vector<std::byte> bytes(members.size() * crowd.PoseBytes());
    PoseCrowd(crowd, context, bytes.data());
    digest.Add(bytes);
  }
}

void AddAnswer(const LoggedQuery& query, QueryContext& context, Digest& digest) {
  const auto add_hits = [&](const auto& hit_query) {
    for (const Hit& hit : Must(FindHits(hit_query, context))) {
      const auto& [distance, point, normal] = hit.contact;
      digest.Add(hit.character(), hit.hitbox->name, distance, point, normal, hit.order);
    }
  };
  const std::string_view name = query.name;
  switch (query.kind) {
    case LoggedQuery::Kind::kCrowd:
      AddCrowd(query, context, digest);
      break;
    case LoggedQuery::Kind::kCast:
      add_hits(CastQuery{.tick = query.tick,
                         .origin = query.point,
                         .direction = query.direction,
                         .radius = query.radius,
                         .ignore = {.tags = {&name, 1}}});
      break;
    case LoggedQuery::Kind::kOverlap:
      add_hits(OverlapQuery{query.tick, query.point, query.radius});
      break;
    case LoggedQuery::Kind::kMelee:
      add_hits(MeleeSweepQuery{.character = query.character,
                               .socket = name,
                               .rewind_ticks = query.platform ? 1.0 : 0.0,
                               .platform = query.platform});
      break;
    default:
      AddCharacterAnswer(query, context, digest);
  }
}

// The packet, and everyone's pose in a replica that it is applied to.
void AddPacket(const LoggedQuery& query, const Session& session, Replica& replica, Digest& digest) {
  const PacketRequest request{
      .everyone = true, .baseline_tick = query.baseline_tick, .every_tick = true, .events = true};
  const std::string packet(Must(PacketWriter().Write(session.history(), request)));
  digest.Add(packet);
  if (!Must(replica.Apply(packet)).complete) Fail("a packet's baseline is missing");
  QueryScratch scratch;
  QueryContext context{replica.history(), scratch};
  AddCrowd({.space = Space::kWorld}, context, digest);
}

uint64_t Play(const ScenarioLog& log) {
  std::vector<GraphHandle> graphs;
  graphs.reserve(log.bundles.size());
  for (const std::string& bundle : log.bundles) graphs.push_back(Must(LoadBundle(bundle)));
  Session session(log.options);
  Replica replica(kSecond);
  for (const GraphHandle& graph : graphs) replica.AddGraph(graph);
  Digest digest;
  for (const LoggedStep& step : log.steps) {
    Plan plan{step.commands, {step.assignments.begin(), step.assignments.end()}};
    plan.states.assign(step.states.begin(), step.states.end());
    for (const std::string& id : step.graphs) {
      plan.graphs.push_back(*std::ranges::find(graphs, id, &CompiledGraph::id));
    }
    Must(session.CheckStep(step.options));
    session.Step(step.options, plan);
    if (session.Hash() != step.state_hash) {
      Fail("the state differs at tick " + std::to_string(session.history().newest().tick));
    }
    digest.Add(step.state_hash);
    for (const Event& event : session.events().events()) {
      digest.Add(event.character, event.kind, *event.name, *event.source.name, event.source.weight,
                 event.fraction);
    }
    for (const auto& [character, motion] : session.root_motion()) digest.Add(character, motion);
    QueryContext context = session.BeginQueries();
    for (const LoggedQuery& query : step.queries) {
      if (query.kind == LoggedQuery::Kind::kPacket) {
        AddPacket(query, session, replica, digest);
      } else if (query.kind == LoggedQuery::Kind::kState) {
        digest.Add(std::string(StateCodec().Write(*Must(session.FindState(query.character, {})))));
      } else {
        AddAnswer(query, context, digest);
      }
    }
  }
  return digest.hash();
}

ScenarioLog ReadLog(const std::string& path) {
  std::FILE* const file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) Fail("cannot open " + path);
  std::string bytes(size_t{16} << 20, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  static_cast<void>(std::fclose(file));
  ByteReader reader(bytes);
  ScenarioLog log;
  reader(log);
  if (reader.ran_out()) Fail(path + " is cut off");
  return log;
}

bool MatchesOnEverySet(const ScenarioLog& log) {
  bool all_match = true;
  for (const std::string& name : SimdNames()) {
    UseSimd(name);
    const uint64_t hash = Play(log);
    all_match &= hash == kCheckedInHash;
    std::printf("%s: %016" PRIx64 " %s\n", name.c_str(), hash,
                hash == kCheckedInHash ? "matches" : "DIFFERS");
  }
  return all_match;
}

}  // namespace
}  // namespace posewire::test

int main(int count, char** arguments) {
  if (count != 2) posewire::test::Fail("usage: tests_determinism_player LOG");
  return posewire::test::MatchesOnEverySet(posewire::test::ReadLog(arguments[1])) ? 0 : 1;
}
