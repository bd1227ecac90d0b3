#include "client/render/node_reference.h"

#include "absl/strings/str_replace.h"
#include "client/render/table.h"

namespace posewire {
namespace {

constexpr std::string_view kReferenceIntroduction = R"(# Node reference

<!-- Made from the comments in proto/posewire/v1/node.proto: `posewire nodes --markdown > docs/nodes.md`. -->

A node is an `id` and one kind, such as `{id: walk, clip: {name: walk}}`. A *value* is a number, a
boolean, a vector `[x, y, z]`, or an expression over parameters and variables. `posewire nodes KIND`
prints the same in a terminal.

)";

constexpr size_t kFieldIndent = 6;

std::string FieldsText(std::span<const NodeField> fields) {
  const std::string indent(kFieldIndent, ' ');
  std::string out;
  for (const NodeField& field : fields) {
    out += "  " + field.path + " (" + field.type + ")\n";
    if (!field.description.empty()) {
      out += indent + Wrap(field.description, kLineWidth, kFieldIndent) + "\n";
    }
    for (const NodeField::Choice& choice : field.choices) {
      out += indent + "- " +
             Wrap(choice.name + ": " + choice.description, kLineWidth, kFieldIndent + 2) + "\n";
    }
  }
  return out;
}

std::string FieldsMarkdown(std::span<const NodeField> fields) {
  std::string out = "| Field | Type | Meaning |\n| --- | --- | --- |\n";
  for (const NodeField& field : fields) {
    std::string meaning = field.description;
    for (const NodeField::Choice& choice : field.choices) {
      meaning += "<br>`" + choice.name + "`: " + choice.description;
    }
    out += "| `" + field.path + "` | " + field.type + " | " +
           absl::StrReplaceAll(meaning, {{"|", "\\|"}}) + " |\n";
  }
  return out;
}

text::Json FieldsJson(std::span<const NodeField> fields) {
  text::Json list = text::Json::array();
  for (const NodeField& field : fields) {
    text::Json choices = text::Json::object();
    for (const NodeField::Choice& choice : field.choices) choices[choice.name] = choice.description;
    list.push_back({{"path", field.path},
                    {"type", field.type},
                    {"description", field.description},
                    {"choices", choices}});
  }
  return list;
}

}  // namespace

std::string NodeReferenceText(std::span<const NodeKind> kinds) {
  std::string out;
  for (const NodeKind& kind : kinds) {
    out += kind.name + ": " + kind.title + "\n\n  " + Wrap(kind.description, kLineWidth, 2) +
           "\n\n" + FieldsText(kind.fields) + "\n";
  }
  return out + "Beside its kind, every node has:\n\n" + FieldsText(CommonNodeFields());
}

std::string NodeReferenceMarkdown(std::span<const NodeKind> kinds) {
  std::string out(kReferenceIntroduction);
  out += "| Kind | Title |\n| --- | --- |\n";
  for (const NodeKind& kind : kinds) {
    out += "| [`" + kind.name + "`](#" + kind.name + ") | " + kind.title + " |\n";
  }
  out += "\nBeside its kind, every node has:\n\n" + FieldsMarkdown(CommonNodeFields());
  for (const NodeKind& kind : kinds) {
    out += "\n## `" + kind.name + "`\n\n" +
           Wrap("**" + kind.title + ".** " + kind.description, kLineWidth) + "\n\n" +
           FieldsMarkdown(kind.fields);
  }
  return out;
}

text::Json NodeReferenceJson(std::span<const NodeKind> kinds) {
  text::Json list = text::Json::array();
  for (const NodeKind& kind : kinds) {
    list.push_back({{"kind", kind.name},
                    {"title", kind.title},
                    {"description", kind.description},
                    {"fields", FieldsJson(kind.fields)}});
  }
  return {{"nodes", list}, {"common_fields", FieldsJson(CommonNodeFields())}};
}

}  // namespace posewire
