#include "client/viewer/shot_log.h"

#include <algorithm>
#include <cstring>

#include "core/base/status.h"

namespace posewire::viewer {
namespace {

// A shot's bytes are this, its query and its result.
struct StoredShot {
  Shot::Header header;
  size_t query_size = 0;
};

// Gives the tick that the query is about.
template <typename Query>
double FillTick(Query* query, double latest) {
  if (!query->has_tick()) query->set_tick(latest);
  return query->tick();
}

}  // namespace

bool IsShot(const v1::Query& query) {
  return query.has_raycast() || query.has_sphere_sweep() || query.has_overlap() ||
         query.has_melee_sweep();
}

const google::protobuf::RepeatedPtrField<v1::Hit>& HitsOf(const v1::QueryResult& result) {
  if (result.has_sphere_sweep()) return result.sphere_sweep().hits();
  if (result.has_overlap()) return result.overlap().hits();
  return result.has_melee_sweep() ? result.melee_sweep().hits() : result.raycast().hits();
}

Shot MakeShot(const v1::Query& query, const v1::QueryResult& result, const HistoryView& history,
              TimePoint asked) {
  Shot shot{{.asked = asked}, query, result};
  double tick = 0;
  if (query.has_raycast()) tick = FillTick(shot.query.mutable_raycast(), asked.tick);
  if (query.has_sphere_sweep()) tick = FillTick(shot.query.mutable_sphere_sweep(), asked.tick);
  if (query.has_overlap()) tick = FillTick(shot.query.mutable_overlap(), asked.tick);
  shot.header.first_tick = shot.header.last_tick = tick;
  if (query.has_melee_sweep()) {
    v1::MeleeSweepQuery& sweep = *shot.query.mutable_melee_sweep();
    if (!sweep.has_to_tick()) sweep.set_to_tick(asked.tick);
    if (!sweep.has_from_tick()) {
      sweep.set_from_tick(std::max(sweep.to_tick() - 1, TimeOf(history.history().oldest()).tick));
    }
    tick = (HitsOf(result).empty() ? sweep.to_tick() : HitsOf(result)[0].tick()) -
           sweep.rewind_ticks();
    shot.header.first_tick = sweep.from_tick() - sweep.rewind_ticks();
    shot.header.last_tick = sweep.to_tick();
  }
  // The ticks of a query that failed may be anything.
  if (result.has_error()) shot.header.first_tick = shot.header.last_tick = tick = asked.tick;
  shot.header.at = history.Nearest(tick);
  return shot;
}

absl::Status ShotLog::Add(const Shot& shot) {
  const StoredShot stored{shot.header, shot.query.ByteSizeLong()};
  const std::string head(reinterpret_cast<const char*>(&stored), sizeof(stored));
  POSEWIRE_ASSIGN_OR_RETURN(
      const BlobStore::Key key,
      store_.Add(head + shot.query.SerializeAsString() + shot.result.SerializeAsString()));
  std::vector<Entry>& entries = by_time_[HitsOf(shot.result).empty() ? 0 : 1];
  const double seconds = shot.header.at.seconds;
  entries.insert(std::ranges::upper_bound(entries, seconds, {}, &Entry::seconds),
                 {seconds, size()});
  keys_.push_back(key);
  return absl::OkStatus();
}

absl::StatusOr<Shot> ShotLog::Get(size_t number) const {
  if (number >= size()) return InvalidField("shot", "there is no shot " + std::to_string(number));
  POSEWIRE_ASSIGN_OR_RETURN(const std::string bytes, store_.Get(keys_[number]));
  StoredShot stored;
  std::memcpy(&stored, bytes.data(), sizeof(stored));
  Shot shot{stored.header};
  if (shot.query.ParseFromString(bytes.substr(sizeof(stored), stored.query_size)) &&
      shot.result.ParseFromString(bytes.substr(sizeof(stored) + stored.query_size))) {
    return shot;
  }
  return absl::DataLossError("the viewer's temporary file is damaged");
}

void ShotLog::Truncate(size_t size) {
  keys_.resize(std::min(size, keys_.size()));
  for (std::vector<Entry>& entries : by_time_) {
    std::erase_if(entries, [&](const Entry& entry) { return entry.number >= size; });
  }
}

std::vector<size_t> ShotLog::Between(double from, double to, double spacing) const {
  std::vector<size_t> numbers;
  for (const std::vector<Entry>& entries : by_time_) {
    auto next = std::ranges::lower_bound(entries, from, {}, &Entry::seconds);
    while (next != entries.end() && next->seconds <= to) {
      numbers.push_back(next->number);
      next = std::ranges::upper_bound(next, entries.end(), next->seconds + spacing, {},
                                      &Entry::seconds);
    }
  }
  return numbers;
}

}  // namespace posewire::viewer
