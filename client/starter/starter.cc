#include "client/starter/starter.h"

#include <array>
#include <cmath>

#include "client/scenario/temporary_resources.h"
#include "client/starter/texts.h"
#include "client/text/parse.h"
#include "core/base/messages.h"
#include "core/base/status.h"
#include "posewire/scenario/v1/scenario.pb.h"

namespace posewire {
namespace {

// From the side first, since characters mostly move along Z.
constexpr std::array<Vec3, 5> kShotDirections = {
    {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {0, 0, 1}}};

// Plays the files up to the shot, to find out where to aim it.
class TrialRun {
 public:
  explicit TrialRun(const StarterPlan& plan) : plan_(plan) {}

  absl::Status Play(const v1::Rig& rig, const std::string& graph_text,
                    const std::string& scenario_text) {
    POSEWIRE_ASSIGN_OR_RETURN(const auto graph, text::Parse<v1::Graph>(graph_text, "the graph"));
    POSEWIRE_ASSIGN_OR_RETURN(const auto script,
                              text::Parse<scenario::v1::Scenario>(scenario_text, "the scenario"));
    POSEWIRE_ASSIGN_OR_RETURN(const v1::RigInfo stored, resources_.UploadRig(rig));
    POSEWIRE_ASSIGN_OR_RETURN(const v1::GraphInfo compiled,
                              resources_.UploadGraph(stored.id(), graph));
    POSEWIRE_ASSIGN_OR_RETURN(const v1::SessionInfo session,
                              resources_.CreateSession(compiled.id(), {}, false));
    session_ = session.name();
    v1::StepRequest request;
    request.set_session(session_);
    request.set_dt(script.dt());
    v1::StepResponse reply;
    for (const scenario::v1::Step& step : script.steps()) {
      *request.mutable_commands() = step.commands();
      for (uint32_t i = 0; i < step.repeat(); ++i) {
        POSEWIRE_RETURN_IF_ERROR(client_->Step(request, &reply));
        request.clear_commands();
      }
    }
    return absl::OkStatus();
  }

  // The first that hits the target only when rewound, or else the best of the rest.
  absl::StatusOr<Shot> Aim() {
    POSEWIRE_ASSIGN_OR_RETURN(const Vec3 centre, TargetCentre());
    const auto merit = [](const Shot& shot) {
      return std::pair(shot.hits_target_rewound, shot.misses_now);
    };
    Shot best;
    for (const Vec3& direction : kShotDirections) {
      Shot shot{Tidied(centre - direction * Significant(5 * plan_.size, 1)), direction};
      POSEWIRE_ASSIGN_OR_RETURN(const std::string then, HitboxHit(shot, true));
      POSEWIRE_ASSIGN_OR_RETURN(const std::string now, HitboxHit(shot, false));
      shot.hits_target_rewound = then == target().name();
      shot.misses_now = now.empty();
      if (direction == kShotDirections[0] || merit(shot) > merit(best)) best = shot;
    }
    return best;
  }

 private:
  const v1::Hitbox& target() const { return plan_.proposal.hitboxes[plan_.target]; }

  // To about a hundredth of the body's size.
  Vec3 Tidied(const Vec3& point) const {
    const double steps = std::pow(10.0, 2 - std::floor(std::log10(plan_.size)));
    const auto tidy = [&](double x) { return Significant(std::round(x * steps) / steps, 9) + 0.0; };
    return {tidy(point.x), tidy(point.y), tidy(point.z)};
  }

  absl::StatusOr<v1::QueryResult> Ask(const v1::Query& query) {
    v1::QueryRequest request;
    request.set_session(session_);
    *request.add_queries() = query;
    POSEWIRE_ASSIGN_OR_RETURN(const v1::QueryResponse reply, client_->Query(request));
    if (reply.results(0).has_error()) return FromError(reply.results(0).error());
    return reply.results(0);
  }

  absl::StatusOr<Vec3> TargetCentre() {
    v1::Query query;
    v1::PoseQuery& pose = *query.mutable_pose();
    pose.set_character(1);
    pose.set_space(v1::SPACE_WORLD);
    pose.set_tick(AimedTick(plan_));
    pose.add_bones(target().bone());
    POSEWIRE_ASSIGN_OR_RETURN(const v1::QueryResult result, Ask(query));
    const v1::NamedTransform& bone = result.pose().bones(0);
    const Transform placed{ToVec3(bone.position()), ToQuat(bone.rotation()), ToVec3(bone.scale())};
    return TransformPoint(ToAffine(placed), CentreOf(target()));
  }

  // Its name; empty for a miss.
  absl::StatusOr<std::string> HitboxHit(const Shot& shot, bool rewound) {
    v1::Query query;
    Write(shot.origin, query.mutable_raycast()->mutable_origin());
    Write(shot.direction, query.mutable_raycast()->mutable_direction());
    if (rewound) query.mutable_raycast()->set_tick(AimedTick(plan_));
    POSEWIRE_ASSIGN_OR_RETURN(const v1::QueryResult result, Ask(query));
    return result.raycast().hits().empty() ? "" : result.raycast().hits(0).hitbox();
  }

  const StarterPlan& plan_;
  std::unique_ptr<Client> client_ = NewInProcessClient();
  TemporaryResources resources_{client_.get(), "init"};
  std::string session_;
};

}  // namespace

absl::StatusOr<Starter> MakeStarter(const ImportedRig& imported, const StarterSources& sources) {
  Starter starter;
  POSEWIRE_ASSIGN_OR_RETURN(starter.plan, PlanStarter(imported));
  starter.graph = GraphText(starter.plan);
  TrialRun trial(starter.plan);
  POSEWIRE_RETURN_IF_ERROR(
      trial.Play(imported.rig, starter.graph, ScenarioText(starter.plan, sources, std::nullopt)));
  POSEWIRE_ASSIGN_OR_RETURN(const Shot shot, trial.Aim());
  starter.scenario = ScenarioText(starter.plan, sources, shot);
  return starter;
}

}  // namespace posewire
