// Settings of other libraries that affect the whole process.
#pragma once

namespace posewire {

// Sends gRPC's and protobuf's own messages to our log, without any that could hold a token, turns
// off a debugging aid of Abseil's that costs a tenth of each call, and bounds the allocator's
// heaps. For a program's start.
void TakeOverLibraries();

}  // namespace posewire
