// Fills a message from a syntax tree by reflection, recording places and errors as it goes.
#pragma once

#include <google/protobuf/message.h>

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "client/text/parse.h"
#include "client/text/syntax_tree.h"

namespace posewire::text {

class Binder {
 public:
  Binder(Parsed* parsed, Includes includes) : parsed_(*parsed), includes_(includes) {}

  void BindRoot(const SyntaxNode& node, google::protobuf::Message* message);

 private:
  using Message = google::protobuf::Message;
  using Field = google::protobuf::FieldDescriptor;

  // The field that is being filled.
  struct Site {
    std::string path;
    SourceMap::Entry entry;
    int depth = 0;
    // The field of the message around it.
    const Field* holder = nullptr;

    // `step` is a field's name or an `[index]`.
    Site Child(std::string_view step, size_t offset) const;
  };

  // The rules for all messages: binder.cc.
  void BindMessage(const SyntaxNode& node, Site site, Message* message);
  void BindFields(const SyntaxNode& map, const Site& site, Message* message);
  void BindMember(const SyntaxNode& map, const SyntaxNode::Member& member, const Site& site,
                  Message* message);
  void BindList(const SyntaxNode& node, const Site& site, const Field& field, Message* message);
  void BindOne(const SyntaxNode& node, const Site& site, const Field& field, Message* message);
  bool CheckKey(const SyntaxNode& key, const Site& site, std::set<std::string_view>* seen);
  bool CheckScalar(const SyntaxNode& node, const Site& site, std::string_view expected);
  void Fail(const Site& site, std::string_view message);
  void FailExpecting(const SyntaxNode& node, const Site& site, std::string_view expected);

  // The short forms of particular messages: short_forms.cc.
  bool BindShortForm(const SyntaxNode& node, Site site, Message* message);
  void BindComponents(const SyntaxNode& node, const Site& site, Message* message);
  void BindValue(const SyntaxNode& node, const Site& site, Message* message);
  void BindExpressionList(const SyntaxNode& list, const Site& site, const Field& field,
                          Message* message);
  void BindParameters(const SyntaxNode& node, const Site& site, Message* message);
  void BindNamed(const SyntaxNode& node, const Site& site, const char* name, Message* message);

  Parsed& parsed_;
  Includes includes_;
};

}  // namespace posewire::text
