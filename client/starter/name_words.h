// What the names that animators give to clips and bones say of them.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace posewire {

class NameWords {
 public:
  // `Rig|LeftFoot_02` has the words `left` and `foot`: whatever comes before a `|`, a namespace and
  // digits say nothing of the thing itself.
  explicit NameWords(std::string_view name);

  // The words must be in lower case.
  bool HasAny(std::initializer_list<std::string_view> words) const;

  size_t size() const { return words_.size(); }

 private:
  std::vector<std::string> words_;
};

}  // namespace posewire
