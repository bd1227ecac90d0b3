// The records of an FBX file, from which to learn what assimp does not tell. Of its arrays, only
// those of animation curves are read.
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
  // Its values by kind, each in order. `ids` has the whole numbers again, without rounding.
  std::vector<std::string> texts;
  std::vector<double> numbers;
  std::vector<int64_t> ids;
  std::vector<FbxRecord> children;
};

bool IsBinaryFbx(std::string_view bytes);

// A record whose children are the file's sections. Text must be UTF-8. Fails if the file is cut
// off, or is of a kind that assimp does not read.
absl::StatusOr<FbxRecord> ReadFbxRecords(std::string_view bytes);

}  // namespace posewire
