// Measures all of an asset's clips as Posewire packs them and as ACL compresses them: their size,
// their error, and the time to sample a local pose.
//
// usage: acl-benchmark [ASSET]

#include <cstdio>

#include "client/bench/workload.h"
#include "core/compiler/graph/compile.h"
#include "core/runtime/pose/recipe_runner.h"
#include "tests/bench/peer/acl/acl_clips.h"
#include "tests/bench/support/harness.h"

namespace posewire::bench {
namespace {

// With AclClips' methods.
class OwnClips {
 public:
  explicit OwnClips(const Rig& rig) {
    v1::Graph graph;
    v1::SelectNode any;
    any.mutable_by()->set_number(0);
    for (const std::string& name : rig.clip_names().names()) {
      v1::Node& node = *graph.add_nodes();
      node.set_id("clip_" + std::to_string(graph.nodes_size()));
      node.mutable_clip()->set_name(name);
      any.add_inputs(node.id());
    }
    v1::Node& output = *graph.add_nodes();
    output.set_id("any");
    *output.mutable_select() = any;
    graph.set_output(output.id());
    graph_ = Checked(CompileGraph(graph, rig, "graph"));
    for (const std::string& name : rig.clip_names().names()) {
      clips_.push_back(*graph_->clip_names.Find(name));
    }
    pose_ = graph_->poses.rest;
  }

  size_t Bytes() const {
    size_t bytes = graph_->poses.clip_constants.capacity() * sizeof(BlockFloats);
    for (const PackedClip& clip : graph_->poses.clips) bytes += sizeof(clip) + clip.MemoryBytes();
    return bytes;
  }

  void Sample(int clip, Time time) {
    const Op op = Op::Sample(clips_[clip], time, /*loop=*/false, 1);
    runner_.Run(graph_->poses, {{&op, 1}}, graph_->poses.everything(), pose_.data());
  }

  std::vector<Transform> Pose() const {
    std::vector<Transform> bones;
    for (const int slot : graph_->poses.layout.slots) {
      bones.push_back({VectorAt(pose_.data(), slot, kPosition), RotationAt(pose_.data(), slot),
                       VectorAt(pose_.data(), slot, kScale)});
    }
    return bones;
  }

 private:
  GraphHandle graph_;
  std::vector<int> clips_;  // By the rig's.
  RecipeRunner runner_;
  LocalPose pose_;
};

// Three points 10 cm from each bone, in model space.
std::vector<Vec3> ShellOf(const Skeleton& skeleton, const std::vector<Transform>& pose) {
  std::vector<Affine> bones;
  std::vector<Vec3> points;
  for (int bone = 0; bone < skeleton.size(); ++bone) {
    const int parent = skeleton.parents[bone];
    const Affine m = (parent == kNoBone ? Affine{} : bones[parent]) * ToAffine(pose[bone]);
    bones.push_back(m);
    for (const Vec3& axis : {m.x, m.y, m.z}) {
      points.push_back(m.position + NormalizedOr(axis, {}) * 0.1);
    }
  }
  return points;
}

template <typename Clips>
void Measure(const char* name, const Rig& rig, Clips& clips, int rounds) {
  constexpr int kMoments = 20'000;
  std::vector<std::pair<int, Time>> moments;
  std::vector<double> errors;
  std::vector<Transform> exact(rig.skeleton().size());
  for (int i = 0; i < kMoments; ++i) {
    const int clip = i % rig.clip_names().size();
    const Time time = Scaled(rig.clip(clip).length, Scatter(i, 0));
    moments.emplace_back(clip, time);
    rig.clip(clip).Sample(rig.skeleton(), time, exact);
    clips.Sample(clip, time);
    const std::vector<Vec3> wanted = ShellOf(rig.skeleton(), exact);
    const std::vector<Vec3> got = ShellOf(rig.skeleton(), clips.Pose());
    double& error = errors.emplace_back();
    for (size_t point = 0; point < got.size(); ++point) {
      error = std::max(error, Length(got[point] - wanted[point]));
    }
  }
  std::ranges::sort(errors);
  const auto sample_all = [&] {
    for (const auto& [clip, time] : moments) clips.Sample(clip, time);
  };
  const double seconds = MedianOf(Interleave({[&] { return WallSeconds(sample_all); }}, rounds), 0);
  std::printf("%-14s %8zu %10.3f %9.3f %10.0f\n", name, clips.Bytes() / 1000,
              1e3 * errors[kMoments / 2], 1e3 * errors.back(), 1e9 * seconds / kMoments);
}

void Run(const Setting& setting) {
  const std::shared_ptr<const Rig> rig = Checked(Rig::Load(setting.asset.rig, "rig"));
  std::printf("%3d clips            kB  median mm  worst mm  sample ns\n",
              rig->clip_names().size());
  OwnClips own(*rig);
  Measure("Posewire", *rig, own, setting.rounds());
  AclClips fine(*rig, 1e-4F);
  Measure("ACL at 0.1 mm", *rig, fine, setting.rounds());
  AclClips coarse(*rig, 1e-3F);
  Measure("ACL at 1 mm", *rig, coarse, setting.rounds());
}

}  // namespace
}  // namespace posewire::bench

int main(int argc, char** argv) {
  return posewire::bench::BenchmarkMain(argc, argv, posewire::bench::Run);
}
