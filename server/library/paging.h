// Lists in pages. A token holds the last key given, so items may come and go between pages.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>

#include "absl/strings/escaping.h"
#include "core/base/status.h"

namespace posewire {

inline constexpr uint32_t kDefaultPageSize = 100;
inline constexpr uint32_t kLargestPageSize = 1000;

// Calls `add(key, value)` for the entries of the ordered map that are on the requested page, and
// sets the response's token.
template <typename Map, typename Request, typename Response, typename Add>
absl::Status FillPage(const Map& items, const Request& request, Response* response, Add add) {
  const std::string mark = "after:";
  std::string token = mark;
  if (!request.page_token().empty() &&
      (!absl::WebSafeBase64Unescape(request.page_token(), &token) || !token.starts_with(mark))) {
    return InvalidField("page_token", "is not the next_page_token of an earlier page");
  }
  uint32_t room =
      request.page_size() == 0 ? kDefaultPageSize : std::min(request.page_size(), kLargestPageSize);
  auto item = items.upper_bound(token.substr(mark.size()));
  for (; item != items.end() && room > 0; ++item, --room) add(item->first, item->second);
  if (item != items.end()) {
    response->set_next_page_token(absl::WebSafeBase64Escape(mark + std::prev(item)->first));
  }
  return absl::OkStatus();
}

}  // namespace posewire
