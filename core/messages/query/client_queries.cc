// Queries whose answers are bytes for the runtime on a player's machine.

#include "core/base/status.h"
#include "core/messages/query/answers.h"

namespace posewire {
namespace {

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
  POSEWIRE_ASSIGN_OR_RETURN(const std::string_view packet, ToStatusOr(context.scratch.packets.Write(
                                                               context.runtime.history, request)));
  return WriteBytes(packet, context, out->mutable_data());
}

absl::Status Answer(const v1::CharacterStateQuery& query, ReplyContext& context,
                    v1::CharacterState* out) {
  POSEWIRE_ASSIGN_OR_RETURN(const Character* character, ToStatusOr(context.session->FindState(
                                                            query.character(), TickOf(query))));
  return WriteBytes(context.scratch.states.Write(*character), context, out->mutable_data());
}

}  // namespace posewire
