// Listing and deleting what a server holds: rigs, graphs, sessions and recordings.
#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/render/table.h"
#include "client/text/print.h"
#include "core/base/status.h"

namespace posewire::cli {

struct ListFlags {
  bool json = false;
};

struct DeleteFlags {
  std::vector<std::string> names;
  bool json = false;
};

// Prints the `items` of every page of a list: with --json as `{"key": [...]}`, and otherwise each
// as a `row` of the table.
template <typename Request, typename Page, typename Item>
absl::Status ListEach(const ListFlags& flags, Client& client, const std::string& key,
                      absl::StatusOr<Page> (Client::*list)(const Request&),
                      const google::protobuf::RepeatedPtrField<Item>& (Page::*items)() const,
                      Table table, std::vector<std::string> (*row)(const Item&)) {
  text::Json json = text::Json::array();
  Request request;
  request.set_page_size(1000);
  do {
    POSEWIRE_ASSIGN_OR_RETURN(const Page page, (client.*list)(request));
    for (const Item& item : (page.*items)()) {
      json.push_back(text::ToJson(item));
      table.Add(row(item));
    }
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());

  if (flags.json) {
    PrintJson({{key, json}});
  } else {
    Print(table.ToString());
  }
  return absl::OkStatus();
}

// A command that takes one NAME or more.
void AddDeleteCommand(CLI::App& parent, const CommandHelp& help, const std::string& name_help,
                      absl::Status (*run)(const DeleteFlags&, Client&));

// Calls `remove` with each NAME argument, going on past refusals, and says what became of each.
absl::Status DeleteEach(const DeleteFlags& flags, const std::string& noun,
                        absl::FunctionRef<absl::Status(const std::string& name)> remove);

}  // namespace posewire::cli
