// Asks for memory ahead of its use.
#pragma once

#include <cstddef>
#include <span>

namespace posewire {

inline constexpr size_t kCacheLineBytes = 64;

template <typename Item>
void Prefetch(std::span<Item> items) {
  const std::span<const std::byte> bytes = std::as_bytes(items);
  for (size_t at = 0; at < bytes.size(); at += kCacheLineBytes) {
    __builtin_prefetch(&bytes[at]);
    // Without this GCC sees a loop that does nothing, and removes it.
    asm volatile("");
  }
}

}  // namespace posewire
