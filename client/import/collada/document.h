// A Collada file's XML, with its references and lists of numbers.
#pragma once

#include <map>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "absl/status/status.h"
#include "client/import/common/budget.h"

namespace posewire {

// The data of a `source` element. A word that is no number is NaN.
struct ColladaSource {
  std::vector<double> numbers;
  std::vector<std::string_view> names;
  // Numbers in each item; at least 1.
  size_t stride = 1;
};

class ColladaDocument {
 public:
  explicit ColladaDocument(size_t file_bytes) : budget_(file_bytes) {}

  absl::Status Parse(std::string_view bytes);

  pugi::xml_node root() const { return xml_.child("COLLADA"); }
  WorkBudget& budget() { return budget_; }

  // The element of that kind with the id, which may start with `#`. Exporters repeat ids, so a
  // child of `near` comes first. Null if there is none.
  pugi::xml_node Find(std::string_view kind, std::string_view id, pugi::xml_node near = {}) const;

  // These count against the budget, since instances have an element read many times. Once it has
  // run out they give nothing. An empty `kind` is any.
  std::vector<pugi::xml_node> Children(pugi::xml_node parent, std::string_view kind = "");
  std::vector<double> NumbersIn(pugi::xml_node element);

  // The source of the element's `input` with that semantic. Empty if there is none.
  const ColladaSource& Input(pugi::xml_node element, std::string_view semantic);

 private:
  class Indexer;

  WorkBudget budget_;
  pugi::xml_document xml_;
  // By parent, kind and id; and again under a null parent.
  std::map<std::tuple<pugi::xml_node, std::string_view, std::string_view>, pugi::xml_node> by_id_;
  std::map<pugi::xml_node, ColladaSource> sources_;
};

std::string NameOrId(pugi::xml_node element);

}  // namespace posewire
