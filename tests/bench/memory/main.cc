// Measures a server's peak resident memory under the largest request of each kind that it accepts
// with the limits of the chart's 1 GiB pod. It fails if one passes that.
//
// usage: memory-benchmark [--quick] [CASE]

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <deque>
#include <exception>
#include <functional>
#include <future>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/support_guard/crowd.h"
#include "tests/support_guard/raw_call.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

constexpr uint64_t kPodBytes = uint64_t{1} << 30U;

// One server, and the cases, which each say what they did. A quick trial has a hundredth of the
// sizes.
class Trial {
 public:
  explicit Trial(bool quick) : divisor_(quick ? 100 : 1) {}

  uint64_t peak_bytes() const { return PeakResidentBytes(*server_); }

  std::string Hitboxes() { return AskCrowds(1, 1000, "{hitboxes: {}}", 150); }
  std::string HitboxesAtOnce() { return AskCrowds(16, 1000, "{hitboxes: {}}", 150); }
  std::string Rays() {
    return AskCrowds(
        1, 10'000, "{raycast: {origin: [0, 0.5, -5], direction: [0, 0, 1], ignore: {tags: body}}}",
        10'000);
  }
  std::string Poses() { return AskCrowds(1, 100, "{pose: {character: 1}}", 10'000); }
  std::string PackedPoses() { return AskCrowds(1, 5000, "{packed_poses: {}}", 10'000); }

  std::string Commands() {
    Crowd("crowd", 1);
    const v1::Command for_nobody = Yaml("{move: {position: [1, 2, 3]}}");
    const int commands = Largest(1'000'000, [&](int count) {
      return CallOnce(channel_, "Step",
                      StepOfEach("crowd", for_nobody, 2, count + 1).SerializeAsString());
    });
    return absl::StrCat(commands, " commands that each fail");
  }

  std::string Transitions() {
    Must(UploadGiant(*client_, GiantRig(150), GiantGraph(/*inertial=*/true)));
    const int characters = Crowd("crowd", 100'000);
    for (int tick = 0; tick < 70; ++tick) Must(StepOnce(*client_, StepOfEach("crowd", {}, 1, 0)));
    Must(client_->CheckpointSession(Yaml("{session: crowd}")));
    Must(StepOnce(*client_, StepOfEach("crowd", Yaml("{despawn: {}}"), 1, characters)));
    return absl::StrCat(characters, " characters, each at every one of 70 steps");
  }

  std::string Snapshot() {
    const int characters = Crowd("crowd", 100'000);
    for (int tick = 0; tick < 62; ++tick) Must(StepOnce(*client_, StepOfEach("crowd", {}, 1, 0)));
    const std::string snapshot = Match(*client_, "crowd").Snapshot();
    Must(client_->RestoreSnapshot(Yaml("{session: copy}"), snapshot));
    return absl::StrCat(characters, " characters with their history, saved and restored");
  }

  std::string Watches() {
    const int characters = Crowd("crowd", 5000);
    const int count = std::max(50 / divisor_, 1);
    const v1::WatchRequest request = Yaml("{session: crowd, encoding: rigid_floats}");
    std::deque<RawCall> unread;
    for (int i = 0; i < count; ++i) {
      unread.emplace_back(OpenRawChannel(server_->address()), "Watch")
          .Write(request.SerializeAsString());
      Must(StepOnce(*client_, StepOfEach("crowd", {}, 1, 0)));
    }
    if (!unread.back().Read()) Must(unread.back().Finish());
    Must(client_->DeleteSession(Yaml("{session: crowd}")));
    return absl::StrCat(count, " unread watches of ", characters, " characters");
  }

  std::string Rig() {
    const int mebibytes = Largest(700, [&](int size) {
      v1::CreateRigRequest request = Yaml("{name: large}");
      *request.mutable_rig() = GiantRig(15);
      v1::Clip clip = GiantRig(1, 2184).clips(0);  // Of 1 MiB.
      for (int i = 0; i < size; ++i) {
        clip.set_name(absl::StrCat("clip", i));
        *request.mutable_rig()->add_clips() = clip;
      }
      return client_->UploadRig(request, nullptr).status();
    });
    const v1::GetRigRequest download = Yaml("{rig: large, want_source: true}");
    Must(CallOnce(channel_, "GetRig", download.SerializeAsString()));
    return absl::StrCat(mebibytes, " MiB, uploaded and downloaded");
  }

  std::string Compile() {
    const int seconds = 3600 / divisor_;
    Must(UploadGiant(*client_, GiantRig(250, seconds), GiantGraph()));
    return absl::StrCat("a clip of ", seconds, " s in which 250 bones move");
  }

 private:
  // The first size that no limit refuses, going down from `most` by a fifth at a time.
  int Largest(int most, const std::function<absl::Status(int)>& attempt) const {
    for (int size = (most + divisor_ - 1) / divisor_;; size = size * 4 / 5) {
      const absl::Status status = attempt(size);
      if (absl::IsResourceExhausted(status) && size > 1) continue;
      Must(status);
      return size;
    }
  }

  // A session of as many characters as fit, up to `most`. By default they have 150 bones.
  int Crowd(const std::string& name, int most) {
    if (!client_->GetGraph(Yaml("{graph: giant}")).ok()) {
      Must(UploadGiant(*client_, GiantRig(150), GiantGraph()));
    }
    Must(client_->CreateSession(Yaml("{graph: giant, name: " + name + "}")));
    return Largest(most, [&](int count) {
      return StepOnce(*client_, StepOfEach(name, Yaml("{spawn: {}}"), 1, count));
    });
  }

  std::string AskCrowds(int sessions, int most, const std::string& query, int count) {
    int characters = 0;
    for (int i = 0; i < sessions; ++i) characters = Crowd(absl::StrCat("crowd", i), most);
    std::vector<std::future<absl::Status>> calls;
    calls.reserve(sessions);
    for (int i = 0; i < sessions; ++i) {
      const auto request = WithQueries<v1::QueryRequest>(Yaml(absl::StrCat("session: crowd", i)),
                                                         Yaml(query), count / divisor_);
      calls.push_back(std::async(std::launch::async, [this, bytes = request.SerializeAsString()] {
        return CallOnce(OpenRawChannel(server_->address()), "Query", bytes);
      }));
    }
    for (std::future<absl::Status>& call : calls) Must(call.get());
    return absl::StrCat(sessions, " x ", count / divisor_, " queries on ", characters,
                        " characters");
  }

  const int divisor_;
  const std::unique_ptr<ServerProcess> server_ =
      Must(ServerProcess::Start(FlagsForMemory(kPodBytes)));
  const std::unique_ptr<Client> client_ = NewRemoteClient(server_->address());
  const RawChannel channel_ = OpenRawChannel(server_->address());
};

bool Run(std::vector<std::string> arguments) {
  const bool quick = std::erase(arguments, "--quick") > 0;
  const std::vector<std::pair<std::string, std::string (Trial::*)()>> cases = {
      {"hitboxes", &Trial::Hitboxes},
      {"at-once", &Trial::HitboxesAtOnce},
      {"rays", &Trial::Rays},
      {"poses", &Trial::Poses},
      {"packed", &Trial::PackedPoses},
      {"commands", &Trial::Commands},
      {"transitions", &Trial::Transitions},
      {"snapshot", &Trial::Snapshot},
      {"watches", &Trial::Watches},
      {"rig", &Trial::Rig},
      {"compile", &Trial::Compile}};
  std::printf("case         peak MiB  seconds\n");
  int ran = 0;
  bool fits = true;
  for (const auto& [name, run] : cases) {
    if (!arguments.empty() && arguments != std::vector{name}) continue;
    Trial trial(quick);
    const auto start = std::chrono::steady_clock::now();
    const std::string what = (trial.*run)();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    std::printf("%-12s %8d %8.1f  %s\n", name.c_str(), static_cast<int>(trial.peak_bytes() >> 20U),
                took.count(), what.c_str());
    std::fflush(stdout);
    fits = fits && trial.peak_bytes() < kPodBytes;
    ++ran;
  }
  if (ran == 0) throw std::runtime_error("the arguments are [--quick] [CASE]");
  return fits;
}

}  // namespace
}  // namespace posewire::test

int main(int argc, char** argv) try {
  return posewire::test::Run({argv + 1, argv + argc}) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
  return 1;
}
