// Gives the API's messages to a session of the C API, as a binding would.
#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "posewire/runtime.h"
#include "tests/support/stage.h"

namespace posewire::test {

// The list that `function(arguments..., out, capacity, count, error)` gives. Throws if that fails.
template <typename Item, typename Function, typename... Arguments>
std::vector<Item> ListOf(Function function, Arguments... arguments) {
  size_t count = 0;
  pw_error error;
  function(arguments..., nullptr, 0, &count, nullptr);
  std::vector<Item> items(count);
  if (function(arguments..., items.data(), items.size(), &count, &error) != PW_OK) {
    throw std::runtime_error(error.message);
  }
  return items;
}

class CSession {
 public:
  // It has rollback. `own` is the id of the graph for spawns that name none.
  explicit CSession(const std::map<std::string, GraphHandle>& graphs, double history_seconds = 1,
                    const std::string& own = "main");

  // Returns how many commands failed, at once or in the step.
  size_t Step(const v1::StepRequest& request);

  pw_session* get() const { return session_.get(); }
  pw_history* history() const { return pw_session_history(get()); }
  pw_graph* graph(const std::string& id = "main") const { return graphs_.at(id).get(); }

 private:
  pw_status Give(const v1::Command& command);
  pw_status GiveToMontage(const v1::Command& command, const pw_graph* graph) const;

  std::map<std::string, std::shared_ptr<pw_graph>> graphs_;
  std::shared_ptr<pw_session> session_;
  const pw_graph* own_ = nullptr;
  std::map<uint64_t, const pw_graph*> members_;  // As the commands so far leave them.
};

}  // namespace posewire::test
