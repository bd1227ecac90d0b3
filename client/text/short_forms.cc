// The messages that files write in a shorter way than field by field.

#include <algorithm>

#include "client/text/binder.h"
#include "client/text/scalars.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire::text {
namespace {

bool IsPlainNumber(const SyntaxNode& node) {
  return node.kind == SyntaxNode::Kind::kScalar && !node.quoted && LooksLikeNumber(node.scalar);
}

}  // namespace

bool Binder::BindShortForm(const SyntaxNode& node, Site site, Message* message) {
  const std::string_view type = message->GetDescriptor()->full_name();
  const bool map = node.kind == SyntaxNode::Kind::kMap;
  const auto record = [&](bool bare) {
    site.entry.bare = bare;
    parsed_.source.Add(site.path, site.entry);
  };
  if ((type == "posewire.v1.Vec3" || type == "posewire.v1.Quat") && !map) {
    record(true);
    BindComponents(node, site, message);
  } else if (type == "posewire.v1.Value" && !map) {
    record(true);
    BindValue(node, site, message);
  } else if (type == "posewire.v1.SetParameters") {
    record(false);
    BindParameters(node, site, message);
  } else if (type == "posewire.scenario.v1.GraphSource" && map) {
    // The graph's fields are labelled as they would be in a file of its own.
    site.entry.field.clear();
    record(true);
    Site inside = site.Child("definition", site.entry.offset);
    const Field& field = *message->GetDescriptor()->FindFieldByName("definition");
    BindOne(node, inside, field, message);
  } else if (type == "posewire.scenario.v1.GraphSource") {
    record(true);
    BindNamed(node, site, "path", message);
  } else {
    return false;
  }
  return true;
}

void Binder::BindNamed(const SyntaxNode& node, const Site& site, const char* name,
                       Message* message) {
  Site inner = site.Child(name, site.entry.offset);
  inner.entry.bare = true;
  BindOne(node, inner, *message->GetDescriptor()->FindFieldByName(name), message);
}

void Binder::BindComponents(const SyntaxNode& node, const Site& site, Message* message) {
  const google::protobuf::Descriptor& type = *message->GetDescriptor();
  if (std::ssize(node.items) != type.field_count()) {
    FailExpecting(node, site, type.field_count() == 3 ? "[x, y, z]" : "[x, y, z, w]");
    return;
  }
  for (int i = 0; i < type.field_count(); ++i) {
    const SyntaxNode& item = *node.items[i];
    BindOne(item, site.Child(type.field(i)->name(), item.offset), *type.field(i), message);
  }
}

void Binder::BindValue(const SyntaxNode& node, const Site& site, Message* message) {
  if (node.kind == SyntaxNode::Kind::kList) {
    const bool constant =
        std::ranges::all_of(node.items, [](const SyntaxRef& item) { return IsPlainNumber(*item); });
    BindNamed(node, site, constant ? "vector" : "expression", message);
    return;
  }
  if (!CheckScalar(node, site, "a number, a boolean or an expression")) return;
  if (IsPlainNumber(node)) {
    BindNamed(node, site, "number", message);
    return;
  }
  const bool boolean = !node.quoted && ParseTrueOrFalse(node.scalar).has_value();
  BindNamed(node, site, boolean ? "boolean" : "expression", message);
}

void Binder::BindExpressionList(const SyntaxNode& list, const Site& site, const Field& field,
                                Message* message) {
  std::string joined;
  for (const SyntaxRef& item : list.items) {
    Site at_item = site;
    at_item.entry.offset = item->offset;
    if (!CheckScalar(*item, at_item, "a number or an expression")) return;
    if (IsPlainNumber(*item)) {
      const absl::Status finite = ParseDouble(item->scalar).status();
      if (!finite.ok()) {
        Fail(at_item, std::string(finite.message()));
        return;
      }
    }
    // This also mends `[min(a, b), 0, 0]`, which YAML splits at every comma.
    joined += (joined.empty() ? "" : ", ") + item->scalar;
  }
  message->GetReflection()->SetString(message, &field, "[" + joined + "]");
}

void Binder::BindParameters(const SyntaxNode& node, const Site& site, Message* message) {
  if (node.kind != SyntaxNode::Kind::kMap && node.kind != SyntaxNode::Kind::kNull) {
    FailExpecting(node, site, "a map such as {speed: 2}");
    return;
  }
  const google::protobuf::Reflection& reflection = *message->GetReflection();
  const Field* list = message->GetDescriptor()->FindFieldByName("parameters");
  std::set<std::string_view> seen;
  for (const auto& [key, value] : node.members) {
    if (!CheckKey(*key, site, &seen)) continue;
    Site item =
        site.Child(ItemPath(list->name(), reflection.FieldSize(*message, list)), key->offset);
    item.entry.field = site.entry.FieldOf(key->scalar);
    item.entry.bare = true;
    parsed_.source.Add(item.path, item.entry);
    Message* parameter = reflection.AddMessage(message, list);
    BindNamed(*key, item, "name", parameter);

    if (value->kind != SyntaxNode::Kind::kNull) item.entry.offset = value->offset;
    if (!value->items.empty() || !value->members.empty()) {
      BindNamed(*value, item, "vector", parameter);
    } else if (CheckScalar(*value, item, "a number, a boolean or [x, y, z]")) {
      BindNamed(*value, item, ParseBool(value->scalar).ok() ? "boolean" : "number", parameter);
    }
  }
}

}  // namespace posewire::text
