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

inline constexpr char kPageTokenMark[] = "after:";

// The key that the requested page's entries come after.
template <typename Request>
absl::StatusOr<std::string> PageStart(const Request& request) {
  std::string token = kPageTokenMark;
  if (!request.page_token().empty() &&
      (!absl::WebSafeBase64Unescape(request.page_token(), &token) ||
       !token.starts_with(kPageTokenMark))) {
    return InvalidField("page_token", "is not the next_page_token of an earlier page");
  }
  return token.substr(std::size(kPageTokenMark) - 1);
}

template <typename Request>
uint32_t PageSize(const Request& request) {
  return request.page_size() == 0 ? kDefaultPageSize
                                  : std::min(request.page_size(), kLargestPageSize);
}

// Calls `add(key, value)` for the entries of the ordered map that are on the requested page, and
// sets the response's token.
template <typename Map, typename Request, typename Response, typename Add>
absl::Status FillPage(const Map& items, const Request& request, Response* response, Add add) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string start, PageStart(request));
  uint32_t room = PageSize(request);
  auto item = items.upper_bound(start);
  const std::string* last = &start;
  for (; item != items.end() && room > 0; ++item, --room) {
    last = &item->first;
    add(item->first, item->second);
  }
  if (item != items.end()) {
    response->set_next_page_token(absl::WebSafeBase64Escape(kPageTokenMark + *last));
  }
  return absl::OkStatus();
}

}  // namespace posewire
