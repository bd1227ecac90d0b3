// Looking things up by name, and saying what was probably meant when that fails.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/runtime/base/name_table.h"

namespace posewire {

// The name in double quotes, with control characters escaped and a very long one cut short.
std::string Quoted(std::string_view name);

// `no bone "tale1"; did you mean "tail1"?` for the noun "bone". If no candidate is near, it lists
// the first few instead.
std::string UnknownName(std::string_view noun, std::string_view name,
                        std::span<const std::string> candidates);

// The name in Unicode's composed form (NFC), in which a letter and its accent are one character
// wherever they can be. A name that is not UTF-8, or has over 1,024 bytes, stays as it is.
std::string ComposedName(std::string_view name);

// The same in the decomposed form (NFD), which macOS saves.
std::string DecomposedName(std::string_view name);

// Looks up a name that a user wrote: as it is, or else with its accents in either of those forms.
std::optional<int> FindName(const NameTable& table, std::string_view name);

}  // namespace posewire
