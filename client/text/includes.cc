#include "client/text/includes.h"

#include <filesystem>
#include <set>

#include "core/base/names.h"
#include "posewire/v1/graph.pb.h"

namespace posewire::text {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostFiles = 256;

SyntaxRef Shifted(const SyntaxNode& node, size_t start) {
  SyntaxNode copy = node;
  copy.offset += start;
  for (SyntaxRef& item : copy.items) item = Shifted(*item, start);
  for (auto& [key, value] : copy.members) {
    key = Shifted(*key, start);
    value = Shifted(*value, start);
  }
  return std::make_shared<const SyntaxNode>(std::move(copy));
}

bool IsList(const std::string& key) {
  const auto* field = v1::Graph::descriptor()->FindFieldByName(key);
  return key == "subgraphs" || (field != nullptr && field->is_repeated());
}

class Includer {
 public:
  Includer(Includes includes, Parsed& parsed) : includes_(includes), parsed_(parsed) {}

  SyntaxRef Run(const SyntaxNode& graph) {
    IsNew(parsed_.source.file());
    joined_ = {.kind = SyntaxNode::Kind::kMap, .offset = graph.offset};
    Add(graph, parsed_.source.file());
    return std::make_shared<const SyntaxNode>(std::move(joined_));
  }

 private:
  bool IsNew(const fs::path& file) {
    std::error_code ignored;
    return seen_.insert(fs::weakly_canonical(file, ignored)).second;
  }

  void Add(const SyntaxNode& graph, const fs::path& file) {
    if (const SyntaxRef names = graph.Find("include")) {
      for (const SyntaxRef& name : ItemsOf(names)) Include(*name, file);
    }
    std::set<std::string> keys;
    for (const SyntaxNode::Member& member : graph.members) {
      const std::string& key = member.key->scalar;
      if (!keys.insert(key).second) {
        parsed_.Fail(*member.key, "duplicate key " + Quoted(key));
      } else if (key != "include") {
        Join(member);
      }
    }
  }

  void Join(const SyntaxNode::Member& member) {
    const auto earlier = std::ranges::find(
        joined_.members, member.key->scalar,
        [](const SyntaxNode::Member& other) -> const std::string& { return other.key->scalar; });
    if (earlier == joined_.members.end()) {
      joined_.members.push_back(member);
    } else if (IsList(member.key->scalar)) {
      std::vector<SyntaxRef> items = ItemsOf(earlier->value);
      std::ranges::copy(ItemsOf(member.value), std::back_inserter(items));
      earlier->value = ListOf(std::move(items), earlier->value->offset);
    } else {
      *earlier = member;
    }
  }

  // Null for a file that has been read before, and after an error.
  SyntaxRef Read(const SyntaxNode& name, const fs::path& file) {
    const auto fail = [&](std::string_view message) {
      parsed_.Fail(name, message, "include");
      return nullptr;
    };
    if (includes_ == Includes::kRefuse) return fail("only a file can include others");
    if (name.scalar.empty()) return fail("expected the path of a file");
    if (!IsNew(file)) return nullptr;
    if (seen_.size() > kMostFiles) {
      return fail("a graph may be made of at most " + std::to_string(kMostFiles) + " files");
    }
    const absl::StatusOr<std::string> bytes = ReadBytes(file);
    if (!bytes.ok()) return fail(std::string(bytes.status().message()));

    auto [text, syntax] = ReadDocument(*bytes);
    const size_t start = parsed_.source.AddFile(file.string(), std::move(text));
    if (const auto* error = std::get_if<SyntaxError>(&syntax)) {
      parsed_.Fail({.offset = start + error->offset}, error->message);
      return nullptr;
    }
    return Shifted(*std::get<SyntaxRef>(syntax), start);
  }

  void Include(const SyntaxNode& name, const fs::path& from) {
    const fs::path file = ResolvePath(from, name.scalar);
    const SyntaxRef graph = Read(name, file);
    if (!graph) return;
    if (graph->kind == SyntaxNode::Kind::kMap) {
      Add(*graph, file);
    } else {
      parsed_.Fail(*graph, "expected parts of a graph, such as `subgraphs` or `clips`");
    }
  }

  Includes includes_;
  Parsed& parsed_;
  std::set<fs::path> seen_;
  SyntaxNode joined_;
};

}  // namespace

SyntaxRef WithIncludes(const SyntaxRef& graph, Includes includes, Parsed& parsed) {
  return graph->Find("include") ? Includer(includes, parsed).Run(*graph) : graph;
}

}  // namespace posewire::text
