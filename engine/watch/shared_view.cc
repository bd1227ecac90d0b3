#include "engine/watch/shared_view.h"

#include <utility>

#include "core/base/status.h"

namespace posewire {
namespace {

// Further answers are given and not kept, so that many unlike watches cannot fill the memory.
constexpr size_t kMostKeptBytes = size_t{4} << 20;

}  // namespace

absl::StatusOr<SharedView::Answer> SharedView::Ask(const v1::Query& query) {
  std::string key = query.SerializeAsString();
  const MutexLock lock(mutex_);
  if (const auto known = answers_.find(key); known != answers_.end()) return known->second;
  absl::StatusOr<v1::QueryResult> result = view_.Ask(query);
  if (!result.ok() || result->has_error()) {
    v1::Error error = result.ok() ? result->error() : ToError(result.status());
    const size_t dot = error.field().rfind('.');
    error.set_field(dot == std::string::npos ? "" : error.field().substr(dot + 1));
    return FromError(error);
  }
  auto answer = std::make_shared<const v1::QueryResult>(*std::move(result));
  if (kept_bytes_ < kMostKeptBytes) {
    kept_bytes_ += key.size() + answer->ByteSizeLong();
    answers_.emplace(std::move(key), answer);
  }
  return answer;
}

}  // namespace posewire
