// YAML or JSON as a tree that remembers where each value stood.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace posewire::text {

struct SyntaxNode;
// An alias shares its anchor's node.
using SyntaxRef = std::shared_ptr<const SyntaxNode>;

struct SyntaxNode {
  enum class Kind : uint8_t { kNull, kScalar, kList, kMap };

  struct Member {
    SyntaxRef key;
    SyntaxRef value;
  };

  // The value of its first member with that key, or null.
  SyntaxRef Find(std::string_view key) const;

  Kind kind = Kind::kNull;
  size_t offset = 0;
  std::string scalar;
  bool quoted = false;
  // It starts with `!`, which YAML takes for a tag, so the value is not what was written.
  bool tagged = false;
  std::vector<SyntaxRef> items;
  // As written, repeated keys included, with `<<` merges done.
  std::vector<Member> members;

  // With aliases expanded: roughly its bytes, and its levels.
  size_t size = 1;
  int depth = 1;
};

// Of a value that stands for a list: nothing for null or no value, and itself if it is not a list.
std::vector<SyntaxRef> ItemsOf(const SyntaxRef& value);

SyntaxRef ListOf(std::vector<SyntaxRef> items, size_t offset);

struct SyntaxError {
  size_t offset = 0;
  std::string message;
};

struct Document {
  // In UTF-8, with "\n" line ends. Offsets count in this.
  std::string text;
  std::variant<SyntaxRef, SyntaxError> syntax;
};

// Reads the one document in a file's bytes. Nesting and the growth from aliases are bounded, so the
// tree is safe to walk by recursion.
Document ReadDocument(std::string_view bytes);

}  // namespace posewire::text
