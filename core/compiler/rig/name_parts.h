// The words in the names that animators give to bones, clips and curves.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace posewire {

// The runs of ASCII letters in a name, split again where their case shows a new word: `LFoot_02.ik`
// has `L`, `Foot` and `ik`. They are views of `name`.
std::vector<std::string_view> SplitWords(std::string_view name);

// The name with the words `left` and `right`, and `l` and `r`, exchanged in the same letter case.
std::string WithSidesSwapped(std::string_view name);

}  // namespace posewire
