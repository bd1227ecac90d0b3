#include "tests/recovery/paced_run.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <utility>

#include "absl/strings/substitute.h"
#include "client/demo/demo.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

// Each step's pose fills the pipe, so the command is never more than a few steps ahead of its
// reader.
constexpr char kRound[] = R"(
  - dt: 0.016
    repeat: 50
    query_every_step: true
    commands:
      - {character: 1, set: {speed: $0, jump: $1}}
      - {character: 2, play_montage: {name: $2}}
    queries:
      - pose: {character: 1, space: world}
      - pose: {character: 2, bones: [hand_r], tick: $3}
)";

std::string LongDuel() {
  std::string scenario = R"(
assets: [hero.glb]
graph: hero.yaml
steps:
  - commands: [{character: 1, spawn: {apply_root_motion: true}}, {character: 2, spawn: {}}]
)";
  for (int round = 0; round < 50; ++round) {
    absl::SubstituteAndAppend(&scenario, kRound, round % 5, round % 3 == 0,
                              round % 2 == 0 ? "attack" : "flinch", (round * 50) + 1);
  }
  return scenario;
}

}  // namespace

PacedRun::PacedRun(const std::string& flags) {
  for (const DemoFile& file : DemoFiles()) WriteFile(folder() / file.name, file.contents);
  WriteFile(folder() / "long.yaml", LongDuel());
  const std::string command = "cd '" + folder().string() +
                              "' && '" POSEWIRE_PROGRAM "' run long.yaml --json " + flags +
                              " 2>&1; echo status $?";
  pipe_ = popen(command.c_str(), "re");
  if (pipe_ == nullptr) std::abort();
  fcntl(fileno(pipe_), F_SETPIPE_SZ, 4096);
  reader_ = std::thread([this] { Read(); });
}

PacedRun::~PacedRun() {
  Finish();
  pclose(pipe_);
}

std::chrono::milliseconds PacedRun::Through(const std::string& name,
                                            const std::function<void()>& disturb) {
  // However slow the disturbances, seven of them must leave some of the duel to play.
  constexpr int kMostSteps = 250;
  Advance();
  longest_wait_ = std::chrono::steady_clock::duration::zero();
  allowed_lines_ = lines_ + kMostSteps;
  disturb();
  Advance();
  const auto pause = std::chrono::round<std::chrono::milliseconds>(longest_wait_.load());
  std::cout << "longest pause through " << name << ": " << pause.count() << " ms\n";
  return pause;
}

void PacedRun::Advance(int steps) {
  const int goal = lines_ + steps;
  allowed_lines_ = std::max(allowed_lines_.load(), goal);
  EXPECT_TRUE(Eventually([&] { return lines_ >= goal || ended_; }));
  EXPECT_FALSE(ended_) << "the run ended after " << lines_ << " lines";
}

std::string PacedRun::Finish() {
  hurry_ = true;
  if (reader_.joinable()) reader_.join();
  return output_;
}

void PacedRun::Read() {
  char* line = nullptr;
  size_t capacity = 0;
  while (true) {
    // About a match's pace.
    while (!hurry_) {
      std::this_thread::sleep_for(std::chrono::milliseconds(4));
      if (lines_ < allowed_lines_) break;
    }
    const auto start = std::chrono::steady_clock::now();
    const ssize_t size = getline(&line, &capacity, pipe_);
    if (size < 0) break;
    longest_wait_ = std::max(longest_wait_.load(), std::chrono::steady_clock::now() - start);
    output_.append(line, size);
    ++lines_;
  }
  std::free(line);  // NOLINT(cppcoreguidelines-no-malloc)
  ended_ = true;
}

}  // namespace posewire::test
