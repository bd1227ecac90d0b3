// What the compiler knows of a graph, beyond what it keeps in the result.
#pragma once

#include <string>
#include <vector>

#include "core/compiler/nodes/node_builder.h"

namespace posewire {

struct NodeDraft {
  bool is_save() const { return !save_name.empty(); }
  bool is_slot() const { return slot_group != kNone; }

  std::string path;  // Such as `nodes[2]`.
  int list = 0;      // Which `nodes` list holds it; 0 is the top one.
  int machine = kNone;
  std::string save_name;
  int slot_group = kNone;
  std::vector<std::string> child_fields;  // By child: where it is named.
};

// A child that is named but not yet found.
struct PendingInput {
  int node = kNone;  // kNone stands for the graph itself, whose one child is its output.
  int child = 0;
  std::string name;
  int list = kNone;  // Where to look; kNone among the saved poses.
};

struct PendingWatch {
  std::string field;
  WatchSpec spec;
  int owner = 0;
  ChildWatch* watch = nullptr;
};

struct PendingMask {
  std::vector<double> weights;
  std::vector<bool> in_model_space;
};

struct Draft {
  std::vector<NodeDraft> nodes;  // As the graph's.
  std::vector<PendingInput> inputs;
  std::vector<PendingWatch> watches;
  std::vector<PendingMask> masks;  // As the graph's.
  std::vector<int> control_bones;
  std::vector<int> moved_bones;            // Those whose positions a control sets.
  std::vector<std::string> player_fields;  // By player: where its clip is named.
  NameTable save_names;
  std::vector<int> saves;  // By name: the node.
};

}  // namespace posewire
