#include "client/starter/clip_choice.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <tuple>
#include <utility>

#include "absl/strings/match.h"
#include "client/humanoid/humanoid.h"
#include "client/starter/name_words.h"

namespace posewire {
namespace {

// The clip whose name has one of the words, and the fewest others. Earlier words are preferred.
std::optional<int> FindClip(const NameTable& names,
                            std::initializer_list<std::string_view> wanted) {
  std::optional<std::tuple<size_t, size_t, int>> best;
  for (int clip = 0; clip < names.size(); ++clip) {
    const NameWords words(names[clip]);
    const auto* word =
        std::ranges::find_if(wanted, [&](std::string_view one) { return words.HasAny({one}); });
    if (word == wanted.end() ||
        words.HasAny({"back", "backward", "backwards", "bwd", "left", "right", "strafe", "turn",
                      "start", "stop", "to", "jump", "crouch", "sit", "lie", "swim", "death"})) {
      continue;
    }
    const size_t plain = words.HasAny({"forward", "fwd"}) ? 1 : 0;
    const std::tuple rank(words.size() - plain, static_cast<size_t>(word - wanted.begin()), clip);
    if (!best || rank < *best) best = rank;
  }
  return best ? std::optional(std::get<int>(*best)) : std::nullopt;
}

// A BVH file's one clip is named after it.
std::set<std::string> ClipsFromBvh(std::span<const std::string> assets,
                                   const ImportOptions& options) {
  std::set<std::string> names;
  for (const std::string& asset : assets) {
    if (absl::EndsWithIgnoreCase(asset, ".bvh")) names.insert(std::filesystem::path(asset).stem());
  }
  for (const ClipCut& cut : options.clips) {
    if (names.contains(cut.source)) names.insert(cut.name);
  }
  return names;
}

bool StartsFarAway(const Armature& armature, const Humanoid& body, const v1::Clip& clip) {
  const std::vector<Vec3> rest = armature.Positions(armature.skeleton.rest);
  const std::vector<Vec3> first = armature.Positions(armature.Sample(MotionOf(clip), 0));
  // A clip that gets up from the floor starts up to half of that away.
  return Length(Horizontal(body.Pelvis(first) - body.Pelvis(rest))) > body.Height(rest);
}

}  // namespace

LoopingClips FindLoopingClips(const NameTable& names) {
  return {FindClip(names, {"idle", "stand", "standing"}), FindClip(names, {"walk", "walking"}),
          FindClip(names, {"run", "running", "jog", "jogging", "sprint"})};
}

void PrepareRawClips(std::span<const std::string> assets, ImportOptions& options,
                     ImportedRig& imported) {
  const Armature armature = ArmatureOf(imported.rig);
  const std::optional<Humanoid> body = HumanoidOf(armature);
  if (!body) return;
  const std::set<std::string> from_bvh = ClipsFromBvh(assets, options);
  NameTable names;
  std::vector<int> raw;
  for (const v1::Clip& clip : imported.rig.clips()) {
    names.Add(clip.name());
    if (clip.duration() >= kShortestMotion && !clip.tracks().empty() &&
        std::ranges::count(options.captures, clip.name(), &CaptureSpec::clip) == 0 &&
        (from_bvh.contains(clip.name()) || StartsFarAway(armature, *body, clip))) {
      raw.push_back(names.size() - 1);
    }
  }
  const auto [idle, walk, run] = FindLoopingClips(names);
  for (const int clip : raw) {
    CaptureSpec capture{names[clip], clip == idle || clip == walk || clip == run};
    bool done = PrepareCaptures({&capture, 1}, imported).ok();
    if (!done && std::exchange(capture.loop, false)) {
      done = PrepareCaptures({&capture, 1}, imported).ok();
    }
    if (done) options.captures.push_back(capture);
  }
}

}  // namespace posewire
