// Bits that are written and read by the same code.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace posewire {

// Each coding function takes a value and returns one. A writer writes the value and returns it. A
// reader ignores it, and returns what it reads. So one function describes a format in both
// directions, and the two cannot disagree.
//
// After a failure a reader gives zeros. What it gives is in the stated range even then.
class BitStream {
 public:
  // The most memory that what one stream holds may take once it is read.
  static constexpr size_t kMaxDecodedBytes = size_t{256} << 20;

  // A writer.
  BitStream() = default;
  // A reader of what Finish() gave, or nothing if its checksum is wrong. The bytes must outlast it.
  static std::optional<BitStream> Open(std::string_view bytes);

  bool reads() const { return reads_; }
  bool ok() const { return ok_; }
  // Fails a reader unless the condition holds. Returns ok().
  bool Require(bool holds) { return ok_ = ok_ && (holds || !reads_); }
  // Counts toward kMaxDecodedBytes, past which a reader or a writer fails. Returns ok().
  bool Charge(size_t bytes);

  // The lowest `count` bits, from 0 to 64.
  uint64_t Bits(uint64_t value, int count);
  bool Flag(bool value) { return Bits(value ? 1 : 0, 1) != 0; }
  // Below `count`, in the bits that the largest needs. It fails if `count` is 0.
  size_t Index(size_t value, size_t count);
  // At most `most`. Small ones are short, and 0 is one bit.
  uint64_t Count(uint64_t value, uint64_t most = UINT64_MAX);
  // One bit for 0. Any other is shortest if its magnitude has about `usual_bits`.
  int64_t Difference(int64_t value, int usual_bits);
  // One bit if it is as predicted. It is otherwise shortest if it is off by about 2 to the power
  // `usual_change`. The value's lowest `zero_bits` must be zero. It may be read as NaN or infinite.
  float Float(float value, float predicted, int usual_change, int zero_bits = 0);
  double Double(double value);
  // A reader leaves the result in `storage`.
  std::string_view Text(std::string_view value, std::string& storage);

  // In bits.
  size_t position() const { return position_; }

  // For a reader.
  size_t bits_left() const { return 8 * in_.size() - position_; }
  void Skip(size_t bits) { position_ += Require(bits <= bits_left()) ? bits : 0; }
  // Whether all that was written has been read, without a failure.
  bool AtEnd() const { return ok_ && bits_left() < 8; }

  // For a writer.
  void Clear();
  void Append(const BitStream& other);
  // Ends it with a checksum. The bytes last until the next Clear().
  std::string_view Finish();

 private:
  // An exponential Golomb code, for values below 256.
  uint32_t Golomb(uint32_t value, int order);
  // The bits under a value's highest, given that it has `width` in all.
  uint64_t WithWidth(uint64_t value, int width);

  bool reads_ = false;
  bool ok_ = true;
  size_t position_ = 0;
  size_t charged_ = 0;
  std::string_view in_;
  std::string out_;  // Zero from `position_` on.
};

// The bytes with the checksum that BitStream::Open() asks for.
std::string WithChecksum(std::string_view bytes);
inline constexpr size_t kChecksumBytes = 3;

}  // namespace posewire
