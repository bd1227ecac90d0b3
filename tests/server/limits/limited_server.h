// A real server with a limit lowered, and the check that a refusal is that limit's.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tests/support_server/match.h"
#include "tests/support_server/metrics.h"
#include "tests/support_server/server_process.h"

namespace posewire::test {

class LimitedServer {
 public:
  LimitedServer(const std::string& limit, uint64_t value, std::vector<std::string> more = {})
      : limit_(limit), value_(value) {
    more.insert(more.end(), {"--" + limit, std::to_string(value)});
    process_ = Must(ServerProcess::Start(more));
    client_ = NewRemoteClient(process_->address());
  }

  Client& client() const { return *client_; }
  const ServerProcess& process() const { return *process_; }

  double Metric(const std::string& series) const { return Sample(Scrape(*process_), series); }
  double Refusals() const {
    return Metric("posewire_limit_refusals_total{limit=\"" + limit_ + "\"}");
  }

  // The refusal names the limit, to programs and to people, and has been counted.
  void ExpectRefusal(const absl::Status& status) const {
    EXPECT_THAT(Outcome(status),
                testing::AllOf(testing::StartsWith("RESOURCE_EXHAUSTED"),
                               testing::EndsWith(limit_ + " is " + std::to_string(value_))));
    EXPECT_EQ(ToError(status).limit(), limit_);
    EXPECT_GE(Refusals(), 1);
    std::string unit = limit_.ends_with("-bytes") ? "_bytes" : "";
    if (limit_.ends_with("-seconds")) unit = "_seconds";
    EXPECT_EQ(Metric("posewire_limit" + unit + "{limit=\"" + limit_ + "\"}"), value_);
  }
  template <typename Value>
  void ExpectRefusal(const absl::StatusOr<Value>& result) const {
    ExpectRefusal(result.status());
  }

 private:
  std::string limit_;
  uint64_t value_;
  std::unique_ptr<ServerProcess> process_;
  std::unique_ptr<Client> client_;
};

inline std::string BytesOf(const google::protobuf::Message& message) {
  return message.SerializeAsString();
}

}  // namespace posewire::test
