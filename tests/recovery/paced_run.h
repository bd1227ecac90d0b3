// `posewire run` of a long duel, at the pace at which a test reads its output.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdio>
#include <functional>
#include <string>
#include <thread>

#include "tests/support_server/child_process.h"

namespace posewire::test {

class PacedRun {
 public:
  // `flags` go to the command, whose folder is folder(). Standard error counts as output.
  explicit PacedRun(const std::string& flags);
  ~PacedRun();
  PacedRun(const PacedRun&) = delete;
  PacedRun& operator=(const PacedRun&) = delete;

  // Calls `disturb` while steps are under way, and waits for more steps after it. Prints the
  // longest wait for a step's line, and returns it.
  std::chrono::milliseconds Through(const std::string& name, const std::function<void()>& disturb);

  // Waits for that many more steps, past those that the pipe may hold.
  void Advance(int steps = 40);

  // Lets it end, and gives its output with its exit status as a last line.
  std::string Finish();

  const std::filesystem::path& folder() const { return folder_.path(); }

 private:
  void Read();

  ScratchDirectory folder_;
  std::FILE* pipe_;
  std::string output_;
  std::atomic<int> lines_ = 0;
  std::atomic<int> allowed_lines_ = 0;
  std::atomic<bool> hurry_ = false;
  std::atomic<bool> ended_ = false;
  std::atomic<std::chrono::steady_clock::duration> longest_wait_{};
  std::thread reader_;
};

}  // namespace posewire::test
