// The faults that one compile finds.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/names.h"
#include "core/base/status.h"
#include "core/runtime/graph/compiled_graph.h"
#include "core/runtime/math/time.h"

namespace posewire {

// Collects faults, so that all are reported at once. Fields are paths from the graph's top.
class Problems {
 public:
  void Fail(std::string_view field, std::string_view message);

  // For what is legal, but may not be meant.
  void Warn(std::string_view field, std::string_view message) {
    warnings_.push_back({std::string(field), std::string(message)});
  }

  // Records a failure, whose own field is taken as within `field`. Returns whether it was OK.
  bool Check(const absl::Status& status, std::string_view field = "");

  // Fails if a list has more than `most` items.
  bool CheckCount(std::string_view field, size_t count, size_t most);

  // Adds a name that must be new and not empty. `noun` is what it names.
  bool Declare(std::string_view field, std::string_view noun, const std::string& name,
               NameTable& names);

  // Looks up a name that is required.
  std::optional<int> Find(std::string_view field, std::string_view noun, const std::string& name,
                          const NameTable& names);

  // Each gives 0 after a fault. A clip time up to 1 ms past the end is the end.
  Time Duration(std::string_view field, double seconds);
  Time ClipTime(std::string_view field, double seconds, Time length);

  bool any() const { return !problems_.empty(); }

  const std::vector<GraphWarning>& warnings() const { return warnings_; }

  // INVALID_GRAPH, carrying them all.
  absl::Status ToStatus() const;

 private:
  std::vector<v1::Problem> problems_;
  std::vector<GraphWarning> warnings_;
};

}  // namespace posewire
