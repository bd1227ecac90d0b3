#include "wire/status.h"

#include <string>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "core/base/utf8.h"
#include "google/protobuf/any.pb.h"
#include "google/protobuf/unknown_field_set.h"

namespace posewire {
namespace {

// The fields of google.rpc.Status. Linking its class would clash with a game's own copy.
constexpr int kCodeField = 1;
constexpr int kMessageField = 2;
constexpr int kDetailsField = 3;

// The message also travels apart, at up to three bytes for one, and details at four for three.
constexpr size_t kLongestMessage = 600;
constexpr size_t kLargestError = 3600;

// Cuts between characters, since protobuf refuses a string that is not UTF-8.
std::string CutShort(std::string text) {
  if (text.size() <= kLongestMessage) return text;
  size_t end = kLongestMessage;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80U) --end;
  text.resize(end);
  return text + "...";
}

v1::Error Fitted(const v1::Error& whole) {
  v1::Error error;
  error.set_code(whole.code());
  error.set_reason(whole.reason());
  error.set_limit(whole.limit());
  error.set_message(CutShort(whole.message()));
  error.set_field(CutShort(whole.field()));
  for (const v1::Problem& problem : whole.problems()) {
    v1::Problem* kept = error.add_problems();
    kept->set_field(problem.field());
    kept->set_message(CutShort(problem.message()));
    if (error.ByteSizeLong() <= kLargestError) continue;
    kept->clear_field();
    kept->set_message(
        absl::StrCat("and ", whole.problems_size() - error.problems_size() + 1, " more problems"));
    break;
  }
  return error;
}

}  // namespace

grpc::Status ToGrpcStatus(const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  const std::string message = CutShort(ValidUtf8(std::string(status.message())));
  google::protobuf::Any detail;
  std::ignore = detail.PackFrom(Fitted(ToError(status)));
  google::protobuf::UnknownFieldSet fields;
  fields.AddVarint(kCodeField, static_cast<uint64_t>(status.code()));
  fields.AddLengthDelimited(kMessageField, message);
  fields.AddLengthDelimited(kDetailsField, detail.SerializeAsString());
  std::string details;
  std::ignore = fields.SerializeToString(&details);
  return {static_cast<grpc::StatusCode>(status.code()), message, details};
}

std::optional<absl::Status> FromGrpcStatus(const grpc::Status& status) {
  google::protobuf::UnknownFieldSet fields;
  if (!fields.ParseFromString(status.error_details())) return std::nullopt;
  for (int i = 0; i < fields.field_count(); ++i) {
    const google::protobuf::UnknownField& field = fields.field(i);
    google::protobuf::Any detail;
    v1::Error error;
    if (field.number() == kDetailsField &&
        field.type() == google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED &&
        detail.ParseFromString(field.length_delimited()) && detail.UnpackTo(&error)) {
      return FromError(error);
    }
  }
  return std::nullopt;
}

}  // namespace posewire
