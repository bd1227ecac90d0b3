#include "tests/fuzz/support/message_mutator.h"

#include <string>
#include <utility>

#include "core/base/utf8.h"

namespace posewire::fuzz {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

std::vector<const FieldDescriptor*> FieldsSetIn(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

int ValueCount(const Message& message, const FieldDescriptor& field) {
  return field.is_repeated() ? message.GetReflection()->FieldSize(message, &field) : 1;
}

Message& InnerOf(Message& message, const FieldDescriptor& field, int index) {
  const Reflection& reflection = *message.GetReflection();
  return field.is_repeated() ? *reflection.MutableRepeatedMessage(&message, &field, index)
                             : *reflection.MutableMessage(&message, &field);
}

// The message and all inside it, by the name of their type.
using Parts = std::map<std::string_view, std::vector<Message*>>;

void FindParts(Message& message, Parts& parts) {
  parts[message.GetDescriptor()->full_name()].push_back(&message);
  for (const FieldDescriptor* field : FieldsSetIn(message)) {
    if (field->message_type() == nullptr) continue;
    for (int i = 0; i < ValueCount(message, *field); ++i) {
      FindParts(InnerOf(message, *field, i), parts);
    }
  }
}

// Every type is as likely, so that a rare one gets as much attention as a common one.
Message& AnyPart(Message& message, Dice& dice) {
  Parts parts;
  FindParts(message, parts);
  return *dice.Pick(dice.Pick(parts).second);
}

// Reflection's functions for one type of scalar.
template <typename Value>
struct Access {
  Value (Reflection::*get)(const Message&, const FieldDescriptor*) const;
  Value (Reflection::*get_item)(const Message&, const FieldDescriptor*, int) const;
  void (Reflection::*set)(Message*, const FieldDescriptor*, Value) const;
  void (Reflection::*set_item)(Message*, const FieldDescriptor*, int, Value) const;
  void (Reflection::*add)(Message*, const FieldDescriptor*, Value) const;

  // An `index` past a list's end adds an item.
  template <typename Change>
  void Apply(Message& message, const FieldDescriptor& field, int index,
             const Change& change) const {
    const Reflection& reflection = *message.GetReflection();
    if (!field.is_repeated()) {
      (reflection.*set)(&message, &field,
                        static_cast<Value>(change((reflection.*get)(message, &field))));
    } else if (index < reflection.FieldSize(message, &field)) {
      const Value old = (reflection.*get_item)(message, &field, index);
      (reflection.*set_item)(&message, &field, index, static_cast<Value>(change(old)));
    } else {
      (reflection.*add)(&message, &field, static_cast<Value>(change(Value())));
    }
  }
};

#define POSEWIRE_ACCESS(Type, Name)                                                 \
  Access<Type> {                                                                    \
    &Reflection::Get##Name, &Reflection::GetRepeated##Name, &Reflection::Set##Name, \
        &Reflection::SetRepeated##Name, &Reflection::Add##Name                      \
  }

}  // namespace

void MessageMutator::Learn(const Message& message) {
  Message& copy = *learnt_.emplace_back(message.New());
  copy.CopyFrom(message);
  Parts parts;
  FindParts(copy, parts);
  for (const auto& [type, messages] : parts) {
    for (const Message* part : messages) {
      donors_[part->GetDescriptor()].push_back(part);
      for (const Field* field : FieldsSetIn(*part)) {
        if (field->type() != Field::TYPE_STRING) continue;
        for (int i = 0; i < ValueCount(*part, *field); ++i) {
          const std::string text = field->is_repeated()
                                       ? part->GetReflection()->GetRepeatedString(*part, field, i)
                                       : part->GetReflection()->GetString(*part, field);
          strings_[field].Add(text);
          text_.Learn(text);
        }
      }
    }
  }
}

void MessageMutator::Mutate(Message& message, Dice& dice) const {
  for (int changes = dice.Pick({1, 1, 1, 2, 3}); changes > 0; --changes) {
    Message& part = AnyPart(message, dice);
    const google::protobuf::Descriptor& type = *part.GetDescriptor();
    const std::vector<const Field*> fields = FieldsSetIn(part);
    if (dice.Chance(0.01)) {
      part.GetReflection()->MutableUnknownFields(&part)->AddVarint(dice.Int(900, 903), 1);
    } else if (!fields.empty() && dice.Chance(0.6)) {
      ChangeField(part, *dice.Pick(fields), dice);
    } else if (type.field_count() > 0) {
      ChangeField(part, *type.field(dice.Int(0, type.field_count() - 1)), dice);
    }
  }
}

void MessageMutator::ChangeField(Message& message, const Field& field, Dice& dice) const {
  const Reflection& reflection = *message.GetReflection();
  const int count = ValueCount(message, field);
  if (dice.Chance(0.06)) {
    reflection.ClearField(&message, &field);
    return;
  }
  if (!field.is_repeated() || count == 0) {
    ChangeValue(message, field, 0, dice);
    return;
  }
  const int index = dice.Int(0, count - 1);
  switch (dice.Int(0, field.message_type() != nullptr ? 4 : 9)) {
    case 0:
      for (int i = index; i + 1 < count; ++i) reflection.SwapElements(&message, &field, i, i + 1);
      reflection.RemoveLast(&message, &field);
      break;
    case 1:
      reflection.SwapElements(&message, &field, index, dice.Int(0, count - 1));
      break;
    case 2:
    case 3:
      ChangeValue(message, field, count, dice);
      if (dice.Chance(0.5)) reflection.SwapElements(&message, &field, index, count);
      break;
    default:
      ChangeValue(message, field, index, dice);
  }
}

void MessageMutator::ChangeValue(Message& message, const Field& field, int index,
                                 Dice& dice) const {
  const auto change = [&](const auto& access, const auto& how) {
    access.Apply(message, field, index, how);
  };
  const auto integer = [&](auto old) { return dice.IntegerFor(static_cast<int64_t>(old)); };
  const auto number = [&](double old) { return dice.NumberFor(old); };
  switch (field.cpp_type()) {
    case Field::CPPTYPE_INT32:
      change(POSEWIRE_ACCESS(int32_t, Int32), integer);
      break;
    case Field::CPPTYPE_INT64:
      change(POSEWIRE_ACCESS(int64_t, Int64), integer);
      break;
    case Field::CPPTYPE_UINT32:
      change(POSEWIRE_ACCESS(uint32_t, UInt32), integer);
      break;
    case Field::CPPTYPE_UINT64:
      change(POSEWIRE_ACCESS(uint64_t, UInt64), integer);
      break;
    case Field::CPPTYPE_FLOAT:
      change(POSEWIRE_ACCESS(float, Float), number);
      break;
    case Field::CPPTYPE_DOUBLE:
      change(POSEWIRE_ACCESS(double, Double), number);
      break;
    case Field::CPPTYPE_BOOL:
      change(POSEWIRE_ACCESS(bool, Bool), [](bool old) { return !old; });
      break;
    case Field::CPPTYPE_ENUM:
      change(POSEWIRE_ACCESS(int, EnumValue),
             [&](int /*old*/) { return dice.Int(0, field.enum_type()->value_count()); });
      break;
    case Field::CPPTYPE_STRING:
      change(POSEWIRE_ACCESS(std::string, String),
             [&](std::string old) { return StringFor(std::move(old), field, dice); });
      break;
    case Field::CPPTYPE_MESSAGE:
      if (index == ValueCount(message, field)) {
        message.GetReflection()->AddMessage(&message, &field);
      }
      ChangeInner(InnerOf(message, field, index), dice);
  }
}

void MessageMutator::ChangeInner(Message& inner, Dice& dice) const {
  const google::protobuf::Descriptor& type = *inner.GetDescriptor();
  if (const auto donors = donors_.find(&type); donors != donors_.end() && dice.Chance(0.8)) {
    inner.CopyFrom(*dice.Pick(donors->second));
    if (dice.Chance(0.6)) return;
  }
  if (type.field_count() > 0) {
    ChangeField(inner, *type.field(dice.Int(0, type.field_count() - 1)), dice);
  }
}

std::string MessageMutator::StringFor(std::string old, const Field& field, Dice& dice) const {
  if (field.type() == Field::TYPE_BYTES) {
    if (dice.Chance(0.5)) {
      dice.ChangeWord(old);
    } else {
      dice.ChangeBytes(old);
    }
    return old;
  }
  if (const auto known = strings_.find(&field); known != strings_.end() && dice.Chance(0.6)) {
    return dice.Pick(known->second.names());
  }
  if (dice.Chance(0.5)) return ValidUtf8(text_.AnyWord(dice));
  text_.Mutate(old, dice);
  return ValidUtf8(old);
}

}  // namespace posewire::fuzz
