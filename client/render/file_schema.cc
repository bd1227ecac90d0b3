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

// The schema, with these members added or replaced.
Json With(Json schema, const Json& members) {
  schema.update(members);
  return schema;
}

Json OfType(const Json& type) { return {{"type", type}}; }
Json AnyOf(const std::vector<Json>& forms) { return {{"anyOf", forms}}; }
Json Matching(const std::string& pattern) {
  return {{"type", "string"}, {"pattern", "^(" + pattern + ")$"}};
}
Json Ref(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }

Json Tuple(const Json& item, int size) {
  return {{"type", "array"}, {"items", item}, {"minItems", size}, {"maxItems", size}};
}

Json Described(Json schema, const std::vector<std::string>& paragraphs) {
  if (paragraphs.empty()) return schema;
  const std::string description = absl::StrJoin(paragraphs, "\n\n");
  return With(std::move(schema),
              {{"description", description}, {"markdownDescription", description}});
}

Json NumberSchema() {
  const std::string decimal = R"([-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)";
  return With(Matching(decimal + "( */ *" + decimal + ")?"),
              {{"type", Json::array({"number", "string"})},
               {"patternErrorMessage", "Expected a number, or a fraction such as 1/60."}});
}

template <typename Integer>
Json IntegerSchema() {
  using Limits = std::numeric_limits<Integer>;
  return With(Matching(Limits::is_signed ? "-?[0-9]+|0x[0-9a-fA-F]+" : "[0-9]+|0x[0-9a-fA-F]+"),
              {{"type", Json::array({"integer", "string"})},
               {"minimum", Limits::min()},
               {"maximum", Limits::max()},
               {"patternErrorMessage", "Expected a whole number."}});
}

Json BooleanSchema() {
  return With(Matching("[Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF"),
              {{"type", Json::array({"boolean", "string"})},
               {"patternErrorMessage", "Expected true or false."}});
}

// `[0, yaw, 0]`. YAML splits a call within it at every comma, so it may have over three items.
Json ExpressionListSchema() {
  return {{"type", "array"},
          {"items", OfType(Json::array({"number", "string", "boolean"}))},
          {"minItems", 3}};
}

Json EnumSchema(const google::protobuf::EnumDescriptor& type) {
  Json names = Json::array();
  Json descriptions = Json::array();
  std::vector<std::string> long_names;
  // Value 0 stands for "not given".
  for (int i = 1; i < type.value_count(); ++i) {
    names.push_back(text::ShortName(*type.value(i)));
    descriptions.push_back(absl::StrJoin(Paragraphs(*type.value(i)), " "));
    long_names.emplace_back(type.value(i)->name());
  }
  return AnyOf({Json{{"enum", names}, {"markdownEnumDescriptions", descriptions}},
                Matching(absl::StrJoin(long_names, "|"))});
}

// For each field of a `oneof`, that none of the others stands beside it.
Json Exclusions(const Descriptor& type) {
  Json exclusions = Json::object();
  for (int i = 0; i < type.field_count(); ++i) {
    const google::protobuf::OneofDescriptor* oneof = type.field(i)->real_containing_oneof();
    if (oneof == nullptr || oneof->field_count() < 2) continue;
    Json others = Json::array();
    for (int j = 0; j < oneof->field_count(); ++j) {
      if (oneof->field(j) != type.field(i)) others.emplace_back(oneof->field(j)->name());
    }
    const Json not_others = {{"not", Json{{"enum", others}}}};
    exclusions[std::string(type.field(i)->name())] = Json{{"propertyNames", not_others}};
  }
  return exclusions;
}

Json OneOrList(const Json& item) {
  return AnyOf({Json{{"type", Json::array({"array", "null"})}, {"items", item}}, item});
}

Json Record(const Json& properties, const std::vector<std::string>& required) {
  return {{"type", "object"},
          {"properties", properties},
          {"required", required},
          {"additionalProperties", false}};
}

// The fields that only a file has, since they are expanded as it is read. A subgraph's nodes go
// unchecked, as any value in them may be an argument.
Json ExpandedFields(std::string_view message) {
  const Json name = OfType(Json::array({"string", "number"}));
  const Json arguments = OfType(Json::array({"object", "null"}));
  if (message == "posewire.v1.Node") {
    return {{"subgraph", Described(Record({{"name", name}, {"arguments", arguments}}, {"name"}),
                                   {"Stands for the nodes of one of the graph's `subgraphs`."})}};
  }
  if (message != "posewire.v1.Graph") return Json::object();
  const Json subgraph = Record({{"name", name},
                                {"arguments", arguments},
                                {"nodes", OneOrList(OfType("object"))},
                                {"output", name}},
                               {"name", "nodes", "output"});
  return {{"include", Described(OneOrList(name), {"Other graph files to join to this one."})},
          {"subgraphs", Described(OneOrList(subgraph), {"Lists of nodes with arguments."})}};
}

class SchemaWriter {
 public:
  std::string Write(const std::string& title, const Descriptor& root) && {
    const Json top = MessageRef(root);
    const Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"},
                         {"title", title},
                         {"type", "object"},
                         {"allOf", Json::array({top})},
                         {"definitions", definitions_}};
    return text::JsonText(schema, /*indent=*/2) + '\n';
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
    if (!definitions_.try_emplace(std::string(type.full_name())).second)
      return Ref(std::string(type.full_name()));
    return Define(std::string(type.full_name()), Described(MessageForms(type), Paragraphs(type)));
  }

  Json MessageForms(const Descriptor& type) {
    const std::string_view name = type.full_name();
    if (name == "posewire.v1.Vec3" || name == "posewire.v1.Quat") {
      return AnyOf({Tuple(Number(), type.field_count()), Fields(type, "object")});
    }
    if (name == "posewire.v1.Value") {
      return AnyOf({OfType(Json::array({"number", "string", "boolean"})), ExpressionListSchema(),
                    Fields(type, "object")});
    }
    if (name == "posewire.v1.SetParameters") {
      const Json vector = MessageRef(CommentedMessage("posewire.v1.Vec3"));
      return {{"type", Json::array({"object", "null"})},
              {"additionalProperties", AnyOf({Number(), Boolean(), vector})}};
    }
    if (name == "posewire.scenario.v1.GraphSource") {
      const Json graph = MessageRef(CommentedMessage("posewire.v1.Graph"));
      return AnyOf({OfType("string"), Json{{"type", "object"}, {"allOf", Json::array({graph})}}});
    }
    Json fields = Fields(type, Json::array({"object", "null"}));
    fields["properties"].update(ExpandedFields(name));
    return fields;
  }

  Json Fields(const Descriptor& type, const Json& json_type) {
    Json properties = Json::object();
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor& field = *type.field(i);
      std::vector<std::string> comment = Paragraphs(field);
      if (comment.empty() && field.message_type() != nullptr) {
        comment = Paragraphs(*field.message_type());
      }
      properties[std::string(field.name())] = Described(FieldForms(field), comment);
    }
    Json schema = {{"type", json_type},
                   {"properties", std::move(properties)},
                   {"additionalProperties", false}};
    if (type.real_oneof_decl_count() > 0) schema["dependencies"] = Exclusions(type);
    return schema;
  }

  // Draft 7 ignores whatever stands beside a reference, so none is left bare.
  Json FieldForms(const FieldDescriptor& field) {
    const Json item = ItemForms(field);
    if (!field.is_repeated()) return {{"allOf", Json::array({item})}};
    return OneOrList(item);
  }

  Json ItemForms(const FieldDescriptor& field) {
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return MessageRef(*field.message_type());
      case FieldDescriptor::CPPTYPE_ENUM:
        return Define(std::string(field.enum_type()->full_name()), EnumSchema(*field.enum_type()));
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
          return Define("text", OfType(Json::array({"string", "number"})));
        return AnyOf(
            {OfType(Json::array({"string", "number", "boolean"})), ExpressionListSchema()});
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
