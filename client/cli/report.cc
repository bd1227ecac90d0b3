#include "client/cli/report.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/console.h"
#include "client/render/table.h"
#include "client/text/print.h"
#include "client/text/scalars.h"
#include "core/base/names.h"

namespace posewire::cli {
namespace {

constexpr size_t kResultIndent = 4;

// Numbers whose points line up from row to row.
std::string Aligned(std::initializer_list<float> numbers) {
  std::string text;
  for (const float number : numbers) text += absl::StrFormat("%7s ", Fixed(number, 3));
  text.pop_back();
  return text;
}

std::string Aligned(const v1::Vec3& v) { return Aligned({v.x(), v.y(), v.z()}); }

std::string HitTable(const v1::Hits& hits) {
  const bool windows =
      std::ranges::any_of(hits.hits(), [](const v1::Hit& hit) { return !hit.windows().empty(); });
  Table table({"CHARACTER", "HITBOX", "BONE", "DISTANCE", "POINT", "NORMAL",
               hits.hits(0).has_tick() ? "TICK" : "", windows ? "WINDOWS" : ""});
  for (const v1::Hit& hit : hits.hits()) {
    table.Add({std::to_string(hit.character()), hit.hitbox(), hit.bone(), Fixed(hit.distance(), 3),
               VectorText(hit.point()), VectorText(hit.normal()),
               hit.has_tick() ? Fixed(hit.tick(), 2) : "", absl::StrJoin(hit.windows(), ", ")});
  }
  return table.ToString(kResultIndent);
}

std::string HitsText(const v1::Hits& hits) {
  if (hits.hits().empty()) return "no hit\n";
  return Counted(hits.hits_size(), "hit") + "\n" + HitTable(hits);
}

std::string ShapeTable(const v1::HitboxShapes& shapes) {
  Table table({"CHARACTER", "HITBOX", "BONE", "CENTRE", "SHAPE"});
  for (const v1::HitboxShape& shape : shapes.shapes()) {
    std::string kind = "sphere";
    if (shape.has_capsule()) kind = "capsule";
    if (shape.has_box()) kind = "box";
    table.Add({std::to_string(shape.character()), shape.hitbox(), shape.bone(),
               VectorText(shape.position()), kind});
  }
  return table.ToString(kResultIndent);
}

std::string CurveTable(const v1::CurveValues& curves) {
  Table table;
  for (const v1::NamedNumber& curve : curves.values()) {
    table.Add({curve.name(), Fixed(curve.value(), 3)});
  }
  return table.ToString(kResultIndent);
}

std::string PackedText(const v1::PackedPoses& poses) {
  size_t characters = 0;
  size_t bytes = 0;
  for (const v1::PoseBatch& batch : poses.batches()) {
    characters += batch.characters_size();
    bytes += batch.data().size();
  }
  return Counted(characters, "character") + " in " + ByteSize(bytes) +
         (poses.missing().empty() ? "" : "; not present: " + absl::StrJoin(poses.missing(), ", ")) +
         "\n";
}

std::string ResultText(const v1::QueryResult& result) {
  switch (result.kind_case()) {
    case v1::QueryResult::kPose:
      return "pose\n" + TransformTable(result.pose().bones(), "BONE", kResultIndent);
    case v1::QueryResult::kSockets:
      return "sockets\n" + TransformTable(result.sockets().sockets(), "SOCKET", kResultIndent);
    case v1::QueryResult::kPackedPoses:
      return "packed_poses: " + PackedText(result.packed_poses());
    case v1::QueryResult::kCurves:
      return "curves\n" + CurveTable(result.curves());
    case v1::QueryResult::kHitboxes:
      return "hitboxes\n" + ShapeTable(result.hitboxes());
    case v1::QueryResult::kRaycast:
      return "raycast: " + HitsText(result.raycast());
    case v1::QueryResult::kSphereSweep:
      return "sphere_sweep: " + HitsText(result.sphere_sweep());
    case v1::QueryResult::kOverlap:
      return "overlap: " + HitsText(result.overlap());
    case v1::QueryResult::kMeleeSweep:
      return "melee_sweep: " + HitsText(result.melee_sweep());
    case v1::QueryResult::kPosePacket:
      return "pose_packet: " + ByteSize(result.pose_packet().data().size()) + "\n";
    case v1::QueryResult::kCharacterState:
      return "character_state: " + ByteSize(result.character_state().data().size()) + "\n";
    case v1::QueryResult::kError:
      return "error " + result.error().code() + ": " + result.error().message() + "\n";
    default:
      return text::JsonText(text::ToJson(result)) + "\n";
  }
}

// Nothing for a character that stood still.
std::string MotionText(const v1::CharacterMotion& motion) {
  const v1::Vec3& travel = motion.translation();
  const double degrees =
      2 * std::atan2(motion.rotation().y(), motion.rotation().w()) * 180 / std::numbers::pi;
  if (travel.x() == 0 && travel.y() == 0 && travel.z() == 0 && degrees == 0) return "";
  return "  character " + std::to_string(motion.character()) + ": root motion " +
         VectorText(travel) + (degrees == 0 ? "" : ", turning " + Fixed(degrees, 1) + " degrees") +
         "\n";
}

}  // namespace

std::string VectorText(const v1::Vec3& vector) {
  return "[" + Fixed(vector.x(), 3) + ", " + Fixed(vector.y(), 3) + ", " + Fixed(vector.z(), 3) +
         "]";
}

std::string TransformTable(const google::protobuf::RepeatedPtrField<v1::NamedTransform>& transforms,
                           const std::string& heading, size_t indent) {
  const bool own = !transforms.empty() && transforms[0].has_own_scale();
  Table table({heading, "  POSITION", "  ROTATION", "  SCALE", own ? "  OWN SCALE" : ""});
  for (const v1::NamedTransform& transform : transforms) {
    const v1::Quat& q = transform.rotation();
    table.Add({transform.name(), Aligned(transform.position()),
               Aligned({q.x(), q.y(), q.z(), q.w()}), Aligned(transform.scale()),
               own ? Aligned(transform.own_scale()) : ""});
  }
  return table.ToString(indent);
}

std::string EventText(const v1::Event& event) {
  const auto* kind = v1::EventKind_descriptor()->FindValueByNumber(event.kind());
  return absl::StrFormat("character %d: %s %s (%s %s, weight %s)", event.character(),
                         kind == nullptr ? "event" : text::ShortName(*kind), Quoted(event.name()),
                         event.montage().empty() ? "node" : "montage",
                         Quoted(event.node() + event.montage()), Fixed(event.weight(), 2));
}

std::string ResultsText(const google::protobuf::RepeatedPtrField<v1::QueryResult>& results) {
  std::string lines;
  for (const v1::QueryResult& result : results) lines += "  " + ResultText(result);
  return lines;
}

std::string HappeningsText(const v1::StepResponse& reply) {
  std::string lines;
  for (const v1::Error& error : reply.command_errors()) {
    lines += "  " + error.field() + " had no effect: " + error.message() + "\n";
  }
  for (const v1::Event& event : reply.events()) lines += "  " + EventText(event) + "\n";
  if (reply.dropped_events() > 0) {
    lines += "  " + Counted(reply.dropped_events(), "more event") + " left out\n";
  }
  for (const v1::CharacterMotion& motion : reply.root_motion()) lines += MotionText(motion);
  return lines + ResultsText(reply.results());
}

void PrintStep(const v1::StepResponse& reply, bool json) {
  if (json) {
    PrintJson(text::ToJson(reply));
  } else {
    Print(
        absl::StrFormat("tick %d  hash %s\n%s", reply.tick(), reply.hash(), HappeningsText(reply)));
  }
}

absl::Status PrintSession(const absl::StatusOr<v1::SessionInfo>& session, bool json) {
  if (!session.ok()) return session.status();
  if (session->has_earlier_behavior_version()) {
    Tell("warning: the session comes from behaviour version " +
         std::to_string(session->earlier_behavior_version()) +
         "; it goes on by the server's later one, so its results and hashes may differ");
  }
  if (json) {
    PrintJson(text::ToJson(*session));
    return absl::OkStatus();
  }
  Table table({"session", session->name()});
  table.Add({"graph", session->graph()});
  table.Add({"tick", absl::StrFormat("%d, at %.3f s", session->tick(), session->seconds())});
  table.Add({"history", "back to tick " + std::to_string(session->oldest_tick()) +
                            (session->options().rollback() ? ", with rollback" : "")});
  table.Add({"sequence", std::to_string(session->sequence())});
  table.Add({"characters",
             session->characters().empty() ? "none" : absl::StrJoin(session->characters(), ", ")});
  if (!session->hash().empty()) table.Add({"hash", session->hash()});
  if (session->tick_rate() > 0)
    table.Add({"clock", text::ShortestText(session->tick_rate()) + " Hz"});
  if (!session->recording().empty()) table.Add({"recording", session->recording()});
  if (session->setbacks() > 0) {
    table.Add({"setbacks", std::to_string(session->setbacks()) +
                               (session->steps_in_doubt() ? ", and later steps may be lost" : "")});
  }
  Print(table.ToString());
  return absl::OkStatus();
}

void PrintWritten(const std::string& path, uint64_t size, bool json) {
  if (json) {
    PrintJson({{"file", path}, {"size", size}});
    return;
  }
  PrintLine("Wrote " + path + " (" + ByteSize(size) + ").");
}

}  // namespace posewire::cli
