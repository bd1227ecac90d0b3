#include "server/replies/shared_bytes.h"

#include <limits>
#include <vector>

#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream.h"
#include "grpcpp/support/slice.h"

namespace posewire {
namespace {

using Owner = std::shared_ptr<const void>;

// Protobuf copies a field that fits in what is left of a block, and points to any other.
class SliceOutput final : public google::protobuf::io::ZeroCopyOutputStream {
 public:
  explicit SliceOutput(Owner owner) : owner_(std::move(owner)) {}

  bool Next(void** data, int* size) override {
    EndBlock();
    block_ = grpc::Slice(kBlockSize);
    *data = const_cast<uint8_t*>(block_.begin());
    *size = used_ = kBlockSize;
    return true;
  }
  void BackUp(int count) override { used_ -= count; }
  int64_t ByteCount() const override { return ended_bytes_ + used_; }

  bool AllowsAliasing() const override { return true; }
  bool WriteAliasedRaw(const void* data, int size) override {
    EndBlock();
    slices_.emplace_back(
        const_cast<void*>(data), size, [](void* share) { delete static_cast<Owner*>(share); },
        new Owner(owner_));
    ended_bytes_ += size;
    return true;
  }

  grpc::ByteBuffer Finish() {
    EndBlock();
    return {slices_.data(), slices_.size()};
  }

 private:
  static constexpr int kBlockSize = 8 << 10;

  void EndBlock() {
    if (used_ > 0) slices_.push_back(block_.sub(0, used_));
    ended_bytes_ += used_;
    used_ = 0;
  }

  Owner owner_;
  std::vector<grpc::Slice> slices_;
  int64_t ended_bytes_ = 0;
  grpc::Slice block_;
  int used_ = 0;
};

}  // namespace

bool SerialiseShared(const std::shared_ptr<const google::protobuf::MessageLite>& message,
                     grpc::ByteBuffer* bytes) {
  if (message->ByteSizeLong() > std::numeric_limits<int>::max()) return false;
  SliceOutput output(message);
  {
    google::protobuf::io::CodedOutputStream coded(&output);
    coded.EnableAliasing(true);
    message->SerializeWithCachedSizes(&coded);
  }
  output.Finish().Swap(bytes);
  return true;
}

}  // namespace posewire
