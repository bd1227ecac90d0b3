// The words and numbers of the text formats.
#pragma once

#include <string_view>

namespace posewire {

// Takes the first word off the text, with the white space before it. Empty if there is none.
std::string_view TakeWord(std::string_view& text);

// NaN unless the whole word is a finite number. It may have a plus sign, and the decimal comma of
// an exporter that follows its locale.
double ParseNumber(std::string_view word);

}  // namespace posewire
