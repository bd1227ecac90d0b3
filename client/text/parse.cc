#include "client/text/parse.h"

#include "client/text/binder.h"
#include "client/text/syntax_tree.h"

namespace posewire::text {

void Parsed::Fail(const SyntaxNode& at, std::string_view message, std::string label) {
  AddError(source.At({.offset = at.offset, .element = std::move(label)}, "", message), &errors);
}

Parsed ParseInto(std::string_view bytes, std::string_view file, google::protobuf::Message* message,
                 Includes includes) {
  auto [text, syntax] = ReadDocument(bytes);
  Parsed parsed{.source = SourceMap(std::string(file), std::move(text))};
  if (const auto* error = std::get_if<SyntaxError>(&syntax)) {
    parsed.errors.push_back(parsed.source.At({.offset = error->offset}, "", error->message));
    return parsed;
  }
  Binder(&parsed, includes).BindRoot(*std::get<SyntaxRef>(syntax), message);
  SortDiagnostics(&parsed.errors);
  return parsed;
}

}  // namespace posewire::text
