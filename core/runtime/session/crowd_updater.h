// Updates all of a session's characters, on as many threads as the host lends.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/runtime/base/executor.h"
#include "core/runtime/graph/updater.h"
#include "core/runtime/history/frame.h"

namespace posewire {

// One character's root motion in a step.
struct CharacterRootMotion {
  uint64_t character = 0;
  RootMotion motion;
};

// Characters never read one another, so how they are split changes no bit.
class CrowdUpdater {
 public:
  // For commands. After Run() it holds all the step's events, in order.
  Updater& updater() { return own_.updater; }
  const Updater& updater() const { return own_.updater; }

  // Fills a new frame. The characters get equal shares of `max_events`. `executor` may be null.
  void Run(std::span<Character> characters, Time dt, size_t max_events, Executor* executor,
           Frame& frame);

  // Of the last Run(), for the characters whose graphs have root motion.
  std::span<const CharacterRootMotion> travels() const { return own_.travels; }

  void ReleaseIdleCaptures();

  size_t MemoryBytes() const;

 private:
  // What one thread writes. No two share a cache line.
  struct alignas(64) Part {
    // Updates its run of the characters. Their character frames index its own `graphs`.
    void Update(std::span<Character> characters, Time dt, size_t event_allowance, Frame& frame);
    uint32_t NameGraph(const GraphHandle& graph);
    // Makes them index the frame's instead.
    void RenumberGraphs(Frame& frame) const;

    size_t first = 0;
    size_t count = 0;
    Updater updater;
    std::vector<CharacterRootMotion> travels;
    // Not copies, for which threads would contend on each graph's reference count.
    std::vector<const GraphHandle*> graphs;
  };

  Part own_;
  std::vector<std::unique_ptr<Part>> others_;
};

}  // namespace posewire
