// The processor time of this process and of a server.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "client/load/schedule.h"
#include "posewire/client.h"

namespace posewire::load {

class ProcessorMeter {
 public:
  // Running totals, of which only differences mean anything.
  struct Reading {
    Clock::time_point time;
    double client_seconds = 0;
    double server_seconds = 0;
    // How many answers have added to `server_seconds`.
    uint64_t server_answers = 0;
  };

  explicit ProcessorMeter(Client& server) : server_(server) {}

  // Asks the server. Each of its processes adds what it has used since it last answered, so reading
  // often keeps the total right across restarts, and across the replicas behind a proxy.
  Reading Read();

 private:
  Client& server_;
  Reading totals_;
  std::map<std::string, double> seconds_by_instance_;
};

}  // namespace posewire::load
