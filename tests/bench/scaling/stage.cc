#include "tests/bench/scaling/stage.h"

#include <malloc.h>

#include <string>
#include <utility>

#include "tests/bench/support/harness.h"

namespace posewire::bench {
namespace {

size_t HeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

}  // namespace

Stage::Stage(load::Script script, int sessions, const InProcessOptions& options)
    : script_(std::move(script)),
      client_(NewInProcessClient(options)),
      content_(script_, *client_) {
  const size_t empty = HeapBytes();
  Checked(content_.GraphId());
  content_bytes_ = HeapBytes() - empty;
  for (int i = 0; i < sessions; ++i) Check(sessions_.emplace_back(content_, *client_).Open());
  for (int tick = 0; tick < 1.25 * script_.rate(); ++tick) Step();
  session_bytes_ = HeapBytes() - empty - content_bytes_;
}

void Stage::Step(size_t part, size_t parts) {
  for (size_t i = part; i < sessions_.size(); i += parts) {
    sessions_[i].Prepare();
    Check(sessions_[i].Step());
  }
}

v1::Rig WithMoreBones(const v1::Rig& rig, int factor) {
  v1::Rig larger = rig;
  for (int copy = 1; copy < factor; ++copy) {
    for (const v1::Bone& bone : rig.bones()) {
      v1::Bone& twin = *larger.add_bones() = bone;
      twin.set_name(bone.name() + " " + std::to_string(copy));
      twin.clear_role();
    }
    for (int clip = 0; clip < rig.clips_size(); ++clip) {
      for (const v1::Track& track : rig.clips(clip).tracks()) {
        v1::Track& twin = *larger.mutable_clips(clip)->add_tracks() = track;
        twin.set_bone(track.bone() + copy * rig.bones_size());
      }
    }
  }
  return larger;
}

}  // namespace posewire::bench
