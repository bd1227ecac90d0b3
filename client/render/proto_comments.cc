#include "client/render/proto_comments.h"

#include <google/protobuf/descriptor.pb.h>

#include <memory>
#include <tuple>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace posewire {
namespace {

constexpr unsigned char kDescriptors[] = {
#include "descriptors.inc"
};

}  // namespace

const google::protobuf::Descriptor& CommentedMessage(const std::string& name) {
  static const auto pool = [] {
    google::protobuf::FileDescriptorSet files;
    std::ignore = files.ParseFromArray(kDescriptors, sizeof kDescriptors);
    auto built = std::make_unique<google::protobuf::DescriptorPool>();
    for (const auto& file : files.file()) built->BuildFile(file);
    return built;
  }();
  return *pool->FindMessageTypeByName(name);
}

std::vector<std::string> Paragraphs(const google::protobuf::SourceLocation& location) {
  std::vector<std::string> paragraphs =
      absl::StrSplit(location.leading_comments, "\n\n", absl::SkipWhitespace());
  for (std::string& paragraph : paragraphs) {
    paragraph =
        absl::StrJoin(absl::StrSplit(paragraph, absl::ByAnyChar(" \n"), absl::SkipEmpty()), " ");
  }
  return paragraphs;
}

}  // namespace posewire
