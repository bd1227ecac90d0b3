#include "client/import/collada/document.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "client/import/common/file.h"
#include "client/import/common/words.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// Some readers of the tree recurse.
constexpr int kDeepestElement = 1000;

}  // namespace

class ColladaDocument::Indexer : public pugi::xml_tree_walker {
 public:
  explicit Indexer(ColladaDocument& document) : document_(document) {}

  bool for_each(pugi::xml_node& node) override {
    if (const std::string_view id = node.attribute("id").value(); !id.empty()) {
      document_.by_id_.try_emplace({node.parent(), node.name(), id}, node);
      document_.by_id_.try_emplace({pugi::xml_node(), node.name(), id}, node);
    }
    return depth() < kDeepestElement;
  }

 private:
  ColladaDocument& document_;
};

absl::Status ColladaDocument::Parse(std::string_view bytes) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string text, DecodeAssetText(bytes));
  if (text.find("<COLLADA") == std::string::npos) {
    return BadAsset("not a Collada file: it has no COLLADA element");
  }
  if (text.find('>', text.rfind("</COLLADA")) == std::string::npos) {
    return BadAsset("the file is cut off: its COLLADA element never ends");
  }
  const pugi::xml_parse_result parsed = xml_.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
  if (parsed.status != pugi::status_ok) {
    const std::string_view before = std::string_view(text).substr(0, parsed.offset);
    return BadAsset(absl::StrCat("its XML is damaged on line ",
                                 1 + std::ranges::count(before, '\n'), ": ", parsed.description()));
  }
  if (Indexer indexer(*this); !xml_.traverse(indexer)) {
    return BadAsset(absl::StrCat("its XML is nested over ", kDeepestElement, " levels deep"));
  }
  return absl::OkStatus();
}

pugi::xml_node ColladaDocument::Find(std::string_view kind, std::string_view id,
                                     pugi::xml_node near) const {
  if (id.starts_with('#')) id.remove_prefix(1);
  auto found = by_id_.find({near, kind, id});
  if (found == by_id_.end()) found = by_id_.find({pugi::xml_node(), kind, id});
  return found == by_id_.end() ? pugi::xml_node() : found->second;
}

std::vector<pugi::xml_node> ColladaDocument::Children(pugi::xml_node parent,
                                                      std::string_view kind) {
  std::vector<pugi::xml_node> children;
  for (const pugi::xml_node child : parent.children()) {
    if (!budget_.Spend(2)) return {};
    if (kind.empty() || kind == child.name()) children.push_back(child);
  }
  return children;
}

std::vector<double> ColladaDocument::NumbersIn(pugi::xml_node element) {
  std::vector<double> numbers;
  // A comment parts the text in two.
  for (const pugi::xml_node part : Children(element)) {
    std::string_view text = part.value();
    if (!budget_.Spend(static_cast<double>(text.size()))) return {};
    for (std::string_view word; !(word = TakeWord(text)).empty();) {
      numbers.push_back(ParseNumber(word));
    }
  }
  return numbers;
}

const ColladaSource& ColladaDocument::Input(pugi::xml_node element, std::string_view semantic) {
  pugi::xml_node xml;
  for (const pugi::xml_node input : Children(element, "input")) {
    if (input.attribute("semantic").value() != semantic) continue;
    xml = Find("source", input.attribute("source").value(), element.parent());
  }
  const auto [found, is_new] = sources_.try_emplace(xml);
  ColladaSource& source = found->second;
  if (!is_new) return source;
  const pugi::xml_node accessor = xml.child("technique_common").child("accessor");
  source.stride = std::max(accessor.attribute("stride").as_uint(), 1U);
  source.numbers = NumbersIn(xml.child("float_array"));
  const size_t offset = accessor.attribute("offset").as_uint();
  source.numbers.erase(source.numbers.begin(),
                       source.numbers.begin() + std::min(offset, source.numbers.size()));
  for (const char* kind : {"Name_array", "IDREF_array", "SIDREF_array"}) {
    std::string_view text = xml.child_value(kind);
    for (std::string_view word; !(word = TakeWord(text)).empty();) source.names.push_back(word);
  }
  return source;
}

std::string NameOrId(pugi::xml_node element) {
  const std::string name = element.attribute("name").value();
  return name.empty() ? element.attribute("id").value() : name;
}

}  // namespace posewire
