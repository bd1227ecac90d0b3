// The graphs that a step's commands name.
#pragma once

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "engine/library/library.h"
#include "posewire/v1/session.pb.h"

namespace posewire {

// Remembers which graph each reference stood for, since names move.
class ResolvedGraphs {
 public:
  explicit ResolvedGraphs(const Library& library) : library_(&library) {}

  // A GraphResolver.
  absl::StatusOr<GraphHandle> operator()(const std::string& reference) const;

  // Puts the id in place of the command's reference to a graph, if it was resolved.
  void NameById(v1::Command* command) const;

  const std::map<std::string, GraphHandle>& by_reference() const { return by_reference_; }

 private:
  const Library* library_;
  // Mutable because a GraphResolver calls through a const reference.
  mutable std::map<std::string, GraphHandle> by_reference_;
};

}  // namespace posewire
