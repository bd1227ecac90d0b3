#include "client/text/subgraph_instance.h"

#include <algorithm>
#include <array>
#include <set>

#include "absl/strings/ascii.h"
#include "core/base/names.h"

namespace posewire::text {
namespace {

using Kind = SyntaxNode::Kind;

// Subgraphs that use one another can multiply, so the copies have a bound.
constexpr size_t kLargestExpansion = size_t{4} << 20;

// Within a node's message, the fields that hold the ids of nodes.
constexpr std::array<std::string_view, 9> kIdFields = {"id",    "output", "a",     "b",   "source",
                                                       "input", "inputs", "layer", "node"};
// The functions whose first argument is one.
constexpr std::array<std::string_view, 3> kIdFunctions = {"in_state", "state_time",
                                                          "time_remaining"};

// What a value's place makes of it.
enum class Role : uint8_t { kPlain, kNodeId, kSavedPose, kCachedPoseNode, kArgument };

Role RoleOf(std::string_view key, Role holder) {
  if (holder == Role::kArgument || key == "arguments") return Role::kArgument;
  if (holder == Role::kCachedPoseNode && key == "name") return Role::kSavedPose;
  if (key == "save_cached_pose" || key == "use_cached_pose") return Role::kCachedPoseNode;
  return std::ranges::count(kIdFields, key) > 0 ? Role::kNodeId : Role::kPlain;
}

std::string_view WithoutTrailingSpace(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t\n") + 1);
}

SyntaxRef WithText(SyntaxNode scalar, std::string text) {
  scalar.size = 1 + text.size();
  scalar.scalar = std::move(text);
  return std::make_shared<const SyntaxNode>(std::move(scalar));
}

// `$name` or `${name}` at the start of a text.
struct Placeholder {
  explicit Placeholder(std::string_view text) {
    if (!text.starts_with('$')) return;
    const size_t first = text.starts_with("${") ? 2 : 1;
    size_t end = first;
    while (end < text.size() && (absl::ascii_isalnum(text[end]) || text[end] == '_')) ++end;
    if (first == 2 && !text.substr(end).starts_with('}')) return;
    name = text.substr(first, end - first);
    size = end + first - 1;
  }

  std::string_view name;
  size_t size = 1;
};

class Instance {
 public:
  Instance(const SyntaxNode& subgraph, const SyntaxRef& id, const Arguments& arguments,
           Expansion& expansion)
      : id_(id->scalar),
        prefix_((expansion.prefixes.contains(id) ? expansion.prefixes[id] : id_) + "/"),
        output_(subgraph.Find("output")->scalar),
        arguments_(arguments),
        expansion_(expansion) {
    Collect(*subgraph.Find("nodes"));
  }

  SyntaxRef Copy(const SyntaxRef& node, Role role) {
    if (expansion_.stopped) return node;
    if (node->kind == Kind::kScalar) return Charged(CopyScalar(node, role));
    SyntaxNode copy = *node;
    copy.size = 1;
    for (SyntaxRef& item : copy.items) copy.size += (item = Copy(item, role))->size;
    for (auto& [key, value] : copy.members) {
      value = Copy(value, RoleOf(key->scalar, role));
      copy.size += key->size + value->size;
    }
    ++expansion_.size;
    return std::make_shared<const SyntaxNode>(std::move(copy));
  }

 private:
  void Collect(const SyntaxNode& node) {
    for (const SyntaxRef& item : node.items) Collect(*item);
    for (const auto& [key, value] : node.members) {
      if (key->scalar == "id") ids_.insert(value->scalar);
      const SyntaxRef saved = key->scalar == "save_cached_pose" ? value->Find("name") : nullptr;
      if (saved != nullptr) saved_poses_.insert(saved->scalar);
      if (key->scalar != "arguments") Collect(*value);
    }
  }

  // An id that is not the subgraph's own names a node outside it.
  std::string NodeId(std::string_view id) const {
    if (id == output_) return id_;
    const bool own = ids_.contains(id) || ids_.contains(id.substr(0, id.find('/')));
    return (own ? prefix_ : "") + std::string(id);
  }

  // Null unless the text is just one argument's placeholder.
  SyntaxRef WholeArgument(std::string_view text) const {
    const Placeholder whole(text);
    const auto found = arguments_.find(whole.name);
    return found != arguments_.end() && whole.size == text.size() ? found->second : nullptr;
  }

  SyntaxRef CopyScalar(const SyntaxRef& node, Role role) {
    const std::string& text = node->scalar;
    if (const SyntaxRef argument = WholeArgument(text))
      return role == Role::kNodeId ? AsNodeIds(argument) : argument;
    if (role == Role::kNodeId) {
      SyntaxRef id = WithText(*node, Filled(*node, NodeId(text)));
      if (text == output_) expansion_.prefixes[id] = prefix_ + text;
      return id;
    }
    if (role == Role::kSavedPose && saved_poses_.contains(text)) {
      return WithText(*node, Filled(*node, prefix_ + text));
    }
    SyntaxRef copy = WithText(*node, Filled(*node, WithIdsInCalls(text)));
    if (role == Role::kArgument && NodeId(text) != text) expansion_.node_ids[copy] = NodeId(text);
    return copy;
  }

  SyntaxRef AsNodeIds(const SyntaxRef& argument) const {
    if (const auto id = expansion_.node_ids.find(argument); id != expansion_.node_ids.end()) {
      return WithText(*argument, id->second);
    }
    if (argument->items.empty()) return argument;
    SyntaxNode list = *argument;
    for (SyntaxRef& item : list.items) item = item->items.empty() ? AsNodeIds(item) : item;
    return std::make_shared<const SyntaxNode>(std::move(list));
  }

  std::string QuotedNodeId(std::string_view name) const {
    const SyntaxRef argument = WholeArgument(name);
    return argument && argument->kind == Kind::kScalar ? AsNodeIds(argument)->scalar : NodeId(name);
  }

  std::string WithIdsInCalls(std::string_view expression) const {
    std::string result;
    for (size_t open = 0; (open = expression.find_first_of("'\"")) != std::string_view::npos;) {
      const size_t close = expression.find(expression[open], open + 1);
      if (close == std::string_view::npos) break;
      std::string_view before = WithoutTrailingSpace(expression.substr(0, open));
      const bool first = before.ends_with('(');
      before = WithoutTrailingSpace(before.substr(0, before.size() - 1));
      const bool is_id = first && std::ranges::any_of(kIdFunctions, [&](std::string_view function) {
                           return before.ends_with(function);
                         });
      const std::string_view name = expression.substr(open + 1, close - open - 1);
      result.append(expression.substr(0, open + 1))
          .append(is_id ? QuotedNodeId(name) : std::string(name))
          .append(1, expression[open]);
      expression.remove_prefix(close + 1);
    }
    return result.append(expression);
  }

  // With the text of each argument that it mentions. Outside quotes, `$name` stays one operand.
  std::string Filled(const SyntaxNode& place, std::string_view text) {
    std::string result;
    bool quoted = false;
    while (!text.empty() && result.size() <= kLargestExpansion) {
      const Placeholder next(text);
      const auto found = next.name.empty() ? arguments_.end() : arguments_.find(next.name);
      if (found != arguments_.end() && found->second->kind != Kind::kScalar) {
        expansion_.parsed.Fail(place, "the argument " + Quoted(next.name) +
                                          " is a list or a map, so it must stand alone");
      }
      if (found == arguments_.end()) {
        quoted ^= text[0] == '\'' || text[0] == '"';
        result += text.substr(0, next.size);
      } else if (const std::string& value = found->second->scalar;
                 quoted || text.starts_with("${") ||
                 value.find_first_of("+-*/%<>=!&|?") == std::string::npos) {
        result += value;
      } else {
        result += "(" + value + ")";
      }
      text.remove_prefix(next.size);
    }
    return result;
  }

  SyntaxRef Charged(SyntaxRef node) {
    expansion_.size += node->size;
    if (expansion_.size > kLargestExpansion && !std::exchange(expansion_.stopped, true)) {
      expansion_.parsed.Fail(*node, "the subgraphs expand to over 4 MiB");
    }
    return node;
  }

  std::string id_;
  std::string prefix_;
  std::string output_;
  const Arguments& arguments_;
  Expansion& expansion_;
  std::set<std::string, std::less<>> ids_;
  std::set<std::string> saved_poses_;
};

}  // namespace

SyntaxRef InstantiateSubgraph(const SyntaxNode& subgraph, const SyntaxRef& id,
                              const Arguments& arguments, Expansion& expansion) {
  SyntaxRef nodes =
      Instance(subgraph, id, arguments, expansion).Copy(subgraph.Find("nodes"), Role::kPlain);
  return expansion.stopped ? nullptr : nodes;
}

}  // namespace posewire::text
