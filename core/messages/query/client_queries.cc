// Queries whose answers are bytes for the runtime on a player's machine.

#include "core/base/status.h"
#include "core/messages/query/answers.h"

namespace posewire {
namespace {

// In WorkMeter's units, for one character at one tick.
constexpr uint64_t kWorkOfRecord = 50;

std::span<const uint64_t> SpanOf(const google::protobuf::RepeatedField<uint64_t>& ids) {
  return {ids.data(), static_cast<size_t>(ids.size())};
}

absl::Status WriteBytes(std::string_view bytes, ReplyContext& context, std::string* out) {
  POSEWIRE_RETURN_IF_ERROR(context.Reserve(bytes.size()));
  out->assign(bytes);
  return absl::OkStatus();
}

}  // namespace

absl::Status Answer(const v1::PosePacketQuery& query, ReplyContext& context, v1::PosePacket* out) {
  PacketRequest request{.characters = SpanOf(query.characters()),
                        .everyone = query.everyone(),
                        .new_characters = SpanOf(query.new_characters()),
                        .every_tick = query.every_tick(),
                        .events = query.events(),
                        .tick = TickOf(query)};
  if (query.has_baseline_tick()) request.baseline_tick = query.baseline_tick();
  PacketWriter& writer = context.scratch.packets;
  const absl::StatusOr<std::string_view> packet =
      ToStatusOr(writer.Write(context.runtime.history, request));
  // Counted afterwards, since a packet's own limit bounds it.
  POSEWIRE_RETURN_IF_ERROR(context.Spend(kWorkOfRecord * writer.records()));
  return packet.ok() ? WriteBytes(*packet, context, out->mutable_data()) : packet.status();
}

absl::Status Answer(const v1::CharacterStateQuery& query, ReplyContext& context,
                    v1::CharacterState* out) {
  POSEWIRE_ASSIGN_OR_RETURN(const Character* character, ToStatusOr(context.session->FindState(
                                                            query.character(), TickOf(query))));
  return WriteBytes(context.scratch.states.Write(*character), context, out->mutable_data());
}

}  // namespace posewire
