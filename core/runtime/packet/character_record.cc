#include "core/runtime/packet/character_record.h"

#include <algorithm>
#include <cmath>

#include "core/runtime/base/hash.h"
#include "core/runtime/base/ranges.h"
#include "core/runtime/codec/recipe_codec.h"

namespace posewire {
namespace {

// Exponents of what usually changes in a tick, in metres and in a quaternion's components.
constexpr int kPositionChange = -4;
constexpr int kRotationChange = -7;

uint32_t GraphKey(const GraphHandle& graph) { return static_cast<uint32_t>(HashText(graph->id())); }

// `earlier` is null without a baseline.
void CodePlacement(BitStream& stream, const Placement* earlier, Age age, Placement& placement) {
  const Placement from = earlier != nullptr ? *earlier : Placement{};
  for (size_t i = 0; i < 3; ++i) {
    placement.position[i] =
        stream.Float(placement.position[i], from.position[i], age.UsualChange(kPositionChange));
  }
  std::array<float, 4>& rotation = placement.rotation;
  using Bits = std::array<uint32_t, 4>;
  if (stream.Flag(std::bit_cast<Bits>(rotation) == std::bit_cast<Bits>(from.rotation))) {
    rotation = from.rotation;
  } else {
    // The largest component follows from the unit length, but for its rounding.
    const auto magnitude = [](float number) { return std::abs(number); };
    const size_t largest =
        std::ranges::max_element(from.rotation, {}, magnitude) - from.rotation.begin();
    double rest = 1;
    for (size_t i = 0; i < 4; ++i) {
      if (i == largest) continue;
      rotation[i] = stream.Float(rotation[i], from.rotation[i], age.UsualChange(kRotationChange));
      rest -= static_cast<double>(rotation[i]) * rotation[i];
    }
    const auto length = static_cast<float>(std::sqrt(rest > 0 ? rest : 0));
    rotation[largest] =
        stream.Float(rotation[largest], std::copysign(length, from.rotation[largest]), -23);
  }
  stream.Require(IsPlacement(PositionOf(placement), RotationOf(placement)));
}

void CodeWindows(BitStream& stream, CharacterRecord& record) {
  const size_t most = stream.reads() ? stream.bits_left() : 0;
  const size_t count = stream.Count(record.windows.size(), most);
  if (!stream.Charge(count * sizeof(WindowSpan))) return;
  record.windows.resize(count);
  for (WindowSpan& window : record.windows) {
    window.character = record.id;
    window.name = static_cast<int>(stream.Index(window.name, (*record.graph)->window_names.size()));
    window.from = stream.Float(window.from, 0, 0);
    window.to = stream.Float(window.to, 1, 0);
    stream.Require(window.from >= 0 && window.from <= window.to && window.to <= 1);
  }
}

// False if a reader lacks it.
bool CodeGraph(BitStream& stream, RecordCodec::Reader* reader, CharacterRecord& record) {
  const uint64_t key = stream.Bits(reader != nullptr ? 0 : GraphKey(*record.graph), 32);
  if (reader == nullptr || !stream.ok()) return stream.ok();
  const auto found = std::ranges::find(reader->graphs, key, GraphKey);
  reader->lacks_graph = found == reader->graphs.end();
  if (!reader->lacks_graph) record.graph = &*found;
  return stream.Require(!reader->lacks_graph);
}

}  // namespace

void CharacterRecord::CopyFrom(const Frame& frame, const CharacterFrame& character) {
  const Recipe recipe = frame.RecipeOf(character);
  const std::span<const WindowSpan> open = frame.WindowsOf(character.id);
  int capture_count = 0;
  for (const Op& op : recipe.ops) {
    if (op.form().subject == OpSubject::kCapture) {
      capture_count = std::max(capture_count, op.subject() + 1);
    }
  }
  id = character.id;
  graph = &frame.graphs[character.graph];
  placement = character.placement;
  lod = character.lod;
  jumps = character.jumps;
  ops.assign(recipe.ops.begin(), recipe.ops.end());
  captures.assign(recipe.captures, recipe.captures + capture_count);
  windows.assign(open.begin(), open.end());
}

void CharacterRecord::AppendTo(Frame& frame) const {
  const size_t index = frame.character_frames.size();
  frame.Resize(index + 1);
  RecipeStore& page = frame.PageOf(index);
  for (const Op& op : ops) page.Append(op);
  page.captures.insert(page.captures.end(), captures.begin(), captures.end());
  const Recipe recipe{page.ops().last(ops.size()),
                      page.captures.data() + (page.captures.size() - captures.size()),
                      static_cast<int>(lod)};
  frame.Set(index, id, frame.NameGraph(*graph), placement, recipe, jumps);
  frame.windows.insert(frame.windows.end(), windows.begin(), windows.end());
}

uint64_t CharacterRecord::Hash(uint64_t seed) const {
  seed = HashFloats(placement.rotation, HashFloats(placement.position, seed + lod));
  seed = HashText((*graph)->id(), seed);
  return HashText({reinterpret_cast<const char*>(ops.data()), ops.size() * sizeof(Op)}, seed);
}

void RecordCodec::Code(BitStream& stream, Reader* reader, const Frame& frame,
                       RecordBaseline baseline, CharacterRecord& record) {
  const bool has_baseline = baseline.character != nullptr;
  Age age;
  if (has_baseline) {
    earlier_.CopyFrom(*baseline.frame, *baseline.character);
    age = {frame.tick - baseline.frame->tick, frame.time - baseline.frame->time};
  }
  const bool writes_same_graph =
      has_baseline && reader == nullptr && (*record.graph)->id() == (*earlier_.graph)->id();
  const auto& [cut, at_start, at_end] = record.jumps;
  const bool only_moves =
      has_baseline &&
      stream.Flag(writes_same_graph && record.lod == earlier_.lod && !cut && !at_start && !at_end &&
                  record.windows.empty() && record.captures == earlier_.captures);
  if (only_moves || (has_baseline && stream.Flag(writes_same_graph))) {
    record.graph = earlier_.graph;
  } else if (CodeGraph(stream, reader, record)) {
    earlier_.ops.clear();
    earlier_.captures.clear();
  } else {
    return;
  }

  if (only_moves) {
    record.lod = earlier_.lod;
    record.jumps = {};
    record.windows.clear();
    record.captures = earlier_.captures;
  } else {
    record.lod = stream.Index(record.lod, (*record.graph)->lod_names.size());
    record.jumps = {stream.Flag(cut), stream.Flag(at_start), stream.Flag(at_end)};
    CodeWindows(stream, record);
    CodeCaptures(stream, reader, record);
  }
  CodePlacement(stream, has_baseline ? &earlier_.placement : nullptr, age, record.placement);
  stream.Charge(sizeof(CharacterFrame) + record.captures.size() * sizeof(CaptureHandle));
  CodeRecipe(stream, (*record.graph)->poses, record.captures.size(), earlier_.ops, age, record.ops);
  earlier_.captures.clear();
}

void RecordCodec::CodeCaptures(BitStream& stream, Reader* reader, CharacterRecord& record) {
  const std::vector<CaptureHandle>& known = earlier_.captures;
  record.captures.resize(stream.Count(record.captures.size(), kNoPose));
  captures_.Begin(earlier_.ops);
  for (CaptureHandle& capture : record.captures) {
    const size_t given = reader != nullptr ? 0 : std::ranges::find(known, capture) - known.begin();
    const size_t index = stream.Index(given, known.size() + 1);
    if (index < known.size()) {
      capture = known[index];
    } else {
      captures_.Code(stream, (*record.graph)->poses,
                     reader != nullptr ? &reader->captures : nullptr, capture);
    }
  }
}

}  // namespace posewire
