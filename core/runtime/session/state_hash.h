// The hash by which two runs of a session are compared.
#pragma once

#include <span>

#include "core/runtime/graph/character.h"

namespace posewire {

// Covers everything that decides the session's future, and not its history or sequence number:
// after a rollback, the same inputs give the same hashes again. Fields enter by name, and not at
// all while they hold their initial value, so a release can add or reorder them without changing a
// hash.
uint64_t HashState(uint64_t tick, Time time, std::span<const Character> characters);

}  // namespace posewire
