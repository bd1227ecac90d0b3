// A list that allocates nothing while it is short.
#pragma once

#include <array>
#include <vector>

namespace posewire {

template <typename Item, size_t kInline>
class SmallVector {
 public:
  void push_back(const Item& item) {
    if (size_ == kInline) overflow_.assign(inline_.begin(), inline_.end());
    if (size_ < kInline) {
      inline_[size_] = item;
    } else {
      overflow_.push_back(item);
    }
    ++size_;
  }

  void clear() { size_ = 0; }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Item* begin() { return size_ > kInline ? overflow_.data() : inline_.data(); }
  const Item* begin() const { return size_ > kInline ? overflow_.data() : inline_.data(); }
  const Item* end() const { return begin() + size_; }
  Item& operator[](size_t index) { return begin()[index]; }
  const Item& operator[](size_t index) const { return begin()[index]; }
  const Item& back() const { return end()[-1]; }

 private:
  std::array<Item, kInline> inline_;
  std::vector<Item> overflow_;  // Holds all of a longer list.
  size_t size_ = 0;
};

}  // namespace posewire
