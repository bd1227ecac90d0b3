// Laying text out for people.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace posewire {

inline constexpr size_t kLineWidth = 100;

// Rows in aligned columns.
class Table {
 public:
  Table() = default;
  explicit Table(std::vector<std::string> headings) { Add(std::move(headings)); }

  // Control characters in a cell are shown as `?`, since names come from other people's files.
  void Add(std::vector<std::string> cells);

  // Every line is indented, and ends with a newline.
  std::string ToString(size_t indent = 0) const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

// Breaks lines at spaces. Those after the first are indented by `indent`, which counts toward the
// width of all.
std::string Wrap(std::string_view text, size_t width, size_t indent = 0);

// With that many decimals, and never as "-0.00".
std::string Fixed(double number, int decimals);

// "1 bone", "2 bones".
std::string Counted(uint64_t count, std::string_view noun);

// "512 B", "1.5 MB".
std::string ByteSize(uint64_t bytes);

}  // namespace posewire
