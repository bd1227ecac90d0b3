// One character at one tick of a pose packet.
#pragma once

#include <span>
#include <vector>

#include "core/runtime/codec/capture_codec.h"
#include "core/runtime/history/frame.h"

namespace posewire {

// A character frame with all that it refers to, apart from its frame.
struct CharacterRecord {
  // `character` is one of the frame's own.
  void CopyFrom(const Frame& frame, const CharacterFrame& character);
  // The frame's characters must all have lower ids.
  void AppendTo(Frame& frame) const;
  // Of what a wrong baseline would change.
  uint64_t Hash(uint64_t seed) const;

  uint64_t id = 0;
  const GraphHandle* graph = nullptr;
  Placement placement;
  size_t lod = 0;
  Jumps jumps;
  std::vector<Op> ops;
  std::vector<CaptureHandle> captures;
  std::vector<WindowSpan> windows;
};

// The same character at an earlier tick, which both ends have. Both are null if there is none.
struct RecordBaseline {
  const Frame* frame = nullptr;
  const CharacterFrame* character = nullptr;
};

// Holds only scratch space.
class RecordCodec {
 public:
  // What only a reader needs.
  struct Reader {
    std::span<const GraphHandle> graphs;
    CaptureMaker& captures;
    bool lacks_graph = false;  // Set if that is why the stream failed.
  };

  // Writes all of the record but its id, or reads it. `frame` gives its tick and its time.
  void Code(BitStream& stream, Reader* reader, const Frame& frame, RecordBaseline baseline,
            CharacterRecord& record);

 private:
  void CodeCaptures(BitStream& stream, Reader* reader, CharacterRecord& record);

  CharacterRecord earlier_;
  CaptureCodec captures_;
};

}  // namespace posewire
