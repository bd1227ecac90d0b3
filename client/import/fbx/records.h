// The tree of records that an FBX file is, as text or binary.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace posewire {

struct FbxRecord {
  // The first of that name, or else an empty record.
  const FbxRecord& Child(std::string_view child_name) const;

  // Each gives an empty value past the end.
  std::string_view Text(size_t index) const;
  int64_t Id(size_t index) const { return index < ids.size() ? ids[index] : 0; }
  double Number(size_t index) const { return index < numbers.size() ? numbers[index] : 0; }

  std::string name;
  // Its values by kind, each in order. `ids` has the whole numbers again, without rounding. A lone
  // letter is the number of its character, and whatever is damaged is NaN.
  std::vector<std::string> texts;
  std::vector<double> numbers;
  std::vector<int64_t> ids;
  std::vector<FbxRecord> children;
};

// A record whose children are the file's sections. Of its arrays, only those of animation curves
// are read, and if they are wanted those of meshes. Fails if the file is cut off or too old.
absl::StatusOr<FbxRecord> ReadFbxRecords(std::string_view bytes, bool want_meshes);

}  // namespace posewire
