#include "client/render/sketch.h"

#include <algorithm>
#include <cmath>

namespace posewire {
namespace {

// A character cell is about twice as tall as it is wide.
constexpr double kMetresPerColumn = 0.065;
constexpr double kMetresPerRow = 0.13;
constexpr size_t kRows = 26;
constexpr double kMostMarksInLine = 200;

char StrokeFor(double right, double up) {
  if (std::abs(up) > 3 * std::abs(right)) return '|';
  if (std::abs(right) > 2 * std::abs(up)) return '-';
  return (right > 0) == (up > 0) ? '/' : '\\';
}

}  // namespace

Sketch::Sketch(double middle_z, double width, std::string caption)
    : left_z_(middle_z - width / 2),
      caption_(std::move(caption)),
      rows_(kRows, std::string(static_cast<size_t>(width / kMetresPerColumn), ' ')) {
  std::ranges::fill(rows_[0], '_');
}

double Sketch::ColumnOf(const Vec3& point) const { return (point.z - left_z_) / kMetresPerColumn; }

double Sketch::RowOf(const Vec3& point) { return std::max(point.y / kMetresPerRow, 0.0); }

void Sketch::Put(double column, double row, char mark) {
  if (column >= 0 && column < static_cast<double>(rows_[0].size()) && row < kRows) {
    rows_[static_cast<size_t>(row)][static_cast<size_t>(column)] = mark;
  }
}

void Sketch::Line(const Vec3& from, const Vec3& to, char pen) {
  if (pen == '\0') pen = StrokeFor(to.z - from.z, to.y - from.y);
  const double columns = ColumnOf(to) - ColumnOf(from);
  const double rows = RowOf(to) - RowOf(from);
  // One mark a row keeps a steep stroke thin.
  const bool flat = std::abs(columns) > 2 * std::abs(rows);
  const double length = std::abs(flat ? columns : rows);
  if (!(length > 0.4)) return;
  const int marks = static_cast<int>(std::ceil(std::min(length, kMostMarksInLine)));
  for (int i = 0; i < marks; ++i) {
    const double along = (i + 0.5) / marks;
    Put(ColumnOf(from) + along * columns, RowOf(from) + along * rows, pen);
  }
}

void Sketch::Stamp(const Vec3& at, std::string_view text) {
  double column = ColumnOf(at) - (static_cast<double>(text.size()) - 1) / 2;
  for (const char mark : text) Put(column++, RowOf(at), mark);
}

std::string Sketch::SideBySide(std::span<const Sketch> sketches, size_t indent) {
  std::string out;
  const auto add_line = [&](const auto& part_of) {
    std::string line(indent, ' ');
    for (const Sketch& sketch : sketches) {
      std::string part = part_of(sketch);
      part.resize(std::max(part.size(), sketch.rows_[0].size()), ' ');
      line += part + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty() || !out.empty()) out += line + '\n';
  };
  for (size_t row = kRows; row-- > 0;) {
    add_line([row](const Sketch& sketch) { return sketch.rows_[row]; });
  }
  add_line([](const Sketch& sketch) { return sketch.caption_; });
  return out;
}

}  // namespace posewire
