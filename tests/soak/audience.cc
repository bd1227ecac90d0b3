#include "tests/soak/audience.h"

#include <thread>

#include "tests/support_engine/requests.h"

namespace posewire::soak {
namespace {

void ReadToTheEnd(WatchStream& stream, std::chrono::milliseconds pause) {
  uint64_t tick = 0;
  for (v1::WatchResponse update; test::Must(stream.Next(&update)); tick = update.tick()) {
    if (update.tick() < tick && !update.has_rewound_to()) {
      throw std::runtime_error("a watch went back in time without saying so");
    }
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace

Audience::Audience(Client& client, const std::string& address, const std::string& session,
                   bool with_vanisher)
    : stalled_channel_(test::OpenRawChannel(address)), stalled_(stalled_channel_, "Watch") {
  // Matrices soon fill its flow-control window.
  const v1::WatchRequest never_read = test::Yaml("{session: " + session + ", encoding: matrices}");
  stalled_.Write(never_read.SerializeAsString());
  AddReader(client, "session: " + session + ", characters: [1, 2, 3], rate: 10", {});
  AddReader(client, "session: " + session + ", lod: far", std::chrono::milliseconds(400));
  if (!with_vanisher) return;
  vanisher_.emplace(std::vector<std::string>{"/proc/self/exe", kVanisherFlag, address, session},
                    std::vector<std::string>{}, scratch_.path() / "log");
}

Audience::~Audience() {
  for (const Reader& reader : readers_) reader.stream->Cancel();
}

void Audience::LoseVanisher() {
  if (vanisher_ && vanisher_->HasEnded()) throw std::runtime_error(vanisher_->Log());
  vanisher_.reset();
}

void Audience::Leave() {
  stalled_.Cancel();
  for (Reader& reader : readers_) {
    reader.stream->Cancel();
    reader.done.get();
  }
}

void Audience::AddReader(Client& client, const std::string& fields,
                         std::chrono::milliseconds pause) {
  Reader& reader = readers_.emplace_back();
  reader.stream = client.Watch(test::Yaml("{" + fields + "}"));
  reader.done = std::async(std::launch::async, ReadToTheEnd, std::ref(*reader.stream), pause);
}

void WatchUntilKilled(const std::string& address, const std::string& session) {
  const std::unique_ptr<Client> client = NewRemoteClient(address);
  ReadToTheEnd(*client->Watch(test::Yaml("{session: " + session + ", rate: 10}")), {});
}

}  // namespace posewire::soak
