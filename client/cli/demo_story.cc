#include "client/cli/demo_story.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "client/cli/console.h"
#include "client/cli/demo_camera.h"
#include "client/cli/inputs.h"
#include "client/render/table.h"
#include "client/text/print.h"
#include "core/base/messages.h"
#include "core/base/names.h"

namespace posewire::cli {
namespace {

// In metres.
constexpr double kFigureWidth = 1.9;
constexpr double kShotWidth = 2.8;
constexpr double kClashWidth = 4;
constexpr size_t kFramesInStrip = 3;
constexpr size_t kPictureIndent = 4;

std::string CommandPhrase(v1::Command command) {
  if (command.has_spawn()) return "enters";
  if (command.has_despawn()) return "leaves";
  if (command.has_move()) return "is placed in the world";
  if (command.has_play_montage())
    return "plays the montage " + Quoted(command.play_montage().name());
  if (command.has_set_mask_weight()) {
    const v1::SetMaskWeight& fade = command.set_mask_weight();
    return absl::StrFormat("fades mask %d of %s to %g", fade.mask(), Quoted(fade.node()),
                           fade.weight());
  }
  command.clear_character();
  std::string yaml = text::ToYaml(command);
  yaml.pop_back();
  return command.has_set() ? "is given " + yaml.substr(yaml.find(' ') + 1) : yaml;
}

// Empty for the events that would only lengthen the story.
std::string EventPhrase(const v1::Event& event) {
  switch (event.kind()) {
    case v1::EVENT_KIND_NOTIFY:
      return event.name();
    case v1::EVENT_KIND_BEGIN:
      return "the window " + Quoted(event.name()) + " opens";
    case v1::EVENT_KIND_END:
      return "the window " + Quoted(event.name()) + " closes";
    case v1::EVENT_KIND_STATE_ENTERED:
      return "now " + event.name();
    default:
      return "";
  }
}

class Storyteller {
 public:
  Storyteller(const DemoCamera& camera, Playback* playback)
      : camera_(camera), playback_(*playback) {}

  // One item of the scenario's `steps`, with its repeats.
  absl::Status TellScene(const scenario::v1::Step& scene) {
    const size_t steps = scene.repeat();
    std::vector<Sketch> strip;
    for (size_t i = 0; i < steps; ++i) {
      POSEWIRE_RETURN_IF_ERROR(PlayStep(&playback_));
      TellStep();
      // Frames at a quarter, a half and three quarters of the scene.
      if ((i + 1) * (kFramesInStrip + 1) >= (strip.size() + 1) * steps &&
          strip.size() < kFramesInStrip) {
        POSEWIRE_ASSIGN_OR_RETURN(Sketch frame, Portrait());
        strip.push_back(std::move(frame));
      }
    }
    POSEWIRE_ASSIGN_OR_RETURN(const std::vector<Sketch> hits, TellHits());
    // The first scene and the last only set the stage and clear it.
    const bool show_strip =
        hits.empty() && playback_.steps_taken() > steps && !playback_.finished();
    if (show_strip || !hits.empty()) {
      PrintLine("\n" + Sketch::SideBySide(show_strip ? strip : hits, kPictureIndent));
    }
    return absl::OkStatus();
  }

 private:
  double Now() const { return static_cast<double>(playback_.reply().tick()); }

  void Say(const std::string& words) const {
    const std::string time = absl::StrFormat("%6.2f s  ", playback_.seconds());
    PrintLine(time + words);
  }

  void TellStep() {
    for (const v1::Command& command : playback_.request().commands()) {
      if (!std::exchange(hero_named_, true)) hero_ = command.character();
      Say("Character " + std::to_string(command.character()) + " " + CommandPhrase(command) + ".");
    }
    for (const v1::Event& event : playback_.reply().events()) {
      const std::string phrase = EventPhrase(event);
      if (phrase.empty() || playback_.steps_taken() == 1) continue;
      Say("  event of character " + std::to_string(event.character()) + ": " + phrase);
    }
  }

  absl::StatusOr<Sketch> Portrait() const {
    POSEWIRE_ASSIGN_OR_RETURN(const Vec3 place, camera_.Find(hero_, Now()));
    Sketch sketch(place.z + 0.15, kFigureWidth,
                  absl::StrFormat("%.2f s, %.1f m along", playback_.seconds(), place.z));
    POSEWIRE_RETURN_IF_ERROR(camera_.Draw(hero_, Now(), &sketch));
    return sketch;
  }

  absl::StatusOr<std::vector<Sketch>> TellHits() const {
    std::vector<Sketch> sketches;
    for (int i = 0; i < playback_.reply().results_size(); ++i) {
      const v1::Query& query = playback_.request().queries(i);
      const v1::QueryResult& result = playback_.reply().results(i);
      if (result.has_error()) Say("A query fails: " + result.error().message());
      if (result.has_raycast()) {
        POSEWIRE_RETURN_IF_ERROR(TellShot(query.raycast(), result.raycast(), &sketches));
      }
      if (result.has_melee_sweep()) {
        POSEWIRE_RETURN_IF_ERROR(TellSwing(query.melee_sweep(), result.melee_sweep(), &sketches));
      }
    }
    return sketches;
  }

  absl::Status TellShot(const v1::RaycastQuery& ray, const v1::Hits& hits,
                        std::vector<Sketch>* sketches) const {
    const double tick = ray.has_tick() ? ray.tick() : Now();
    const std::string when =
        tick == Now()
            ? "now"
            : absl::StrFormat("rewound %.0f ms", (Now() - tick) * playback_.request().dt() * 1e3);
    const bool missed = hits.hits().empty();
    const v1::Hit& hit = missed ? v1::Hit::default_instance() : hits.hits(0);
    Say(absl::StrFormat("A shot (X) is checked at tick %g, %s: %s", tick, when,
                        missed ? "it misses."
                               : absl::StrFormat("it hits character %d in the %s, from %.2f m.",
                                                 hit.character(), hit.hitbox(), hit.distance())));
    Sketch& sketch = sketches->emplace_back(
        ray.origin().z() + 0.4, kShotWidth,
        absl::StrFormat("tick %g, %s: %s", tick, when, missed ? "a miss" : "a hit"));
    POSEWIRE_RETURN_IF_ERROR(camera_.Draw(missed ? hero_ : hit.character(), tick, &sketch));
    sketch.Stamp(ToVec3(missed ? ray.origin() : hit.point()), "X");
    return absl::OkStatus();
  }

  absl::Status TellSwing(const v1::MeleeSweepQuery& sweep, const v1::Hits& hits,
                         std::vector<Sketch>* sketches) const {
    const std::string subject = "The " + sweep.socket() + " is traced through the swing: ";
    if (hits.hits().empty()) {
      Say(subject + "it touches no one.");
      return absl::OkStatus();
    }
    const v1::Hit& hit = hits.hits(0);
    Say(subject + absl::StrFormat("at tick %.2f it meets character %d's %s (X).", hit.tick(),
                                  hit.character(), hit.hitbox()));
    Sketch& sketch =
        sketches->emplace_back(hit.point().z() - 0.5, kClashWidth,
                               absl::StrFormat("tick %.2f, between two steps", hit.tick()));
    POSEWIRE_RETURN_IF_ERROR(
        camera_.Draw(hit.character(), hit.tick() - sweep.rewind_ticks(), &sketch));
    POSEWIRE_RETURN_IF_ERROR(camera_.Draw(sweep.character(), hit.tick(), &sketch));
    sketch.Stamp(ToVec3(hit.point()), "X");
    return absl::OkStatus();
  }

  const DemoCamera& camera_;
  Playback& playback_;
  bool hero_named_ = false;
  uint64_t hero_ = 0;  // The first character named, whom the pictures follow.
};

}  // namespace

absl::Status TellStory(const ScenarioFile& file, Client& client, Playback* playback) {
  v1::GetGraphRequest request;
  request.set_graph(playback->session().graph());
  request.set_want_source(true);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::GraphInfo graph, client.GetGraph(request));
  PrintLine("The rig has " + Counted(graph.rig().bone_count(), "bone") + " and " +
            Counted(graph.rig().clip_count(), "clip") + ", and the graph " +
            Counted(graph.outline().nodes_size(), "node") +
            ". Each picture is drawn from a pose query.\n");

  const DemoCamera camera(&client, playback->session().name(), graph);
  Storyteller storyteller(camera, playback);
  for (const scenario::v1::Step& scene : file.message.steps()) {
    POSEWIRE_RETURN_IF_ERROR(storyteller.TellScene(scene));
  }
  PrintLine("\nAfter " + Counted(playback->steps_taken(), "step") + " the state's hash is " +
            playback->reply().hash() + ", in process or on a server.");
  return absl::OkStatus();
}

}  // namespace posewire::cli
