// One session's whole life on the server that is being soaked.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>

#include "posewire/v1/graph.pb.h"

namespace posewire::soak {

// What all bouts have done so far.
struct Tally {
  std::atomic<uint64_t> sessions = 0;
  std::atomic<uint64_t> abandoned = 0;
  std::atomic<uint64_t> graphs = 0;
  std::atomic<uint64_t> steps = 0;
  std::atomic<uint64_t> clock_ticks = 0;
  std::atomic<uint64_t> events = 0;
  std::atomic<uint64_t> hits = 0;
  std::atomic<uint64_t> watches = 0;
};

struct Venue {
  // The server's HOST:PORT.
  std::string address;
  // The demo's, for the rig that the server has under this id.
  v1::Graph graph;
  std::string rig;
  // How long a bout plays.
  std::chrono::duration<double> bout_length{};
  Tally tally;
};

struct Cast {
  int characters = 0;
  // Steps a second.
  double rate = 0;
};

// Plays the bout that `number` seeds, over a connection of its own, and replays its recording.
// Throws at the first call that fails, and at a hash that differs.
void PlayBout(Venue& venue, uint64_t number, const Cast& cast);

}  // namespace posewire::soak
