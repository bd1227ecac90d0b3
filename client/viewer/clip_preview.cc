#include "client/viewer/clip_preview.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "client/mocap/capture.h"
#include "client/viewer/encode.h"

namespace posewire::viewer {
namespace {

using text::Json;

// Formats keep keys rather than a frame rate, so it is taken to be the first of these that fits.
constexpr std::array<double, 7> kFrameRates = {30, 24, 25, 60, 50, 100, 120};
constexpr double kMostContactSamples = 4000;

double FrameRateOf(const v1::Clip& clip) {
  for (const double rate : kFrameRates) {
    size_t keys = 0;
    size_t on_frames = 0;
    for (const v1::Track& track : clip.tracks()) {
      for (const float time : track.keys().times()) {
        if (time <= 0) continue;
        ++keys;
        if (std::abs(std::remainder(time * rate, 1)) < 0.02) ++on_frames;
      }
    }
    if (10 * on_frames >= 9 * keys) return rate;
  }
  return kFrameRates.front();
}

const v1::ClipNotes* NotesOn(const v1::Graph& graph, const std::string& name) {
  const auto found = std::ranges::find(graph.clips(), name, &v1::ClipNotes::name);
  return found == graph.clips().end() ? nullptr : &*found;
}

// The notes on the clip, and on those that it mirrors.
v1::Graph NotesFor(const v1::Graph& graph, const std::string& name) {
  v1::Graph own;
  for (const v1::ClipNotes* notes = NotesOn(graph, name);
       notes != nullptr && own.clips_size() < graph.clips_size();
       notes = NotesOn(graph, notes->mirror())) {
    v1::ClipNotes& copy = *own.add_clips() = *notes;
    copy.clear_additive();
  }
  return own;
}

// The rig's clip that the first of the notes leads to.
std::string RigClipOf(const v1::Graph& notes, const std::string& name) {
  if (notes.clips().empty()) return name;
  const v1::ClipNotes& last = *notes.clips().rbegin();
  if (!last.mirror().empty()) return last.mirror();
  return last.source().empty() ? last.name() : last.source();
}

absl::StatusOr<KnownGraph> CompilePlayer(TemporaryResources& resources, const std::string& rig,
                                         v1::Graph graph, const std::string& clip) {
  graph.set_output("clip");
  v1::Node& node = *graph.add_nodes();
  node.set_id(graph.output());
  node.mutable_clip()->set_name(clip);
  node.mutable_clip()->set_loop(false);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::GraphInfo info, resources.UploadGraph(rig, graph));
  return FetchGraph(resources.client(), info.id());
}

// Plays `clip` of the source's own skeleton, with the same cut as the notes have.
absl::StatusOr<KnownGraph> CompileSource(TemporaryResources& resources, const v1::Rig& source,
                                         const v1::Clip& clip, const v1::Graph& notes) {
  v1::Rig rig;
  *rig.mutable_bones() = source.bones();
  *rig.add_clips() = clip;
  POSEWIRE_ASSIGN_OR_RETURN(const v1::RigInfo info, resources.UploadRig(std::move(rig)));
  v1::Graph graph;
  v1::ClipNotes& cut = *graph.add_clips();
  cut.set_name(clip.name() + " cut");
  cut.set_source(clip.name());
  for (const v1::ClipNotes& own : notes.clips()) {
    cut.set_start(own.start());
    if (own.has_end()) cut.set_end(own.end());
  }
  return CompilePlayer(resources, info.id(), graph, cut.name());
}

// A character on a graph of CompilePlayer().
class ClipSampler {
 public:
  static absl::StatusOr<ClipSampler> Start(const GraphHandle& graph) {
    ClipSampler sampler;
    POSEWIRE_ASSIGN_OR_RETURN(sampler.session_, MessageSession::Create(graph, {}));
    sampler.request_.add_commands()->mutable_spawn()->set_apply_root_motion(true);
    v1::PackedPosesQuery& poses = *sampler.request_.add_queries()->mutable_packed_poses();
    poses.set_space(v1::SPACE_WORLD);
    poses.set_encoding(v1::ENCODING_MATRICES);
    sampler.request_.add_queries()->mutable_curves();
    return sampler;
  }

  absl::Status Advance(double seconds) {
    const auto none = [](const std::string& id) -> absl::StatusOr<GraphHandle> {
      return UnknownGraph(id);
    };
    do {
      request_.set_dt(std::min(seconds, ToSeconds(kLongestStep)));
      POSEWIRE_RETURN_IF_ERROR(session_->Step(request_, none, &reply_));
      request_.clear_commands();
      seconds -= request_.dt();
    } while (seconds > 0);
    return reply_.results(0).has_error() ? FromError(reply_.results(0).error()) : absl::OkStatus();
  }

  const std::string& matrices() const { return reply_.results(0).packed_poses().batches(0).data(); }
  const auto& curves() const { return reply_.results(1).curves().values(); }

 private:
  std::unique_ptr<MessageSession> session_;
  v1::StepRequest request_;
  v1::StepResponse reply_;
};

absl::StatusOr<Json> PoseJson(const KnownGraph& graph, double seconds) {
  POSEWIRE_ASSIGN_OR_RETURN(ClipSampler sampler, ClipSampler::Start(graph.compiled));
  POSEWIRE_RETURN_IF_ERROR(sampler.Advance(seconds));
  return Json{{"data", Base64(sampler.matrices())}, {"curves", ListJson(sampler.curves())}};
}

// The stretches in which a contact curve is at least a half, to the nearest frame.
absl::StatusOr<Json> ContactsJson(const KnownGraph& graph, double duration, double frame_rate) {
  Json contacts = Json::array();
  const int steps =
      static_cast<int>(std::clamp(std::round(duration * frame_rate), 1.0, kMostContactSamples));
  for (const std::string name : kContactCurves) {
    if (!graph.compiled->curve_names.Find(name)) continue;
    POSEWIRE_ASSIGN_OR_RETURN(ClipSampler sampler, ClipSampler::Start(graph.compiled));
    bool was_down = false;
    for (int step = 0; step <= steps; ++step) {
      POSEWIRE_RETURN_IF_ERROR(sampler.Advance(step == 0 ? 0 : duration / steps));
      const auto curve = std::ranges::find(sampler.curves(), name, &v1::NamedNumber::name);
      const bool down = curve != sampler.curves().end() && curve->value() >= 0.5;
      const double time = duration * step / steps;
      if (down && !was_down) contacts.push_back({{"curve", name}, {"start", time}});
      if (down) contacts.back()["end"] = time;
      was_down = down;
    }
  }
  return contacts;
}

}  // namespace

absl::StatusOr<ClipPreview> ClipPreview::Open(Client& engine, const CompiledFiles& files,
                                              const std::string& graph, const std::string& name) {
  const auto owner = std::ranges::find(files.graphs, graph,
                                       [](const KnownGraph& known) { return known.info.id(); });
  if (owner == files.graphs.end()) return UnknownGraph(graph);
  const v1::Graph notes = NotesFor(owner->info.source(), name);
  TemporaryResources resources(&engine, "clip");
  ClipPreview preview;
  POSEWIRE_ASSIGN_OR_RETURN(preview.clip_,
                            CompilePlayer(resources, owner->info.rig().id(), notes, name));
  const CompiledGraph& compiled = *preview.clip_.compiled;
  preview.duration_ = ToSeconds(compiled.clips[compiled.players.front().clip].length);

  v1::GetRigRequest get;
  get.set_rig(owner->info.rig().id());
  get.set_want_source(true);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::RigInfo rig, engine.GetRig(get));
  const std::string rig_clip = RigClipOf(notes, name);
  const auto find_in = [&](const v1::Rig& in) {
    const auto found = std::ranges::find(in.clips(), rig_clip, &v1::Clip::name);
    return found == in.clips().end() ? nullptr : &*found;
  };
  const v1::Clip* keys = find_in(rig.source());
  preview.frame_rate_ = keys != nullptr ? FrameRateOf(*keys) : kFrameRates.front();

  if (!notes.clips().empty() && !notes.clips(0).mirror().empty()) return preview;
  const std::vector<std::filesystem::path>& assets =
      files.file.graphs[owner - files.graphs.begin()].assets;
  for (const ClipSource& source : *files.sources) {
    const v1::Clip* original = find_in(source.rig);
    if (original == nullptr || std::ranges::count(assets, source.file) == 0) continue;
    // The clip is worth showing even if the engine does not take its source's skeleton.
    absl::StatusOr<KnownGraph> player = CompileSource(resources, source.rig, *original, notes);
    if (player.ok()) preview.source_ = *std::move(player);
    preview.source_file_ = source.file.filename().string();
    preview.frame_rate_ = FrameRateOf(*original);
    break;
  }
  return preview;
}

absl::StatusOr<Json> ClipPreview::Describe() const {
  POSEWIRE_ASSIGN_OR_RETURN(Json contacts, ContactsJson(clip_, duration_, frame_rate_));
  Json json = {
      {"duration", duration_}, {"frame_rate", frame_rate_}, {"contacts", std::move(contacts)}};
  if (source_) json["source"] = {{"file", source_file_}, {"graph", GraphJson(*source_)}};
  return json;
}

absl::StatusOr<Json> ClipPreview::Pose(double seconds) const {
  seconds = std::min(seconds, duration_);
  Json json;
  POSEWIRE_ASSIGN_OR_RETURN(json["clip"], PoseJson(clip_, seconds));
  if (source_) {
    POSEWIRE_ASSIGN_OR_RETURN(json["source"], PoseJson(*source_, seconds));
  }
  return json;
}

}  // namespace posewire::viewer
