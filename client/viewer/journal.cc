#include "client/viewer/journal.h"

#include <algorithm>

#include "client/viewer/encode.h"
#include "core/runtime/history/history.h"

namespace posewire::viewer {
namespace {

constexpr size_t kMostUpdates = History::kMaxFrames;
constexpr size_t kMostUpdateBytes = size_t{16} << 20U;
constexpr size_t kMostInspectionBytes = size_t{64} << 20U;

}  // namespace

void Journal::Clear() {
  const uint64_t epoch = epoch_ + 1;
  const uint64_t next_update = first_update_ + updates_.size();
  *this = {};
  epoch_ = epoch;
  first_update_ = next_update;
}

void Journal::Add(const v1::WatchResponse& update) {
  while (update.has_rewound_to() && !inspections_.empty() &&
         inspections_.back().tick > update.rewound_to()) {
    inspection_bytes_ -= inspections_.back().bytes.size();
    inspections_.pop_back();
  }
  update_bytes_ += updates_.emplace_back(MessageJsonText(update)).size();
  while (updates_.size() > kMostUpdates ||
         (update_bytes_ > kMostUpdateBytes && updates_.size() > 1)) {
    update_bytes_ -= updates_.front().size();
    updates_.pop_front();
    ++first_update_;
  }
}

text::Json Journal::UpdatesJson(uint64_t first) const {
  const uint64_t next = first_update_ + updates_.size();
  const auto count = static_cast<ptrdiff_t>(next - std::clamp(first, first_update_, next));
  text::Json wanted = text::Json::array();
  for (auto update = updates_.end() - count; update != updates_.end(); ++update) {
    wanted.push_back(text::Json::parse(*update));
  }
  return {{"next", next}, {"updates", std::move(wanted)}};
}

void Journal::Add(const v1::Inspection& inspection) {
  inspections_.push_back(
      {inspection.tick(), inspection.character(), inspection.SerializeAsString()});
  inspection_bytes_ += inspections_.back().bytes.size();
  while (inspection_bytes_ > kMostInspectionBytes) {
    inspection_bytes_ -= inspections_.front().bytes.size();
    inspections_.pop_front();
  }
}

std::optional<v1::Inspection> Journal::InspectionAt(uint64_t character, uint64_t tick) const {
  const auto found = std::find_if(inspections_.rbegin(), inspections_.rend(), [&](const auto& at) {
    return at.character == character && at.tick <= tick;
  });
  v1::Inspection inspection;
  if (found == inspections_.rend() || !inspection.ParseFromString(found->bytes)) {
    return std::nullopt;
  }
  return inspection;
}

}  // namespace posewire::viewer
