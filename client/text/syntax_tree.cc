#include "client/text/syntax_tree.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "absl/strings/str_replace.h"
#include "client/text/indentation.h"
#include "client/text/surrogate_pairs.h"
#include "client/text/syntax_errors.h"
#include "client/unicode/decode.h"

namespace posewire::text {
namespace {

constexpr int kDeepestNesting = 200;
constexpr size_t kSizeOfNode = 16;
// What aliases may add to a document, in the units of SyntaxNode::size.
constexpr size_t kAliasAllowance = size_t{4} << 20;

std::string TooDeep() {
  return "nested too deeply; the limit is " + std::to_string(kDeepestNesting) + " levels";
}

// The parser reads to the end of a bracket before it reports any of it, at some 200 bytes a token.
// This count is rough, as it takes in quotes and comments, so it allows far more than the limit.
std::optional<SyntaxError> FindRunawayBrackets(std::string_view text) {
  int open = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '[' || text[i] == '{') ++open;
    if ((text[i] == ']' || text[i] == '}') && open > 0) --open;
    if (open > 50 * kDeepestNesting) return SyntaxError{i, TooDeep()};
  }
  return std::nullopt;
}

// Builds the tree from the parser's events. The parser can be stopped only by an exception.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string_view text) : text_(text) {}

  const SyntaxRef& root() const { return root_; }

  // Where the innermost open list or map began.
  size_t open_offset() const { return open_.empty() ? 0 : open_.back().node.offset; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // A closing `---` starts an empty document, which does no harm.
    if (root_ != nullptr && open_.empty()) return;
    Finish(Start(SyntaxNode::Kind::kNull, mark, "?"), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    SyntaxNode node = Start(SyntaxNode::Kind::kScalar, mark, tag);
    node.scalar = value;
    node.quoted = tag != "?";
    node.size += value.size();
    Finish(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YAML::ParserException(mark, "this alias contains itself");
    added_by_aliases_ += found->second->size;
    if (added_by_aliases_ > kAliasAllowance) {
      throw YAML::ParserException(mark, "aliases expand to too much text");
    }
    CheckDepth(mark, found->second->depth);
    Attach(found->second);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({Start(SyntaxNode::Kind::kList, mark, tag), anchor});
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({Start(SyntaxNode::Kind::kMap, mark, tag), anchor});
  }

  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  struct Open {
    SyntaxNode node;
    YAML::anchor_t anchor;
  };

  void CheckDepth(const YAML::Mark& mark, int depth) const {
    if (std::ssize(open_) + depth > kDeepestNesting) throw YAML::ParserException(mark, TooDeep());
  }

  SyntaxNode Start(SyntaxNode::Kind kind, const YAML::Mark& mark, std::string_view tag) const {
    if (root_ != nullptr) {
      throw YAML::ParserException(mark, "more text follows the end of the document");
    }
    CheckDepth(mark, 1);
    const size_t offset = std::min<size_t>(std::max(mark.pos, 0), text_.size());
    // A lone `!` has the same tag as quotes.
    const bool tagged = tag == "!" ? text_.substr(offset).starts_with('!')
                                   : tag != "?" && !tag.starts_with("tag:yaml.org,2002:str");
    return {.kind = kind, .offset = offset, .tagged = tagged, .size = kSizeOfNode};
  }

  // Pairs the map's items up. Its own keys win over merged ones, and earlier merges over later.
  static void PairUp(SyntaxNode* map) {
    std::vector<SyntaxRef> merged;
    for (size_t i = 0; i + 1 < map->items.size(); i += 2) {
      const SyntaxRef& key = map->items[i];
      const SyntaxRef& value = map->items[i + 1];
      const auto sources = value->kind == SyntaxNode::Kind::kList && key->scalar == "<<"
                               ? value->items
                               : std::vector{value};
      const auto is_map = [](const SyntaxRef& n) { return n->kind == SyntaxNode::Kind::kMap; };
      if (key->scalar == "<<" && !key->quoted && std::ranges::all_of(sources, is_map)) {
        merged.insert(merged.end(), sources.begin(), sources.end());
      } else {
        map->members.push_back({key, value});
      }
    }
    map->items.clear();
    if (!merged.empty()) Merge(merged, map);
  }

  static void Merge(const std::vector<SyntaxRef>& sources, SyntaxNode* map) {
    std::set<std::string_view> taken;
    size_t noted = 0;
    for (const SyntaxRef& source : sources) {
      for (; noted < map->members.size(); ++noted) taken.insert(map->members[noted].key->scalar);
      for (const SyntaxNode::Member& member : source->members) {
        if (!taken.contains(member.key->scalar)) map->members.push_back(member);
      }
    }
  }

  void Close() {
    Open open = std::move(open_.back());
    open_.pop_back();
    if (open.node.kind == SyntaxNode::Kind::kMap) PairUp(&open.node);
    Finish(std::move(open.node), open.anchor);
  }

  void Finish(SyntaxNode node, YAML::anchor_t anchor) {
    const auto shared = std::make_shared<const SyntaxNode>(std::move(node));
    if (anchor != YAML::NullAnchor) anchors_[anchor] = shared;
    Attach(shared);
  }

  void Attach(const SyntaxRef& node) {
    if (open_.empty()) {
      root_ = node;
      return;
    }
    SyntaxNode& parent = open_.back().node;
    parent.items.push_back(node);
    parent.size += node->size;
    parent.depth = std::max(parent.depth, node->depth + 1);
  }

  std::string_view text_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, SyntaxRef> anchors_;
  size_t added_by_aliases_ = 0;
  SyntaxRef root_;
};

std::variant<SyntaxRef, SyntaxError> ReadSyntax(std::string_view text) {
  if (auto error = FindControlCharacter(text)) return *std::move(error);
  if (auto error = FindRunawayBrackets(text)) return *std::move(error);
  // The parser overlooks a quote that is never closed if a line end comes last.
  const std::string trimmed =
      JoinSurrogatePairs(text.substr(0, text.find_last_not_of(" \t\n") + 1));
  std::istringstream stream(trimmed);
  TreeBuilder builder(trimmed);
  try {
    YAML::Parser parser(stream);
    // The count is bounded because a stray comma reads as an endless run of empty documents.
    for (int documents = 0; documents < 3 && parser.HandleNextDocument(builder);) ++documents;
    if (parser) return SyntaxError{trimmed.size(), "more text follows the end of the document"};
  } catch (const YAML::Exception& exception) {
    const size_t offset = std::min<size_t>(std::max(exception.mark.pos, 0), trimmed.size());
    return ExplainSyntaxError(trimmed, {offset, exception.msg}, builder.open_offset());
  }
  if (builder.root() == nullptr) return SyntaxError{0, "the file is empty"};
  return builder.root();
}

}  // namespace

SyntaxRef SyntaxNode::Find(std::string_view key) const {
  const auto found = std::ranges::find_if(
      members, [key](const Member& member) { return member.key->scalar == key; });
  return found == members.end() ? nullptr : found->value;
}

std::vector<SyntaxRef> ItemsOf(const SyntaxRef& value) {
  if (value == nullptr || value->kind == SyntaxNode::Kind::kNull) return {};
  return value->kind == SyntaxNode::Kind::kList ? value->items : std::vector{value};
}

SyntaxRef ListOf(std::vector<SyntaxRef> items, size_t offset) {
  return std::make_shared<const SyntaxNode>(
      SyntaxNode{.kind = SyntaxNode::Kind::kList, .offset = offset, .items = std::move(items)});
}

Document ReadDocument(std::string_view bytes) {
  const absl::StatusOr<std::string> decoded = DecodeText(bytes);
  if (!decoded.ok()) return {.syntax = SyntaxError{0, std::string(decoded.status().message())}};
  Document document{.text = absl::StrReplaceAll(*decoded, {{"\r\n", "\n"}, {"\r", "\n"}})};
  const Indentation indentation = IndentationOf(document.text);
  if (indentation == Indentation::kTabs) document.text = ExpandLeadingTabs(document.text);
  document.syntax = ReadSyntax(document.text);
  if (auto* error = std::get_if<SyntaxError>(&document.syntax);
      error != nullptr && indentation == Indentation::kMixed) {
    error->message += ". The file mixes tabs and spaces: indent it with spaces, not tabs";
  }
  return document;
}

}  // namespace posewire::text
