#include "client/text/print.h"

#include "absl/strings/escaping.h"
#include "client/text/scalars.h"
#include "client/text/yaml.h"

namespace posewire::text {
namespace {

class Printer {
 public:
  using Message = google::protobuf::Message;
  using Field = google::protobuf::FieldDescriptor;

  explicit Printer(bool for_programs) : for_programs_(for_programs) {}

  Json Print(const Message& message) const {
    const google::protobuf::Descriptor& type = *message.GetDescriptor();
    const std::string_view name = type.full_name();
    if (name == "posewire.v1.Vec3" || name == "posewire.v1.Quat") {
      Json list = Json::array();
      for (int i = 0; i < type.field_count(); ++i)
        list.push_back(Item(message, *type.field(i), -1));
      return list;
    }
    if (name == "posewire.v1.Value" || name == "posewire.scenario.v1.GraphSource")
      return Chosen(message);
    if (name == "posewire.v1.SetParameters") return ByName(message, *type.field(0));
    return Fields(message, 0);
  }

 private:
  Json Fields(const Message& message, int first) const {
    const google::protobuf::Descriptor& type = *message.GetDescriptor();
    Json object = Json::object();
    for (int i = first; i < type.field_count(); ++i) {
      const Field& field = *type.field(i);
      if (!IsShown(message, field)) continue;
      object[std::string(field.name())] =
          field.is_repeated() ? List(message, field) : Item(message, field, -1);
    }
    return object;
  }

  bool IsShown(const Message& message, const Field& field) const {
    const google::protobuf::Reflection& reflection = *message.GetReflection();
    if (field.is_repeated()) return for_programs_ || reflection.FieldSize(message, &field) > 0;
    // An enum's zero means "not given", and has no name in files.
    const bool has_zero = !field.has_presence() && field.cpp_type() != Field::CPPTYPE_ENUM;
    return (for_programs_ && has_zero) || reflection.HasField(message, &field);
  }

  // The member of the message's oneof that is set.
  Json Chosen(const Message& message) const {
    const Field* field = message.GetReflection()->GetOneofFieldDescriptor(
        message, message.GetDescriptor()->oneof_decl(0));
    return field == nullptr ? Json::object() : Item(message, *field, -1);
  }

  Json List(const Message& message, const Field& field) const {
    if (for_programs_ && field.message_type() != nullptr) {
      const std::string_view type = field.message_type()->full_name();
      if (type == "posewire.v1.NamedTransform" || type == "posewire.v1.NamedNumber") {
        return ByName(message, field);
      }
    }
    Json list = Json::array();
    const int size = message.GetReflection()->FieldSize(message, &field);
    for (int i = 0; i < size; ++i) list.push_back(Item(message, field, i));
    return list;
  }

  // A list whose items start with a name, as an object.
  Json ByName(const Message& message, const Field& field) const {
    const google::protobuf::Descriptor& type = *field.message_type();
    Json object = Json::object();
    for (int i = 0; i < message.GetReflection()->FieldSize(message, &field); ++i) {
      const Message& item = message.GetReflection()->GetRepeatedMessage(message, &field, i);
      const std::string name = item.GetReflection()->GetString(item, type.field(0));
      if (type.real_oneof_decl_count() > 0) {
        object[name] = Chosen(item);
      } else {
        object[name] = type.field_count() == 2 ? Item(item, *type.field(1), -1) : Fields(item, 1);
      }
    }
    return object;
  }

  // The list's item at `index`, or with -1 the field itself.
  Json Item(const Message& message, const Field& field, int index) const {
    using R = google::protobuf::Reflection;
    const auto get = [&](auto one, auto of_list) {
      const R& reflection = *message.GetReflection();
      return index < 0 ? (reflection.*one)(message, &field)
                       : (reflection.*of_list)(message, &field, index);
    };
    switch (field.cpp_type()) {
      case Field::CPPTYPE_INT32:
        return get(&R::GetInt32, &R::GetRepeatedInt32);
      case Field::CPPTYPE_INT64:
        return get(&R::GetInt64, &R::GetRepeatedInt64);
      case Field::CPPTYPE_UINT32:
        return get(&R::GetUInt32, &R::GetRepeatedUInt32);
      case Field::CPPTYPE_UINT64:
        return get(&R::GetUInt64, &R::GetRepeatedUInt64);
      case Field::CPPTYPE_DOUBLE:
        return JsonNumber(get(&R::GetDouble, &R::GetRepeatedDouble));
      case Field::CPPTYPE_FLOAT:
        return JsonNumber(get(&R::GetFloat, &R::GetRepeatedFloat));
      case Field::CPPTYPE_BOOL:
        return get(&R::GetBool, &R::GetRepeatedBool);
      case Field::CPPTYPE_ENUM: {
        // A newer server may send a value that has no name here.
        const int number = get(&R::GetEnumValue, &R::GetRepeatedEnumValue);
        const auto* value = field.enum_type()->FindValueByNumber(number);
        return value == nullptr ? Json(number) : Json(ShortName(*value));
      }
      case Field::CPPTYPE_STRING: {
        const std::string text = get(&R::GetString, &R::GetRepeatedString);
        return field.type() == Field::TYPE_BYTES ? absl::Base64Escape(text) : text;
      }
      default:
        return Print(index < 0
                         ? message.GetReflection()->GetMessage(message, &field)
                         : message.GetReflection()->GetRepeatedMessage(message, &field, index));
    }
  }

  bool for_programs_;
};

}  // namespace

Json ToJson(const google::protobuf::Message& message) { return Printer(true).Print(message); }

std::string ToYaml(const google::protobuf::Message& message) {
  return YamlDocument(Printer(false).Print(message));
}

}  // namespace posewire::text
