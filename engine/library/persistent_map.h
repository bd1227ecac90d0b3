// An ordered map whose copies share their nodes.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"

namespace posewire {

// A copy takes constant time, and a change or a look-up O(log n). It is a treap with path copying.
// A key's priority is its hash, so the same keys always make the same shape.
template <typename Value>
class PersistentMap {
  using Item = std::pair<const std::string, Value>;
  struct Node;
  using Link = std::shared_ptr<const Node>;

 public:
  // Valid while the map is unchanged.
  class Iterator {
   public:
    const Item& operator*() const { return *path_.back()->item; }
    const Item* operator->() const { return &**this; }
    bool operator==(const Iterator& other) const = default;
    Iterator& operator++() {
      const Node* node = path_.back()->right.get();
      for (path_.pop_back(); node != nullptr; node = node->left.get()) path_.push_back(node);
      return *this;
    }

   private:
    friend PersistentMap;

    // The present node, after those of its ancestors that are yet to be visited.
    std::vector<const Node*> path_;
  };

  size_t size() const { return size_; }
  Iterator begin() const { return lower_bound(""); }
  Iterator end() const { return {}; }
  Iterator upper_bound(const std::string& key) const { return lower_bound(key + '\0'); }
  Iterator lower_bound(const std::string& key) const {
    Iterator found;
    for (const Node* node = root_.get(); node != nullptr;) {
      const bool before = node->key() < key;
      if (!before) found.path_.push_back(node);
      node = (before ? node->right : node->left).get();
    }
    return found;
  }

  // Null if the key is absent.
  const Value* Find(const std::string& key) const {
    const Node* node = root_.get();
    while (node != nullptr && node->key() != key) {
      node = (node->key() < key ? node->right : node->left).get();
    }
    return node == nullptr ? nullptr : &node->item->second;
  }
  bool contains(const std::string& key) const { return Find(key) != nullptr; }
  // The key must be there.
  const Value& at(const std::string& key) const { return *Find(key); }

  void Set(const std::string& key, Value value) {
    const Parts parts = Split(root_, key);
    const Link leaf = std::make_shared<Node>(
        Node{std::make_shared<Item>(key, std::move(value)), absl::Hash<std::string>()(key)});
    size_ += parts.item ? 0 : 1;
    root_ = Join(Join(parts.before, leaf), parts.after);
  }

  void Erase(const std::string& key) {
    const Parts parts = Split(root_, key);
    size_ -= parts.item ? 1 : 0;
    root_ = Join(parts.before, parts.after);
  }

  // Calls `visit(key, old value, new value)`, in order, for each key that has been set or erased
  // since this was a copy of `earlier`. An absent value is null. Shared subtrees cost nothing.
  template <typename Visit>
  void ForEachChangeSince(const PersistentMap& earlier, const Visit& visit) const {
    Compare(earlier.root_, root_, visit);
  }

 private:
  struct Node {
    const std::string& key() const { return item->first; }

    std::shared_ptr<const Item> item;
    size_t priority = 0;
    Link left{};
    Link right{};
  };

  struct Parts {
    Link before;
    std::shared_ptr<const Item> item;
    Link after;
  };

  static Link WithChildren(const Link& node, const Link& left, const Link& right) {
    if (left == node->left && right == node->right) return node;
    return std::make_shared<Node>(Node{node->item, node->priority, left, right});
  }

  static Parts Split(const Link& node, const std::string& key) {
    if (!node) return {};
    if (node->key() == key) return {node->left, node->item, node->right};
    const bool before = node->key() < key;
    Parts parts = Split(before ? node->right : node->left, key);
    if (before) {
      parts.before = WithChildren(node, node->left, parts.before);
    } else {
      parts.after = WithChildren(node, parts.after, node->right);
    }
    return parts;
  }

  // Every key of `left` is below every key of `right`.
  static Link Join(const Link& left, const Link& right) {
    if (!left || !right) return left ? left : right;
    return left->priority > right->priority
               ? WithChildren(left, left->left, Join(left->right, right))
               : WithChildren(right, Join(left, right->left), right->right);
  }

  template <typename Visit>
  static void Compare(const Link& earlier, const Link& later, const Visit& visit) {
    if (earlier == later) return;
    const Link& top = !later || (earlier && earlier->priority > later->priority) ? earlier : later;
    const Parts was = Split(earlier, top->key());
    const Parts is = Split(later, top->key());
    Compare(was.before, is.before, visit);
    if (was.item != is.item) {
      visit(top->key(), was.item ? &was.item->second : nullptr,
            is.item ? &is.item->second : nullptr);
    }
    Compare(was.after, is.after, visit);
  }

  Link root_;
  size_t size_ = 0;
};

}  // namespace posewire
