#include "client/text/binder.h"

#include <algorithm>
#include <array>
#include <limits>

#include "absl/strings/escaping.h"
#include "client/text/includes.h"
#include "client/text/scalars.h"
#include "client/text/subgraphs.h"
#include "client/text/syntax_errors.h"
#include "client/text/unknown_field.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "core/base/utf8.h"

namespace posewire::text {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Reflection;

// Protobuf refuses to read messages that nest over 100 deep, and a request adds a few levels.
constexpr int kDeepestMessage = 90;

// The messages that errors call by name.
struct ElementKind {
  std::string_view type;
  std::string_view noun;
  std::string_view key = "name";
};

constexpr std::string_view kNodeType = "posewire.v1.Node";
constexpr std::array<ElementKind, 9> kElementKinds = {{
    {kNodeType, "node", "id"},
    {"posewire.v1.Parameter", "parameter"},
    {"posewire.v1.Variable", "variable"},
    {"posewire.v1.ClipNotes", "clip"},
    {"posewire.v1.ClipSet", "clip set"},
    {"posewire.v1.Montage", "montage"},
    {"posewire.v1.Hitbox", "hitbox"},
    {"posewire.v1.Socket", "socket"},
    {"posewire.v1.Lod", "lod"},
}};

// Such as `node "grow"`; empty if the map has no name to go by.
std::string ElementLabel(const SyntaxNode& map, std::string_view type) {
  const auto* const element = std::ranges::find(kElementKinds, type, &ElementKind::type);
  if (element == kElementKinds.end()) return "";
  for (const auto& [key, value] : map.members) {
    if (key->scalar == element->key && !value->scalar.empty()) {
      return std::string(element->noun) + " " + Quoted(value->scalar);
    }
  }
  return "";
}

// Inside braces, `weight: clamp(x, 0, 1)` ends at the first comma, and the rest reads as keys.
int OpenParentheses(const SyntaxNode& node) {
  if (node.quoted) return 0;
  return static_cast<int>(std::ranges::count(node.scalar, '(') -
                          std::ranges::count(node.scalar, ')'));
}

std::string_view Expectation(const FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return "true or false";
    case FieldDescriptor::CPPTYPE_STRING:
      return "text";
    case FieldDescriptor::CPPTYPE_ENUM:
      return "a word";
    default:
      return "a number";
  }
}

absl::StatusOr<std::string> ParseString(const std::string& text, const FieldDescriptor& field) {
  if (field.type() != FieldDescriptor::TYPE_BYTES) return text;
  std::string bytes;
  if (!absl::Base64Unescape(text, &bytes)) return absl::InvalidArgumentError("expected base64");
  return bytes;
}

// Sets the field, or adds to it if it is a list.
absl::Status StoreScalar(const std::string& text, const FieldDescriptor& field,
                         google::protobuf::Message* message) {
  const auto store = [&]<typename T>(const auto& value,
                                     void (Reflection::*set)(google::protobuf::Message*,
                                                             const FieldDescriptor*, T) const,
                                     decltype(set) add) {
    if (value.ok()) {
      const auto method = field.is_repeated() ? add : set;
      (message->GetReflection()->*method)(message, &field, static_cast<T>(*value));
    }
    return value.status();
  };
  using Limits32 = std::numeric_limits<int32_t>;
  using Limits64 = std::numeric_limits<int64_t>;
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return store(ParseSigned(text, Limits32::min(), Limits32::max()), &Reflection::SetInt32,
                   &Reflection::AddInt32);
    case FieldDescriptor::CPPTYPE_INT64:
      return store(ParseSigned(text, Limits64::min(), Limits64::max()), &Reflection::SetInt64,
                   &Reflection::AddInt64);
    case FieldDescriptor::CPPTYPE_UINT32:
      return store(ParseUnsigned(text, UINT32_MAX), &Reflection::SetUInt32, &Reflection::AddUInt32);
    case FieldDescriptor::CPPTYPE_UINT64:
      return store(ParseUnsigned(text, UINT64_MAX), &Reflection::SetUInt64, &Reflection::AddUInt64);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return store(ParseDouble(text), &Reflection::SetDouble, &Reflection::AddDouble);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return store(ParseFloat(text), &Reflection::SetFloat, &Reflection::AddFloat);
    case FieldDescriptor::CPPTYPE_BOOL:
      return store(ParseBool(text), &Reflection::SetBool, &Reflection::AddBool);
    case FieldDescriptor::CPPTYPE_ENUM:
      return store(ParseEnum(text, *field.enum_type()), &Reflection::SetEnumValue,
                   &Reflection::AddEnumValue);
    default:
      return store.operator()<std::string>(ParseString(text, field), &Reflection::SetString,
                                           &Reflection::AddString);
  }
}

}  // namespace

Binder::Site Binder::Site::Child(std::string_view step, size_t offset) const {
  return {.path = step.starts_with('[') ? path + std::string(step) : JoinPath(path, step),
          .entry = {.offset = offset, .element = entry.element, .field = entry.FieldOf(step)},
          .depth = depth,
          .holder = holder};
}

void Binder::BindRoot(const SyntaxNode& node, Message* message) {
  const Site site{.entry = {.offset = node.offset}};
  if (node.kind == SyntaxNode::Kind::kNull) {
    Fail(site, "the file is empty");
    return;
  }
  BindMessage(node, site, message);
}

void Binder::BindMessage(const SyntaxNode& node, Site site, Message* message) {
  if (node.tagged) {
    Fail(site, kQuoteTheNot);
    return;
  }
  if (++site.depth > kDeepestMessage) {
    Fail(site, "nested too deeply");
    return;
  }
  if (BindShortForm(node, site, message)) return;
  if (node.kind != SyntaxNode::Kind::kMap && node.kind != SyntaxNode::Kind::kNull) {
    const google::protobuf::Descriptor& type = *message->GetDescriptor();
    FailExpecting(node, site,
                  type.field_count() == 0
                      ? "{}"
                      : "a map such as {" + std::string(type.field(0)->name()) + ": ...}");
    return;
  }
  if (std::string element = ElementLabel(node, message->GetDescriptor()->full_name());
      !element.empty()) {
    site.entry = {.offset = site.entry.offset, .element = std::move(element)};
  }
  parsed_.source.Add(site.path, site.entry);
  if (message->GetDescriptor()->full_name() != "posewire.v1.Graph") {
    BindFields(node, site, message);
    return;
  }
  const SyntaxRef joined =
      WithIncludes(std::make_shared<const SyntaxNode>(node), includes_, parsed_);
  BindFields(*WithSubgraphsExpanded(joined, parsed_), site, message);
}

void Binder::BindFields(const SyntaxNode& map, const Site& site, Message* message) {
  std::set<std::string_view> seen;
  int open = 0;
  for (size_t i = 0; i < map.members.size() && parsed_.errors.size() <= kMostErrors; ++i) {
    const auto& [key, value] = map.members[i];
    if (open > 0 && value->kind == SyntaxNode::Kind::kNull) {
      open += OpenParentheses(*key);
      continue;
    }
    const bool stray_follows =
        i + 1 < map.members.size() && map.members[i + 1].value->kind == SyntaxNode::Kind::kNull;
    open = stray_follows ? OpenParentheses(*value) : 0;
    if (open > 0) {
      Fail(site.Child(key->scalar, value->offset),
           "inside braces a comma ends the value; put the expression in quotes");
    } else if (CheckKey(*key, site, &seen)) {
      BindMember(map, map.members[i], site, message);
    }
  }
}

void Binder::BindMember(const SyntaxNode& map, const SyntaxNode::Member& member, const Site& site,
                        Message* message) {
  const SyntaxNode& value = *member.value;
  const google::protobuf::Descriptor& type = *message->GetDescriptor();
  Site at_key = site;
  at_key.entry.offset = member.key->offset;

  const Field* field = type.FindFieldByName(member.key->scalar);
  if (field == nullptr) {
    Fail(at_key, ExplainUnknownField(member.key->scalar, map, type, site.holder));
    return;
  }
  const google::protobuf::OneofDescriptor* oneof = field->real_containing_oneof();
  if (oneof != nullptr) {
    if (const Field* other = message->GetReflection()->GetOneofFieldDescriptor(*message, oneof)) {
      Fail(at_key, Quoted(other->name()) + " and " + Quoted(field->name()) +
                       " cannot stand together; give only one");
      return;
    }
  }

  const bool scalar = value.kind == SyntaxNode::Kind::kScalar;
  Site inner = site.Child(field->name(), scalar ? value.offset : member.key->offset);
  inner.holder = field;
  inner.entry.transparent =
      oneof != nullptr && type.full_name() == kNodeType && site.entry.field.empty();
  if (field->is_repeated()) {
    BindList(value, inner, *field, message);
    return;
  }
  BindOne(value, inner, *field, message);
}

void Binder::BindList(const SyntaxNode& node, const Site& site, const Field& field,
                      Message* message) {
  parsed_.source.Add(site.path, site.entry);
  if (node.kind == SyntaxNode::Kind::kNull) return;
  if (node.kind != SyntaxNode::Kind::kList) {
    Site only = site.Child("[0]", node.offset);
    only.entry.field = site.entry.field;
    BindOne(node, only, field, message);
    return;
  }
  if (node.tagged) {
    Fail(site, kQuoteTheNot);
    return;
  }
  for (size_t i = 0; i < node.items.size(); ++i) {
    BindOne(*node.items[i], site.Child(ItemPath("", i), node.items[i]->offset), field, message);
  }
}

void Binder::BindOne(const SyntaxNode& node, const Site& site, const Field& field,
                     Message* message) {
  if (field.cpp_type() == Field::CPPTYPE_MESSAGE) {
    const Reflection& reflection = *message->GetReflection();
    BindMessage(node, site,
                field.is_repeated() ? reflection.AddMessage(message, &field)
                                    : reflection.MutableMessage(message, &field));
    return;
  }
  parsed_.source.Add(site.path, site.entry);
  if (node.kind == SyntaxNode::Kind::kList && field.name() == "expression") {
    BindExpressionList(node, site, field, message);
    return;
  }
  if (!CheckScalar(node, site, Expectation(field))) return;
  if (const absl::Status stored = StoreScalar(node.scalar, field, message); !stored.ok()) {
    Fail(site, std::string(stored.message()));
  }
}

bool Binder::CheckKey(const SyntaxNode& key, const Site& site, std::set<std::string_view>* seen) {
  Site at_key = site;
  at_key.entry.offset = key.offset;
  if (!CheckScalar(key, at_key, "a name")) return false;
  if (seen->insert(key.scalar).second) return true;
  Fail(at_key, "duplicate key " + Quoted(key.scalar));
  return false;
}

bool Binder::CheckScalar(const SyntaxNode& node, const Site& site, std::string_view expected) {
  if (node.tagged) {
    Fail(site, kQuoteTheNot);
  } else if (node.kind != SyntaxNode::Kind::kScalar) {
    FailExpecting(node, site, expected);
  } else if (!IsUtf8(node.scalar)) {
    Fail(site, "this text is not valid Unicode; save the file as UTF-8");
  } else {
    return true;
  }
  return false;
}

void Binder::Fail(const Site& site, std::string_view message) {
  AddError(parsed_.source.At(site.entry, site.path, message), &parsed_.errors);
}

void Binder::FailExpecting(const SyntaxNode& node, const Site& site, std::string_view expected) {
  std::string found = "not a map";
  if (node.kind == SyntaxNode::Kind::kNull) found = "but there is no value";
  if (node.kind == SyntaxNode::Kind::kScalar) found = "not " + Quoted(node.scalar);
  if (node.kind == SyntaxNode::Kind::kList) {
    found = "not a list of " + std::to_string(node.items.size());
  }
  Fail(site, "expected " + std::string(expected) + ", " + found);
}

}  // namespace posewire::text
