// Changes any message through reflection, so that it still parses.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "google/protobuf/message.h"
#include "tests/fuzz/support/text_mutator.h"

namespace posewire::fuzz {

class MessageMutator {
 public:
  // Adds a message to take strings and inner messages from. Needed before Mutate().
  void Learn(const google::protobuf::Message& message);

  // One change or a few, anywhere inside it.
  void Mutate(google::protobuf::Message& message, Dice& dice) const;

 private:
  using Message = google::protobuf::Message;
  using Field = google::protobuf::FieldDescriptor;

  void ChangeField(Message& message, const Field& field, Dice& dice) const;
  // `index` is the item of a repeated field.
  void ChangeValue(Message& message, const Field& field, int index, Dice& dice) const;
  void ChangeInner(Message& inner, Dice& dice) const;
  std::string StringFor(std::string old, const Field& field, Dice& dice) const;

  std::vector<std::unique_ptr<Message>> learnt_;
  // Within those.
  std::map<const google::protobuf::Descriptor*, std::vector<const Message*>> donors_;
  std::map<const Field*, NameTable> strings_;
  TextMutator text_;
};

}  // namespace posewire::fuzz
