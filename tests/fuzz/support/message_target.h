// A target whose inputs hold one message.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "google/protobuf/text_format.h"
#include "tests/fuzz/support/message_mutator.h"
#include "tests/fuzz/support/promises.h"
#include "tests/fuzz/support/target.h"

namespace posewire::fuzz {

template <typename Input>
class MessageTarget : public Target {
 public:
  std::vector<std::string> Seeds() final {
    std::vector<std::string> seeds;
    seeds.reserve(seeds_.size());
    for (const Input& seed : seeds_) seeds.push_back(Encode(seed));
    return seeds;
  }

  std::string Mutate(std::string input, Dice& dice) final {
    std::optional<Input> message = Decode(input);
    if (!message || dice.Chance(0.05)) {
      dice.ChangeBytes(input);
      if (dice.Chance(0.2)) input.resize(dice.Index(input.size() + 1));
      return input;
    }
    mutator_.Mutate(*message, dice);
    return Encode(*message);
  }

  std::string ToText(const std::string& input) const final {
    const std::optional<Input> message = Decode(input);
    std::string text;
    return message && google::protobuf::TextFormat::PrintToString(*message, &text) ? text : input;
  }

  std::string FromText(const std::string& text) const final {
    Input message;
    Require(google::protobuf::TextFormat::ParseFromString(text, &message),
            "a regression input is in protobuf's text format");
    return Encode(message);
  }

 protected:
  void AddSeed(const Input& seed) {
    seeds_.push_back(seed);
    Learn(seed);
  }

  void Learn(const Input& donor) { mutator_.Learn(donor); }

  // A target for a kind of file wraps the message as that does, checksums included.
  virtual std::string Encode(const Input& message) const { return message.SerializeAsString(); }
  virtual std::optional<Input> Decode(const std::string& input) const {
    Input message;
    if (!message.ParseFromString(input)) return std::nullopt;
    return message;
  }

 private:
  std::vector<Input> seeds_;
  MessageMutator mutator_;
};

}  // namespace posewire::fuzz
