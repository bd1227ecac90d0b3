#include "client/import/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <system_error>
#include <vector>

#include "core/base/status.h"

namespace posewire {
namespace {

// Opens the running program even if its file has since been replaced.
constexpr const char* kOwnProgram = "/proc/self/exe";
constexpr int kPipeInChild = 3;

bool ReadExactly(int pipe, std::span<char> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = read(pipe, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

void WriteOrExit(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(kPipeInChild, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) _exit(1);
    bytes.remove_prefix(count);
  }
}

// Returns 0 or an error number.
int Spawn(std::span<const std::string> arguments, int pipe, pid_t* id) {
  std::vector<std::string> words = {program_invocation_name};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, pipe, kPipeInChild);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, standard, "/dev/null", O_RDWR, 0);
  }
  // The calling thread may block or ignore the signals that must end the child.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPROF);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const int error = posix_spawn(id, kOwnProgram, &files, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

absl::Status CannotStart(int error) {
  return Failure(Reason::kCannotStartProcess, "",
                 "cannot start a process: " + std::generic_category().message(error));
}

}  // namespace

bool ReaderProcess::CanStart() {
  // Without a base, the dynamic loader was run as the program.
  return getauxval(AT_BASE) != 0 && access(kOwnProgram, X_OK) == 0;
}

absl::StatusOr<std::unique_ptr<ReaderProcess>> ReaderProcess::Start(
    std::span<const std::string> arguments) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return CannotStart(errno);
  pid_t id = 0;
  const int error = Spawn(arguments, ends[1], &id);
  close(ends[1]);
  if (error == 0) return std::unique_ptr<ReaderProcess>(new ReaderProcess(id, ends[0]));
  close(ends[0]);
  return CannotStart(error);
}

ReaderProcess::~ReaderProcess() {
  if (id_ != 0) {
    kill(id_, SIGKILL);
    Wait();
  }
  close(pipe_);
}

std::optional<std::string> ReaderProcess::Receive() const {
  uint64_t size = 0;
  if (!ReadExactly(pipe_, {reinterpret_cast<char*>(&size), sizeof size})) return std::nullopt;
  std::string message(size, '\0');
  if (!ReadExactly(pipe_, message)) return std::nullopt;
  return message;
}

std::optional<int> ReaderProcess::Wait() {
  int status = 0;
  pid_t ended = waitpid(id_, &status, 0);
  while (ended < 0 && errno == EINTR) ended = waitpid(id_, &status, 0);
  id_ = 0;
  return ended < 0 ? std::nullopt : std::optional(status);
}

void SendToParent(std::string_view message) {
  const uint64_t size = message.size();
  WriteOrExit({reinterpret_cast<const char*>(&size), sizeof size});
  WriteOrExit(message);
}

}  // namespace posewire
