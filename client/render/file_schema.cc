// Follows the rules of client/text/binder.cc and short_forms.cc. A spelling that is allowed but not
// worth offering, such as `yes`, is given as a pattern, since editors offer every listed value.
#include "client/render/file_schema.h"

#include <cstdint>
#include <map>

#include "absl/strings/str_join.h"
#include "client/render/proto_comments.h"
#include "client/text/json.h"
#include "client/text/scalars.h"

namespace posewire {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using text::Json;

Json ListOf(std::initializer_list<Json> items) {
  Json list = Json::List();
  for (const Json& item : items) list.Add(item);
  return list;
}

Json OfType(Json type) { return Json::Object().Set("type", std::move(type)); }
Json AnyOf(std::initializer_list<Json> forms) { return Json::Object().Set("anyOf", ListOf(forms)); }
Json Matching(const std::string& pattern) {
  return OfType("string").Set("pattern", "^(" + pattern + ")$");
}
Json Ref(const std::string& name) { return Json::Object().Set("$ref", "#/definitions/" + name); }

Json Tuple(Json item, int size) {
  return OfType("array").Set("items", std::move(item)).Set("minItems", size).Set("maxItems", size);
}

Json Described(Json schema, const std::vector<std::string>& paragraphs) {
  if (paragraphs.empty()) return schema;
  const std::string description = absl::StrJoin(paragraphs, "\n\n");
  return schema.Set("description", description).Set("markdownDescription", description);
}

Json NumberSchema() {
  const std::string decimal = R"([-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)";
  return Matching(decimal + "( */ *" + decimal + ")?")
      .Set("type", ListOf({"number", "string"}))
      .Set("patternErrorMessage", "Expected a number, or a fraction such as 1/60.");
}

template <typename Integer>
Json IntegerSchema() {
  using Limits = std::numeric_limits<Integer>;
  return Matching(Limits::is_signed ? "-?[0-9]+|0x[0-9a-fA-F]+" : "[0-9]+|0x[0-9a-fA-F]+")
      .Set("type", ListOf({"integer", "string"}))
      .Set("minimum", Limits::min())
      .Set("maximum", Limits::max())
      .Set("patternErrorMessage", "Expected a whole number.");
}

Json BooleanSchema() {
  return Matching("[Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF")
      .Set("type", ListOf({"boolean", "string"}))
      .Set("patternErrorMessage", "Expected true or false.");
}

// `[0, yaw, 0]`. YAML splits a call within it at every comma, so it may have over three items.
Json ExpressionListSchema() {
  return OfType("array")
      .Set("items", OfType(ListOf({"number", "string", "boolean"})))
      .Set("minItems", 3);
}

Json EnumSchema(const google::protobuf::EnumDescriptor& type) {
  Json names = Json::List();
  Json descriptions = Json::List();
  std::vector<std::string> long_names;
  // Value 0 stands for "not given".
  for (int i = 1; i < type.value_count(); ++i) {
    names.Add(text::ShortName(*type.value(i)));
    descriptions.Add(absl::StrJoin(Paragraphs(*type.value(i)), " "));
    long_names.push_back(type.value(i)->name());
  }
  return AnyOf({Json::Object().Set("enum", names).Set("markdownEnumDescriptions", descriptions),
                Matching(absl::StrJoin(long_names, "|"))});
}

// For each field of a `oneof`, that none of the others stands beside it.
Json Exclusions(const Descriptor& type) {
  Json exclusions = Json::Object();
  for (int i = 0; i < type.field_count(); ++i) {
    const google::protobuf::OneofDescriptor* oneof = type.field(i)->real_containing_oneof();
    if (oneof == nullptr || oneof->field_count() < 2) continue;
    Json others = Json::List();
    for (int j = 0; j < oneof->field_count(); ++j) {
      if (oneof->field(j) != type.field(i)) others.Add(oneof->field(j)->name());
    }
    const Json not_others = Json::Object().Set("not", Json::Object().Set("enum", others));
    exclusions.Set(type.field(i)->name(), Json::Object().Set("propertyNames", not_others));
  }
  return exclusions;
}

class SchemaWriter {
 public:
  std::string Write(const std::string& title, const Descriptor& root) && {
    Json schema = Json::Object()
                      .Set("$schema", "http://json-schema.org/draft-07/schema#")
                      .Set("title", title)
                      .Set("type", "object")
                      .Set("allOf", ListOf({MessageRef(root)}));
    Json definitions = Json::Object();
    for (auto& [name, definition] : definitions_) definitions.Set(name, std::move(definition));
    return schema.Set("definitions", std::move(definitions)).ToIndentedString();
  }

 private:
  Json Define(const std::string& name, Json definition) {
    definitions_[name] = std::move(definition);
    return Ref(name);
  }

  Json Number() { return Define("number", NumberSchema()); }
  Json Boolean() { return Define("boolean", BooleanSchema()); }

  Json MessageRef(const Descriptor& type) {
    // Noted first, since a node may hold nodes.
    if (!definitions_.try_emplace(type.full_name()).second) return Ref(type.full_name());
    return Define(type.full_name(), Described(MessageForms(type), Paragraphs(type)));
  }

  Json MessageForms(const Descriptor& type) {
    const std::string& name = type.full_name();
    if (name == "posewire.v1.Vec3" || name == "posewire.v1.Quat") {
      return AnyOf({Tuple(Number(), type.field_count()), Fields(type, "object")});
    }
    if (name == "posewire.v1.Value") {
      return AnyOf({OfType(ListOf({"number", "string", "boolean"})), ExpressionListSchema(),
                    Fields(type, "object")});
    }
    if (name == "posewire.v1.SetParameters") {
      const Json vector = MessageRef(CommentedMessage("posewire.v1.Vec3"));
      return OfType(ListOf({"object", "null"}))
          .Set("additionalProperties", AnyOf({Number(), Boolean(), vector}));
    }
    if (name == "posewire.scenario.v1.GraphSource") {
      const Json graph = MessageRef(CommentedMessage("posewire.v1.Graph"));
      return AnyOf({OfType("string"), OfType("object").Set("allOf", ListOf({graph}))});
    }
    return Fields(type, ListOf({"object", "null"}));
  }

  Json Fields(const Descriptor& type, Json json_type) {
    Json properties = Json::Object();
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor& field = *type.field(i);
      std::vector<std::string> comment = Paragraphs(field);
      if (comment.empty() && field.message_type() != nullptr) {
        comment = Paragraphs(*field.message_type());
      }
      properties.Set(field.name(), Described(FieldForms(field), comment));
    }
    Json schema = OfType(std::move(json_type))
                      .Set("properties", std::move(properties))
                      .Set("additionalProperties", false);
    if (type.real_oneof_decl_count() > 0) schema.Set("dependencies", Exclusions(type));
    return schema;
  }

  // Draft 7 ignores whatever stands beside a reference, so none is left bare.
  Json FieldForms(const FieldDescriptor& field) {
    const Json item = ItemForms(field);
    if (!field.is_repeated()) return Json::Object().Set("allOf", ListOf({item}));
    return AnyOf({OfType(ListOf({"array", "null"})).Set("items", item), item});
  }

  Json ItemForms(const FieldDescriptor& field) {
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return MessageRef(*field.message_type());
      case FieldDescriptor::CPPTYPE_ENUM:
        return Define(field.enum_type()->full_name(), EnumSchema(*field.enum_type()));
      case FieldDescriptor::CPPTYPE_BOOL:
        return Boolean();
      case FieldDescriptor::CPPTYPE_INT32:
        return Define("int32", IntegerSchema<int32_t>());
      case FieldDescriptor::CPPTYPE_INT64:
        return Define("int64", IntegerSchema<int64_t>());
      case FieldDescriptor::CPPTYPE_UINT32:
        return Define("uint32", IntegerSchema<uint32_t>());
      case FieldDescriptor::CPPTYPE_UINT64:
        return Define("uint64", IntegerSchema<uint64_t>());
      case FieldDescriptor::CPPTYPE_STRING:
        if (field.name() != "expression")
          return Define("text", OfType(ListOf({"string", "number"})));
        return AnyOf({OfType(ListOf({"string", "number", "boolean"})), ExpressionListSchema()});
      default:
        return Number();
    }
  }

  std::map<std::string, Json> definitions_;
};

}  // namespace

std::string GraphSchema() {
  return SchemaWriter().Write("Posewire graph", CommentedMessage("posewire.v1.Graph"));
}

std::string ScenarioSchema() {
  return SchemaWriter().Write("Posewire scenario",
                              CommentedMessage("posewire.scenario.v1.Scenario"));
}

}  // namespace posewire
