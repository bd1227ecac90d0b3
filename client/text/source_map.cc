#include "client/text/source_map.h"

#include <algorithm>
#include <tuple>

#include "core/base/status.h"

namespace posewire::text {
namespace {

constexpr size_t kMilestoneSpacing = 1024;

std::string Labelled(std::string_view element, std::string_view field) {
  std::string label(element);
  if (!element.empty() && !field.empty()) label += ": ";
  return label.append(field);
}

}  // namespace

std::string Diagnostic::ToString() const {
  std::string place = file;
  if (position.line > 0) {
    place += ":" + std::to_string(position.line) + ":" + std::to_string(position.column);
  }
  return Labelled(Labelled(Labelled(place, warning ? "warning" : ""), label), message);
}

void AddError(Diagnostic error, std::vector<Diagnostic>* errors) {
  if (errors->size() < kMostErrors) {
    errors->push_back(std::move(error));
  } else if (errors->size() == kMostErrors) {
    errors->push_back({.file = error.file,
                       .position = error.position,
                       .message = "too many errors; the rest are not shown"});
  }
}

void SortDiagnostics(std::vector<Diagnostic>* diagnostics) {
  std::ranges::stable_sort(*diagnostics, {}, [](const Diagnostic& diagnostic) {
    return std::tie(diagnostic.file, diagnostic.position.line, diagnostic.position.column);
  });
}

absl::Status Refusal(std::span<const Diagnostic> diagnostics) {
  if (diagnostics.empty()) return absl::OkStatus();
  std::string lines;
  for (const Diagnostic& diagnostic : diagnostics) {
    lines += (lines.empty() ? "" : "\n") + diagnostic.ToString();
  }
  return Failure(Reason::kInvalidFile, "", lines);
}

std::string SourceMap::Entry::FieldOf(std::string_view below) const {
  if (below.empty() || bare) return field;
  if (below.starts_with('[')) return field + std::string(below);
  if (below.starts_with('.')) below.remove_prefix(1);
  return JoinPath(transparent ? "" : field, below);
}

size_t SourceMap::AddFile(std::string name, std::string text) {
  // An error may stand just past a file's last character.
  const size_t start = files_.empty() ? 0 : files_.back().start + files_.back().text.size() + 1;
  File& file = files_.emplace_back(File{std::move(name), std::move(text), start});
  for (std::string_view rest = file.text; rest.size() >= kMilestoneSpacing;
       rest.remove_prefix(kMilestoneSpacing)) {
    file.milestones.push_back(PositionOf(rest, kMilestoneSpacing, file.milestones.back()));
  }
  return start;
}

void SourceMap::Add(std::string path, Entry entry) {
  entries_.insert_or_assign(std::move(path), std::move(entry));
}

Diagnostic SourceMap::At(const Entry& entry, std::string_view path,
                         std::string_view message) const {
  const File& file = std::ranges::upper_bound(files_, entry.offset, {}, &File::start)[-1];
  const size_t offset = entry.offset - file.start;
  const size_t milestone = std::min(offset / kMilestoneSpacing, file.milestones.size() - 1);
  const size_t passed = milestone * kMilestoneSpacing;
  return {.file = file.name,
          .position = PositionOf(std::string_view(file.text).substr(passed), offset - passed,
                                 file.milestones[milestone]),
          .path = std::string(path),
          .label = Labelled(entry.element, entry.field),
          .message = std::string(message)};
}

Diagnostic SourceMap::Locate(std::string_view path, std::string_view message) const {
  for (std::string_view around = path;;) {
    if (const auto found = entries_.find(around); found != entries_.end()) {
      Entry entry = found->second;
      entry.field = entry.FieldOf(path.substr(around.size()));
      return At(entry, path, message);
    }
    if (around.empty()) break;
    const size_t cut = around.find_last_of(".[");
    around = around.substr(0, cut == std::string_view::npos ? 0 : cut);
  }
  return {.file = file(),
          .path = std::string(path),
          .label = std::string(path),
          .message = std::string(message)};
}

std::vector<Diagnostic> SourceMap::Locate(const v1::Error& error, std::string_view parent) const {
  if (error.problems().empty()) return {Locate(JoinPath(parent, error.field()), error.message())};
  std::vector<Diagnostic> diagnostics;
  for (const v1::Problem& problem : error.problems()) {
    diagnostics.push_back(Locate(JoinPath(parent, problem.field()), problem.message()));
  }
  SortDiagnostics(&diagnostics);
  return diagnostics;
}

absl::Status SourceMap::Explain(const absl::Status& status, std::string_view parent) const {
  if (status.ok()) return status;
  const v1::Error error = ToError(status);
  if (error.field().empty() && error.problems().empty()) return status;
  return Refusal(Locate(error, parent));
}

}  // namespace posewire::text
