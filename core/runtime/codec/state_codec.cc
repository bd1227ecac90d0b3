#include "core/runtime/codec/state_codec.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/runtime/base/hash.h"
#include "core/runtime/base/ranges.h"
#include "core/runtime/base/version.h"
#include "core/runtime/graph/montage_fields.h"

namespace posewire {
namespace {

// The first byte. It changes with the layout below.
constexpr uint64_t kStateTag = 0xC1;
constexpr int kStateKeyBits = 32;

// Covers all that gives the bytes their meaning.
uint32_t StateKeyOf(const CompiledGraph& graph) {
  uint64_t key = kBehaviourVersion;
  for (uint32_t i = 0; i < graph.layout.values.size(); ++i) {
    key = std::rotl(key, 1) ^ graph.layout.values[i].key;
  }
  return static_cast<uint32_t>(HashText(graph.id(), key));
}

// One bit if it is `usual`.
double CodeValue(BitStream& stream, double value, double usual, bool is_whole) {
  if (stream.Flag(std::bit_cast<uint64_t>(value) == std::bit_cast<uint64_t>(usual))) return usual;
  if (!is_whole) return stream.Double(value);
  const auto magnitude = static_cast<double>(
      stream.Count(static_cast<uint64_t>(std::abs(value)), static_cast<uint64_t>(kLargestCount)));
  return magnitude > 0 && stream.Flag(value < 0) ? -magnitude : magnitude;
}

void CodePlace(BitStream& stream, Vec3& position, Quat& rotation) {
  for (double* number :
       {&position.x, &position.y, &position.z, &rotation.x, &rotation.y, &rotation.z}) {
    *number = CodeValue(stream, *number, 0, false);
  }
  rotation.w = CodeValue(stream, rotation.w, 1, false);
  stream.Require(IsPlacement(position, rotation));
}

void CodeMontage(BitStream& stream, const CompiledGraph& graph, PlayingMontage& playing) {
  playing.montage = static_cast<int>(stream.Index(playing.montage, graph.montages.size()));
  if (!stream.ok()) return;
  ForEachField(graph, playing,
               [&]<typename T>(const std::string& /*name*/, T& value, double least, double most) {
                 const double number =
                     CodeValue(stream, static_cast<double>(value), 0, std::is_integral_v<T>);
                 if (stream.Require(number >= least && number <= most)) {
                   value = static_cast<T>(number);
                 }
               });
  playing.NoteLastTick();
}

}  // namespace

std::string_view StateCodec::Write(const Character& character) {
  writer_.Clear();
  writer_.Bits(kStateTag, 8);
  writer_.Bits(StateKeyOf(*character.graph), kStateKeyBits);
  copy_ = character;
  Code(writer_, nullptr, copy_);
  copy_.graph = nullptr;
  copy_.captures.clear();
  return writer_.Finish();
}

Result<Character> StateCodec::Read(std::string_view bytes, const Character& character,
                                   CaptureMaker& maker) {
  const auto damaged = [] {
    return Error{Reason::kInvalidField, "set_state.data",
                 "is damaged, or is not what a `character_state` query gave"};
  };
  std::optional<BitStream> stream = BitStream::Open(bytes);
  if (!stream || stream->Bits(0, 8) != kStateTag) return damaged();
  if (stream->Bits(0, kStateKeyBits) != StateKeyOf(*character.graph)) {
    return Error{Reason::kStateMismatch, "set_state.data",
                 "comes from another graph than this character's, or from another release"};
  }
  Character read{.id = character.id, .graph = character.graph};
  read.values.resize(character.values.size());
  read.captures.resize(character.captures.size());
  Code(*stream, &maker, read);
  if (!stream->AtEnd()) return damaged();
  return read;
}

void StateCodec::Code(BitStream& stream, CaptureMaker* maker, Character& character) {
  const CompiledGraph& graph = *character.graph;
  CodePlace(stream, character.position, character.rotation);
  character.local_human_player = stream.Flag(character.local_human_player);
  character.apply_root_motion = stream.Flag(character.apply_root_motion);
  character.lod = static_cast<int>(stream.Index(character.lod, graph.lod_names.size()));
  for (uint32_t i = 0; i < graph.layout.values.size(); ++i) {
    const FieldInfo& field = graph.layout.values[i];
    double& value = character.values[i];
    value = CodeValue(stream, value, field.spec.initial, !field.is_number);
    stream.Require(field.Allows(value));
  }
  character.montages.resize(stream.Count(character.montages.size(), kMaxPlayingMontages));
  for (PlayingMontage& playing : character.montages) CodeMontage(stream, graph, playing);
  captures_.Begin({});
  for (CaptureHandle& capture : character.captures) {
    if (stream.Flag(capture != nullptr)) captures_.Code(stream, graph.poses, maker, capture);
  }
}

}  // namespace posewire
