#include "engine/limits/parsed_size.h"

#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

namespace posewire {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::io::CodedInputStream;

enum class WireType : uint8_t { kVarint, kFixed64, kSized, kGroupStart, kGroupEnd, kFixed32 };

// Of a message or a string, with the pointer to it.
constexpr uint64_t kObjectBytes = 40;
constexpr uint64_t kSlotBytes = 8;

uint64_t OwnBytes(const Descriptor& type) {
  int slots = type.field_count();
  for (int i = 0; i < type.oneof_decl_count(); ++i) slots -= type.oneof_decl(i)->field_count() - 1;
  return kObjectBytes + kSlotBytes * slots;
}

bool HoldsVarints(const FieldDescriptor* field) {
  return field != nullptr && field->is_packable() && field->type() != FieldDescriptor::TYPE_FLOAT &&
         field->type() != FieldDescriptor::TYPE_DOUBLE;
}

class SizeWalk {
 public:
  explicit SizeWalk(google::protobuf::io::ZeroCopyInputStream& bytes) : input_(&bytes) {}

  uint64_t total() const { return total_; }

  // Each is false if the bytes are malformed.
  bool AddMessage(const Descriptor& type) {
    total_ += OwnBytes(type);
    for (uint32_t tag = input_.ReadTag(); tag != 0; tag = input_.ReadTag()) {
      const FieldDescriptor* field = type.FindFieldByNumber(static_cast<int>(tag >> 3U));
      if (!AddField(field, static_cast<WireType>(tag & 7U))) return false;
    }
    return true;
  }

 private:
  // Whatever does not fit a field is kept as an unknown one, so each value is counted.
  bool AddField(const FieldDescriptor* field, WireType wire_type) {
    total_ += kSlotBytes;
    uint64_t ignored = 0;
    switch (wire_type) {
      case WireType::kVarint:
        return input_.ReadVarint64(&ignored);
      case WireType::kFixed64:
        return input_.Skip(sizeof(uint64_t));
      case WireType::kFixed32:
        return input_.Skip(sizeof(uint32_t));
      case WireType::kSized:
        return AddSized(field);
      case WireType::kGroupStart:
      case WireType::kGroupEnd:
        total_ += kObjectBytes;
        return true;
    }
    return false;
  }

  bool AddSized(const FieldDescriptor* field) {
    int size = 0;
    if (!input_.ReadVarintSizeAsInt(&size)) return false;
    if (field == nullptr || field->message_type() == nullptr) {
      if (!input_.Skip(size)) return false;
      total_ += kObjectBytes + static_cast<uint64_t>(size) * (HoldsVarints(field) ? kSlotBytes : 1);
      return true;
    }
    const auto [outer_limit, depth_left] = input_.IncrementRecursionDepthAndPushLimit(size);
    return depth_left >= 0 && AddMessage(*field->message_type()) &&
           input_.DecrementRecursionDepthAndPopLimit(outer_limit);
  }

  CodedInputStream input_;
  uint64_t total_ = 0;
};

}  // namespace

uint64_t ParsedSize(const Descriptor& type, google::protobuf::io::ZeroCopyInputStream& bytes) {
  SizeWalk walk(bytes);
  walk.AddMessage(type);
  return walk.total();
}

uint64_t ParsedSize(const Descriptor& type, std::string_view bytes) {
  google::protobuf::io::ArrayInputStream stream(bytes.data(), static_cast<int>(bytes.size()));
  return ParsedSize(type, stream);
}

}  // namespace posewire
