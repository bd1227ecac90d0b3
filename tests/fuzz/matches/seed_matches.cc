#include "tests/fuzz/matches/seed_matches.h"

#include "tests/support/random_match.h"

namespace posewire::fuzz {
namespace {

constexpr int kSeedSteps = 6;

// Packing clips takes most of a compile's time, in proportion to how much they turn.
void KeepFewTracks(int most, v1::Rig& rig) {
  for (v1::Clip& clip : *rig.mutable_clips()) {
    const int kept = std::min(clip.name() == "c2" ? most + 2 : most, clip.tracks_size());
    clip.mutable_tracks()->DeleteSubrange(kept, clip.tracks_size() - kept);
  }
}

void AddImportedCurve(v1::Rig& rig) {
  *rig.mutable_clips(0)->add_curves() = test::FromYaml<v1::CurveTrack>(
      "{name: smile, keys: {interpolation: cubic, times: [0, 0.4], values: [0, 0, 1, 2, 1, 0]}}");
}

std::vector<v1::StepRequest> StepsOf(test::RandomMatch& match) {
  std::vector<v1::StepRequest> steps(match.steps().begin(), match.steps().begin() + kSeedSteps);
  for (const v1::Query& query : match.RandomQueries(kSeedSteps - 2.5)) {
    *steps[match.random().Int(kSeedSteps - 3, kSeedSteps - 2)].add_queries() = query;
  }
  steps.back().set_rollback_to(kSeedSteps - 2);
  steps.back().set_sequence(kSeedSteps);
  return steps;
}

}  // namespace

std::vector<SeedMatch> SeedMatches(RigSize size) {
  const bool small = size == RigSize::kSmall;
  std::vector<SeedMatch> seeds;
  for (const std::string& kind : test::NodeKinds()) {
    test::RandomMatch match(seeds.size(), kind, small ? test::kFewestRandomBones : 0);
    SeedMatch& seed = seeds.emplace_back();
    seed.rig = match.rig();
    KeepFewTracks(small ? 1 : 3, seed.rig);
    AddImportedCurve(seed.rig);
    seed.main_yaml = match.main_graph();
    seed.graphs = {{"main", test::FromYaml<v1::Graph>(match.main_graph())},
                   {"other", test::FromYaml<v1::Graph>(match.other_graph())}};
    seed.steps = StepsOf(match);
  }
  return seeds;
}

}  // namespace posewire::fuzz
