// Measures how a step's time and memory grow with ten times the characters, sessions, bones or
// targets, and what a second thread gains. All runs in this process.
//
// usage: scaling-benchmark [--quick] [ASSET]

#include <cstdio>
#include <future>
#include <string>

#include "tests/bench/scaling/firing_range.h"
#include "tests/bench/scaling/stage.h"
#include "tests/bench/support/harness.h"

namespace posewire::bench {
namespace {

load::Script CrowdOf(const v1::Rig& rig, int characters) {
  return Checked(load::Script::Crowd(rig, characters, 60));
}

load::Script MatchOn(const Setting& setting) {
  return Checked(load::Script::Match(setting.asset, 10, 128));
}

Trial StepOf(Stage& stage) {
  return [&stage] { return WallSeconds([&] { stage.Step(); }); };
}

// Prints the two times, and the second over the first.
void PrintTimes(const std::string& name, const Trial& first, const Trial& second,
                const Setting& setting) {
  const std::vector<Round> rounds = Interleave({first, second}, setting.rounds());
  std::printf("%-36s %9.3f %9.3f %6.2f", name.c_str(), 1e3 * MedianOf(rounds, 0),
              1e3 * MedianOf(rounds, 1),
              MedianOf(rounds, [](const Round& round) { return round[1] / round[0]; }));
}

void PrintMemory(size_t first, size_t second) {
  std::printf(" %9zu %9zu %6.2f\n", first / 1000, second / 1000,
              static_cast<double>(second) / static_cast<double>(first));
}

std::string Tenfold(int count, const std::string& noun) {
  return std::to_string(count) + " to " + std::to_string(10 * count) + " " + noun;
}

void GrowCharacters(int characters, const Setting& setting) {
  Stage few(CrowdOf(setting.asset.rig, characters), 1);
  Stage many(CrowdOf(setting.asset.rig, 10 * characters), 1);
  PrintTimes(Tenfold(characters, "characters"), StepOf(few), StepOf(many), setting);
  PrintMemory(few.session_bytes(), many.session_bytes());
}

void GrowSessions(int sessions, const Setting& setting) {
  Stage few(MatchOn(setting), sessions);
  Stage many(MatchOn(setting), 10 * sessions);
  PrintTimes(Tenfold(sessions, "matches"), StepOf(few), StepOf(many), setting);
  PrintMemory(few.session_bytes(), many.session_bytes());
}

// Here the rig and the graph grow too, so their memory counts.
void GrowBones(int characters, const Setting& setting) {
  const v1::Rig& rig = setting.asset.rig;
  Stage few(CrowdOf(rig, characters), 1);
  Stage many(CrowdOf(WithMoreBones(rig, 10), characters), 1);
  PrintTimes(Tenfold(rig.bones_size(), "bones, " + std::to_string(characters) + " characters"),
             StepOf(few), StepOf(many), setting);
  PrintMemory(few.content_bytes() + few.session_bytes(),
              many.content_bytes() + many.session_bytes());
}

void GrowTargets(int characters, const Setting& setting) {
  const int rays = setting.Sized(1000);
  FiringRange few(MatchOn(setting), characters, rays);
  FiringRange many(MatchOn(setting), 10 * characters, rays);
  PrintTimes(
      Tenfold(characters, "targets, " + std::to_string(rays) + " rays"),
      [&] { return few.TimeRays(); }, [&] { return many.TimeRays(); }, setting);
  std::printf("\n");
}

// Each thread steps its half of the sessions by itself, as a server's would.
void ShareSessions(const std::string& name, load::Script script, int sessions,
                   const Setting& setting) {
  constexpr int kTicks = 8;
  Stage stage(std::move(script), sessions);
  const auto step_half = [&](size_t half) {
    for (int tick = 0; tick < kTicks; ++tick) stage.Step(half, 2);
  };
  const auto on_two_threads = [&] {
    std::future<void> other = std::async(std::launch::async, step_half, 1);
    step_half(0);
    other.get();
  };
  PrintTimes(
      std::to_string(sessions) + " " + name, [&] { return WallSeconds(on_two_threads) / kTicks; },
      StepOf(stage), setting);
  std::printf("\n");
}

void ShareOneSession(int characters, const Setting& setting) {
  Stage spread(CrowdOf(setting.asset.rig, characters), 1, {.step_threads = 2});
  Stage alone(CrowdOf(setting.asset.rig, characters), 1);
  PrintTimes("1 crowd of " + std::to_string(characters), StepOf(spread), StepOf(alone), setting);
  std::printf("\n");
}

void Run(const Setting& setting) {
  std::printf("%-36s %9s %9s %6s %9s %9s %6s\n", "Ten times the work", "ms", "ms", "ratio", "kB",
              "kB", "ratio");
  for (const int characters : {100, 1000}) GrowCharacters(setting.Sized(characters), setting);
  for (const int sessions : {10, 50}) GrowSessions(setting.Sized(sessions), setting);
  GrowBones(setting.Sized(1000), setting);
  GrowTargets(setting.Sized(1000), setting);

  std::printf("\n%-36s %9s %9s %6s\n", "Threads", "ms on 2", "ms on 1", "gain");
  ShareSessions("matches", MatchOn(setting), setting.Sized(100), setting);
  ShareSessions("crowds of 100", CrowdOf(setting.asset.rig, 100), setting.Sized(100), setting);
  for (const int characters : {1000, 10'000}) ShareOneSession(setting.Sized(characters), setting);
}

}  // namespace
}  // namespace posewire::bench

int main(int argc, char** argv) {
  return posewire::bench::BenchmarkMain(argc, argv, posewire::bench::Run);
}
