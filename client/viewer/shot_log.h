// The hit queries that a session was asked, with the answers that it gave.
#pragma once

#include <array>
#include <vector>

#include "client/viewer/blob_store.h"
#include "client/viewer/history_view.h"

namespace posewire::viewer {

// A raycast, a sphere sweep, an overlap or a melee sweep.
struct Shot {
  struct Header {
    // The instant at which it met its targets, and the session's latest tick when it was asked.
    TimePoint at;
    TimePoint asked;
    // The ticks that it reads.
    double first_tick = 0;
    double last_tick = 0;
    // The user fired it in the viewer.
    bool clicked = false;
  };

  Header header;
  // With all its ticks filled in.
  v1::Query query;
  v1::QueryResult result;
};

bool IsShot(const v1::Query& query);

// Empty for any other kind of result.
const google::protobuf::RepeatedPtrField<v1::Hit>& HitsOf(const v1::QueryResult& result);

// `history` is what answered the query, and `asked` the tick that was then its newest.
Shot MakeShot(const v1::Query& query, const v1::QueryResult& result, const HistoryView& history,
              TimePoint asked);

// Shots are numbered from 0 in the order added. Each takes 24 bytes of memory. Not thread-safe.
class ShotLog {
 public:
  size_t size() const { return keys_.size(); }

  absl::Status Add(const Shot& shot);
  absl::StatusOr<Shot> Get(size_t number) const;

  // Drops those from that number on.
  void Truncate(size_t size);

  // The numbers of the shots between two times. Of hits that are under `spacing` seconds apart it
  // gives only the first, and likewise of misses.
  std::vector<size_t> Between(double from, double to, double spacing) const;

 private:
  struct Entry {
    double seconds = 0;
    size_t number = 0;
  };

  BlobStore store_;
  std::vector<BlobStore::Key> keys_;
  // The misses and the hits, each in order of time.
  std::array<std::vector<Entry>, 2> by_time_;
};

}  // namespace posewire::viewer
