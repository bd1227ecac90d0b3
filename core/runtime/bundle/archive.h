// Writes and reads plain data as little-endian bytes, by its POSEWIRE_FIELDS.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

namespace posewire {

// Walks a value in the same way for both directions. `Direction` moves the bytes.
template <typename Direction>
class Archive {
 public:
  template <typename... Values>
  void operator()(Values&... values) {
    (Transfer(values), ...);
  }

 private:
  friend Direction;
  Archive() = default;

  template <typename Value>
  static constexpr bool kIsNumber = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

  Direction& direction() { return static_cast<Direction&>(*this); }

  template <typename Value>
  void Transfer(Value& value) {
    if constexpr (kIsNumber<Value>) {
      direction().TransferBytes(&value, sizeof(value));
    } else if constexpr (std::ranges::contiguous_range<Value>) {
      TransferRange(value);
    } else {
      value.TransferFields(direction());
    }
  }

  template <typename Range>
  void TransferRange(Range& items) {
    if constexpr (requires { items.resize(0); }) {
      auto count = static_cast<uint32_t>(items.size());
      Transfer(count);
      if constexpr (Direction::kReads) items.resize(direction().CheckedCount(count));
    }
    using Item = std::ranges::range_value_t<Range>;
    if constexpr (kIsNumber<Item>) {
      if (!items.empty()) direction().TransferBytes(items.data(), items.size() * sizeof(Item));
    } else {
      for (Item& item : items) Transfer(item);
    }
  }

  void Transfer(bool& flag) {
    uint8_t byte = flag ? 1 : 0;
    Transfer(byte);
    if constexpr (Direction::kReads) flag = byte != 0;
  }

  template <typename First, typename Second>
  void Transfer(std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }

  template <typename Value>
  void Transfer(std::optional<Value>& value) {
    bool present = value.has_value();
    Transfer(present);
    if (present) Transfer(value ? *value : value.emplace());
  }

  static void Transfer(std::monostate& /*nothing*/) {}

  template <typename... Alternatives>
  void Transfer(std::variant<Alternatives...>& value) {
    auto index = static_cast<uint8_t>(value.index());
    Transfer(index);
    if constexpr (Direction::kReads) {
      uint8_t next = 0;
      ((next++ == index ? static_cast<void>(value = Alternatives()) : void()), ...);
    }
    std::visit([this](auto& held) { this->Transfer(held); }, value);
  }
};

// It changes nothing that it is given.
class ByteWriter : public Archive<ByteWriter> {
 public:
  static constexpr bool kReads = false;

  void TransferBytes(const void* data, size_t size) {
    bytes_.append(static_cast<const char*>(data), size);
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

// Fills values that are as their constructors left them. Once the bytes run out it fills no more.
class ByteReader : public Archive<ByteReader> {
 public:
  static constexpr bool kReads = true;

  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  void TransferBytes(void* data, size_t size) {
    if (CheckedCount(size) == 0) return;
    std::memcpy(data, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  // The count, if that many items of a byte or more can follow; otherwise 0.
  size_t CheckedCount(size_t count) {
    ran_out_ |= count > rest_.size();
    return ran_out_ ? 0 : count;
  }

  bool ran_out() const { return ran_out_; }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  bool ran_out_ = false;
};

}  // namespace posewire
