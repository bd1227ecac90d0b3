// From a field's path in a message to its place in a file, and errors that name that place.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "client/text/source_text.h"
#include "posewire/v1/common.pb.h"

namespace posewire::text {

// One error or warning about a file.
struct Diagnostic {
  std::string file;
  Position position;  // Line 0 if it concerns the whole file.
  bool warning = false;
  std::string path;   // In the message, such as `nodes[2].blend.weight`.
  std::string label;  // As a person knows the field, such as `node "move": weight`.
  std::string message;

  // `hero.yaml:41:20: node "grow": chain_start: no bone "tale1"`.
  std::string ToString() const;
};

// A file with more is the wrong kind of file.
inline constexpr size_t kMostErrors = 200;

// After kMostErrors, one more says that the rest are left out.
void AddError(Diagnostic error, std::vector<Diagnostic>* errors);

// Orders by file, then by place.
void SortDiagnostics(std::vector<Diagnostic>* diagnostics);

// INVALID_ARGUMENT for the reason INVALID_FILE, whose text has a line for each diagnostic. OK if
// there are none.
absl::Status Refusal(std::span<const Diagnostic> diagnostics);

class SourceMap {
 public:
  // Where a field stands and what to call it.
  struct Entry {
    size_t offset = 0;
    // The named thing that holds it, such as `node "grow"`, and its path within that.
    std::string element;
    std::string field;
    // Its name is left out of its fields' labels, as a node's kind is.
    bool transparent = false;
    // It is written bare, so its fields have no names in the file.
    bool bare = false;

    // The label of a path below this one; of this one if `below` is empty.
    std::string FieldOf(std::string_view below) const;
  };

  struct File {
    std::string name;
    std::string text;
    size_t start = 0;  // The offset of its text. Offsets run on from one file to the next.
    // Of evenly spaced offsets, so that placing a field never means reading the whole text.
    std::vector<Position> milestones = {{1, 1}};
  };

  SourceMap() : SourceMap("", "") {}
  SourceMap(std::string file, std::string text) { AddFile(std::move(file), std::move(text)); }

  const std::string& file() const { return files_.front().name; }

  // That one, and then those that it includes.
  std::span<const File> files() const { return files_; }

  // Returns its `start`.
  size_t AddFile(std::string name, std::string text);

  void Add(std::string path, Entry entry);

  // Whether the file gives the field, be it only as its default.
  bool Has(std::string_view path) const { return entries_.contains(path); }

  // Places the message at the field, or at the nearest field around it that the file has.
  Diagnostic Locate(std::string_view path, std::string_view message) const;

  // Each problem of an error whose paths are relative to the field `parent`.
  std::vector<Diagnostic> Locate(const v1::Error& error, std::string_view parent = "") const;

  // The refusal for a failure that names fields. Any other status, such as a lost connection, is
  // returned as it is.
  absl::Status Explain(const absl::Status& status, std::string_view parent = "") const;

  Diagnostic At(const Entry& entry, std::string_view path, std::string_view message) const;

 private:
  std::vector<File> files_;
  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace posewire::text
