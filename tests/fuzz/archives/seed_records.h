// Sound snapshots and recordings.
#pragma once

#include "engine/library/library.h"
#include "fuzz_inputs.pb.h"
#include "tests/fuzz/matches/seed_matches.h"
#include "tests/fuzz/matches/trial.h"

namespace posewire::fuzz {

// The match as a recording that starts after `unrecorded` of its steps. `graphs` gains its graphs,
// by id; for as long as it holds them, `library` need not compile them again.
Records RecordMatch(const SeedMatch& match, int unrecorded, bool rollback, Library& library,
                    Graphs& graphs);

}  // namespace posewire::fuzz
