#include "engine/library/persistent_map.h"

#include <map>
#include <random>

#include "engine/library/missing_name.h"
#include "gtest/gtest.h"

namespace posewire {
namespace {

using Plain = std::map<std::string, int>;

Plain ItemsFrom(const PersistentMap<int>& map, const std::string& after) {
  Plain items;
  for (auto item = map.upper_bound(after); item != map.end(); ++item) {
    EXPECT_TRUE(items.empty() || items.rbegin()->first < item->first);
    items.insert(*item);
  }
  return items;
}

TEST(PersistentMap, ActsAsAMapWhoseCopiesStayAsTheyWere) {
  std::mt19937 random(1);
  const auto any_key = [&] { return std::to_string(random() % 60); };
  std::vector<std::pair<PersistentMap<int>, Plain>> versions(1);
  for (int change = 0; change < 1000; ++change) {
    auto [map, plain] = versions.back();
    if (const std::string key = any_key(); random() % 3 == 0) {
      map.Erase(key);
      plain.erase(key);
    } else {
      map.Set(key, change);
      plain[key] = change;
    }
    ASSERT_EQ(map.size(), plain.size());
    const std::string after = any_key();
    ASSERT_EQ(map.contains(after), plain.contains(after));
    ASSERT_EQ(ItemsFrom(map, after), Plain(plain.upper_bound(after), plain.end()));

    const auto& earlier = versions[random() % versions.size()];
    Plain patched = earlier.second;
    ASSERT_EQ(ItemsFrom(earlier.first, ""), patched);
    map.ForEachChangeSince(earlier.first, [&](const auto& key, const int* was, const int* is) {
      EXPECT_EQ(was != nullptr, patched.erase(key) == 1);
      if (is != nullptr) patched[key] = *is;
    });
    ASSERT_EQ(patched, plain);
    versions.emplace_back(map, plain);
  }
}

TEST(PersistentMap, OneChangeToALargeOneIsAllThatDiffers) {
  PersistentMap<int> map;
  for (int i = 0; i < 5000; ++i) map.Set(std::to_string(i), i);
  const PersistentMap<int> earlier = map;
  map.Set("new", 1);
  std::vector<std::string> changed;
  map.ForEachChangeSince(earlier, [&](const auto& key, auto, auto) { changed.push_back(key); });
  EXPECT_EQ(changed, std::vector<std::string>{"new"});
}

TEST(MissingName, InALargeMapIsComparedOnlyWithItsNeighbours) {
  Plain map = {{"lobby", 0}};
  EXPECT_EQ(MissingName("session", "hobby", map, 8),
            R"(no session "hobby"; did you mean "lobby"?)");
  for (int i = 0; i < 100; ++i) map["k" + std::to_string(i)] = i;
  EXPECT_EQ(MissingName("session", "lobbi", map, 8),
            R"(no session "lobbi"; did you mean "lobby"?)");
  EXPECT_EQ(MissingName("session", "hobby", map, 8), R"(no session "hobby")");
}

}  // namespace
}  // namespace posewire
