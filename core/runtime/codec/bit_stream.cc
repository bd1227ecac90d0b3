#include "core/runtime/codec/bit_stream.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/runtime/base/hash.h"

namespace posewire {
namespace {

// A word that starts at any bit of a byte holds this many.
constexpr int kBitsAtOnce = 56;

int WidthOf(uint64_t value) { return static_cast<int>(std::bit_width(value)); }

// Floats as integers in the same order, so that near ones have a small difference.
int64_t ToOrdered(float value, int zero_bits) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const int64_t magnitude = (bits & 0x7FFFFFFFU) >> zero_bits;
  return bits >> 31 != 0 ? ~magnitude : magnitude;
}

float FromOrdered(int64_t ordered, int zero_bits) {
  const auto magnitude = static_cast<uint32_t>(ordered < 0 ? ~ordered : ordered) << zero_bits;
  return std::bit_cast<float>(magnitude | (ordered < 0 ? 0x80000000U : 0));
}

}  // namespace

std::string WithChecksum(std::string_view bytes) {
  const uint64_t hash = HashText(bytes);
  return std::string(bytes).append(reinterpret_cast<const char*>(&hash), kChecksumBytes);
}

std::optional<BitStream> BitStream::Open(std::string_view bytes) {
  if (bytes.size() < kChecksumBytes || bytes.size() > kMaxDecodedBytes) return std::nullopt;
  BitStream reader;
  reader.reads_ = true;
  reader.in_ = bytes.substr(0, bytes.size() - kChecksumBytes);
  const uint64_t hash = HashText(reader.in_);
  if (std::memcmp(&hash, &bytes[reader.in_.size()], kChecksumBytes) != 0) return std::nullopt;
  return reader;
}

bool BitStream::Charge(size_t bytes) {
  ok_ = ok_ && bytes <= kMaxDecodedBytes - charged_;
  if (ok_) charged_ += bytes;
  return ok_;
}

uint64_t BitStream::Bits(uint64_t value, int count) {
  if (count > kBitsAtOnce) {
    const uint64_t low = Bits(value, 32);
    return low | Bits(value >> 32, count - 32) << 32;
  }
  if (count == 0) return 0;
  const uint64_t mask = (uint64_t{1} << count) - 1;
  const size_t byte = position_ / 8;
  uint64_t word = 0;
  if (reads_) {
    if (!Require(static_cast<size_t>(count) <= bits_left())) return 0;
    std::memcpy(&word, &in_[byte], std::min(sizeof(word), in_.size() - byte));
    value = word >> position_ % 8;
  } else {
    if (out_.size() < byte + sizeof(word)) out_.resize(2 * byte + 4 * sizeof(word));
    word = static_cast<uint8_t>(out_[byte]) | (value & mask) << position_ % 8;
    std::memcpy(&out_[byte], &word, sizeof(word));
  }
  position_ += count;
  return value & mask;
}

uint32_t BitStream::Golomb(uint32_t value, int order) {
  constexpr int kWidest = 9;
  const uint32_t shifted = value + (1U << order);
  int width = order + 1;
  while (Flag(width < WidthOf(shifted)) && Require(width < kWidest)) ++width;
  return WithWidth(shifted, width) - (1U << order);
}

uint64_t BitStream::WithWidth(uint64_t value, int width) {
  return width == 0 ? 0 : uint64_t{1} << (width - 1) | Bits(value, width - 1);
}

size_t BitStream::Index(size_t value, size_t count) {
  if (!Require(count > 0)) return 0;
  const uint64_t index = Bits(value, WidthOf(count - 1));
  return Require(index < count) ? index : 0;
}

uint64_t BitStream::Count(uint64_t value, uint64_t most) {
  const uint32_t width = Golomb(WidthOf(value), 0);
  if (!Require(width <= 64)) return 0;
  const uint64_t count = WithWidth(value, static_cast<int>(width));
  return Require(count <= most) ? count : 0;
}

int64_t BitStream::Difference(int64_t value, int usual_bits) {
  if (!Flag(value != 0)) return 0;
  const uint64_t given = value < 0 ? 0 - static_cast<uint64_t>(value) : value;
  const int usual = std::clamp(usual_bits, 1, 62);
  const int excess = WidthOf(given) - usual;
  const auto code = static_cast<int>(Golomb(excess > 0 ? 2 * excess - 1 : -2 * excess, 2));
  const int width = usual + (code % 2 != 0 ? (code + 1) / 2 : -code / 2);
  if (!Require(width >= 1 && width <= 62)) return 0;
  const auto magnitude = static_cast<int64_t>(WithWidth(given, width));
  return Flag(value < 0) ? -magnitude : magnitude;
}

float BitStream::Float(float value, float predicted, int usual_change, int zero_bits) {
  const int last_place = static_cast<int>(std::bit_cast<uint32_t>(predicted) >> 23 & 0xFFU) - 150;
  const int usual_bits = std::min(usual_change - last_place, 30) - zero_bits;
  const int64_t from = ToOrdered(predicted, zero_bits);
  return FromOrdered(from + Difference(ToOrdered(value, zero_bits) - from, usual_bits), zero_bits);
}

double BitStream::Double(double value) {
  // Many are floats that a game gave.
  constexpr int kBitsBelowAFloat = 29;
  const auto bits = std::bit_cast<uint64_t>(value);
  const int zeros = Flag(std::countr_zero(bits) >= kBitsBelowAFloat) ? kBitsBelowAFloat : 0;
  return std::bit_cast<double>(Bits(bits >> zeros, 64 - zeros) << zeros);
}

std::string_view BitStream::Text(std::string_view value, std::string& storage) {
  const size_t size = Count(value.size(), reads_ ? bits_left() / 8 : 0);
  if (!reads_) {
    for (const char letter : value) Bits(static_cast<uint8_t>(letter), 8);
    return value;
  }
  storage.resize(size);
  for (char& letter : storage) letter = static_cast<char>(Bits(0, 8));
  return storage;
}

void BitStream::Clear() {
  std::fill_n(out_.begin(), (position_ + 7) / 8, '\0');
  ok_ = true;
  position_ = 0;
  charged_ = 0;
}

void BitStream::Append(const BitStream& other) {
  ok_ = ok_ && other.ok_;
  Charge(other.charged_);
  for (size_t at = 0; at < other.position_; at += kBitsAtOnce) {
    uint64_t word = 0;
    std::memcpy(&word, &other.out_[at / 8], std::min(sizeof(word), other.out_.size() - at / 8));
    Bits(word, static_cast<int>(std::min<size_t>(kBitsAtOnce, other.position_ - at)));
  }
}

std::string_view BitStream::Finish() {
  Bits(0, static_cast<int>((8 - position_ % 8) % 8));
  Bits(HashText({out_.data(), position_ / 8}), 8 * kChecksumBytes);
  return {out_.data(), position_ / 8};
}

}  // namespace posewire
