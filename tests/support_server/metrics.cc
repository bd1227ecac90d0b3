#include "tests/support_server/metrics.h"

#include <curl/curl.h>

#include <memory>

#include "gtest/gtest.h"

namespace posewire::test {

std::string Scrape(const std::string& address) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(),
                                                                 curl_easy_cleanup);
  std::string page;
  const curl_write_callback append = [](char* data, size_t, size_t count, void* out) {
    static_cast<std::string*>(out)->append(data, count);
    return count;
  };
  curl_easy_setopt(curl.get(), CURLOPT_URL, ("http://" + address + "/metrics").c_str());
  curl_easy_setopt(curl.get(), CURLOPT_NOPROXY, "*");
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, append);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &page);
  EXPECT_EQ(curl_easy_perform(curl.get()), CURLE_OK);
  return page;
}

double Sample(const std::string& page, const std::string& series) {
  const size_t line = page.find("\n" + series + " ");
  return line == std::string::npos ? -1 : std::stod(page.substr(line + series.size() + 2, 32));
}

}  // namespace posewire::test
