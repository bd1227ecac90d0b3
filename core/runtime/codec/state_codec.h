// One character's whole state as compact bytes, for prediction and for moving it between sessions.
#pragma once

#include <string_view>

#include "core/runtime/base/error.h"
#include "core/runtime/codec/capture_codec.h"
#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

// The bytes leave out the character's id, and are the same on every platform. Holds only scratch
// space.
class StateCodec {
 public:
  // Between steps. The bytes last until the next call.
  std::string_view Write(const Character& character);

  // Gives the state to a copy of `character`, whose graph must be the one that wrote it. The bytes
  // may come from anywhere: every value is checked against its range.
  Result<Character> Read(std::string_view bytes, const Character& character, CaptureMaker& maker);

 private:
  void Code(BitStream& stream, CaptureMaker* maker, Character& character);

  BitStream writer_;
  CaptureCodec captures_;
  Character copy_;
};

}  // namespace posewire
