// Measures Posewire's whole step against ozz-animation's pose work, on the same rig, keys and
// weights.
//
// usage: peer-benchmark [--simd NAME] ASSET [WORKLOAD CHARACTERS]...

#include <cstdio>
#include <cstring>
#include <span>
#include <stdexcept>

#include "client/import/import.h"
#include "core/runtime/pose/simd.h"
#include "tests/bench/peer/ozz_crowd.h"

namespace posewire::bench {
namespace {

constexpr int kRounds = 41;

// ozz mixes all layers in one normalised sum and Posewire two at a time, so clips that are far
// apart blend a little differently. This is the mean gap allowed, as a share of the skeleton's
// size.
constexpr double kMostDisagreement = 0.01;

// The mean distance between the two sides' bones, as a share of the skeleton's size.
double Disagreement(const v1::Rig& rig, const OzzRig& ozz_rig, WorkloadKind kind) {
  constexpr int kCharacters = 50;
  const WorkloadKind posed = kind == WorkloadKind::kClip ? kind : WorkloadKind::kLayered;
  const std::unique_ptr<Crowd> crowd =
      Crowd::Start(rig, MakeWorkload(rig, posed).value(), kCharacters).value();
  OzzCrowd peer(ozz_rig, posed, *crowd);
  peer.Step(0);
  const v1::PoseBatch& batch = crowd->reply().results(0).packed_poses().batches(0);
  double gaps = 0;
  double size = 0;
  for (size_t i = 0; i < size_t{kCharacters} * batch.bone_count(); ++i) {
    std::array<float, 3> p{};
    std::memcpy(p.data(), &batch.data()[i * batch.bone_size()], sizeof(p));
    const size_t character = i / batch.bone_count();
    const Vec3 theirs = peer.BonePosition(character, static_cast<int>(i % batch.bone_count()));
    gaps += Length(theirs - Vec3{p[0], p[1], p[2]});
    size = std::max(
        size,
        Length(theirs - peer.BonePosition(character, static_cast<int>(batch.bone_count()) - 1)));
  }
  return gaps / kCharacters / batch.bone_count() / size;
}

void Compare(const v1::Rig& rig, const std::string& name, int characters) {
  const auto* const found = std::find(kWorkloadNames.begin(), kWorkloadNames.end() - 1, name);
  if (found == kWorkloadNames.end() - 1 || characters < 1) {
    throw std::runtime_error("give clip, layered, rewind or update, and at least one character");
  }
  const Workload workload =
      MakeWorkload(rig, static_cast<WorkloadKind>(found - kWorkloadNames.begin())).value();
  const std::unique_ptr<Crowd> crowd = Crowd::Start(rig, workload, characters).value();
  const OzzRig ozz_rig(*Rig::Load(rig, "rig").value(), workload);
  const double disagreement = Disagreement(rig, ozz_rig, workload.kind);
  if (!(disagreement <= kMostDisagreement)) {
    throw std::runtime_error("the poses differ by " + std::to_string(100 * disagreement) +
                             "% of the skeleton");
  }

  OzzCrowd peer(ozz_rig, workload.kind, *crowd);
  Stopwatch ours([&] {
    if (const absl::Status status = crowd->Step(); !status.ok())
      throw std::runtime_error(status.ToString());
  });
  Stopwatch theirs([&] { peer.Step(kTickSeconds); });
  for (int round = 0; round < kRounds; ++round) {
    ours.RunRound();
    theirs.RunRound();
  }
  std::printf("%-8s %10d %11.0f %7.0f %6.1f %7.3f%% %13zu %8zu\n", name.c_str(), characters,
              ours.Median() / characters, theirs.Median() / characters,
              theirs.Median() / ours.Median(), 100 * disagreement,
              crowd->session().graph()->MemoryBytes() / 1000, ozz_rig.ClipBytes() / 1000);
}

void Run(std::span<const std::string> arguments) {
  if (arguments.size() > 2 && arguments[0] == "--simd") {
    if (!UseSimd(arguments[1])) throw std::runtime_error("this CPU has no " + arguments[1]);
    arguments = arguments.subspan(2);
  }
  if (arguments.size() % 2 != 1)
    throw std::runtime_error("usage: peer-benchmark [--simd NAME] ASSET [WORKLOAD CHARACTERS]...");
  const std::filesystem::path asset = arguments[0];
  const v1::Rig rig = ImportAssets({&asset, 1}).value().rig;
  std::vector<std::string> rows(arguments.begin() + 1, arguments.end());
  if (rows.empty()) {
    rows = {"clip", "1000",    "layered", "1",      "layered", "100",    "layered",
            "1000", "layered", "10000",   "rewind", "1000",    "update", "1000"};
  }
  std::printf("%d bones, %s; ns per character\n", rig.bones_size(), CurrentSimd().c_str());
  std::printf("workload characters posewire ns  ozz ns  ratio  pose gap  posewire kB   ozz kB\n");
  for (size_t i = 0; i < rows.size(); i += 2) Compare(rig, rows[i], std::stoi(rows[i + 1]));
}

}  // namespace
}  // namespace posewire::bench

int main(int argc, char** argv) {
  try {
    posewire::bench::Run(std::vector<std::string>(argv + 1, argv + argc));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
