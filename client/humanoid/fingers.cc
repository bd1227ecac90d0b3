#include "client/humanoid/fingers.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace posewire {
namespace {

using Chain = std::vector<int>;

// The unbranched runs of two or more joints that end the hand's branches.
std::vector<Chain> FingerChains(const Armature& armature, std::span<const BoneName> names,
                                int hand) {
  std::vector<Chain> chains;
  std::vector<int> pending = armature.children[hand];
  while (!pending.empty()) {
    Chain chain;
    std::vector<int> next = {pending.back()};
    pending.pop_back();
    while (next.size() == 1 && !names[next[0]].helper) {
      chain.push_back(next[0]);
      next = armature.children[next[0]];
      std::erase_if(next, [&](int bone) { return names[bone].helper; });
    }
    if (next.size() > 1) {
      pending.insert(pending.end(), next.begin(), next.end());
    } else if (chain.size() >= 2) {
      chains.push_back(std::move(chain));
    }
  }
  return chains;
}

std::optional<size_t> NamedFinger(const Chain& chain, std::span<const BoneName> names) {
  for (const int bone : chain) {
    const auto* finger = std::ranges::find(kFingers, names[bone].part);
    if (finger != kFingers.end()) return finger - kFingers.begin();
  }
  return std::nullopt;
}

// Leaves out a bone within the palm, which is much longer than the next, and any past the third.
Chain Phalanges(Chain chain, std::span<const BoneName> names, const BodyShape& shape, bool thumb) {
  const auto length = [&](int i) { return Length(shape.at(chain[i + 1]) - shape.at(chain[i])); };
  if (!thumb && chain.size() >= 3 &&
      (names[chain[0]].part == "palm" || (chain.size() >= 4 && length(0) > 1.5 * length(1)))) {
    chain.erase(chain.begin());
  }
  chain.resize(std::min<size_t>(chain.size(), 3));
  return chain;
}

}  // namespace

std::array<std::vector<int>, 5> FindFingers(const Armature& armature,
                                            std::span<const BoneName> names, const BodyShape& shape,
                                            int hand) {
  std::array<Chain, 5> fingers;
  std::vector<Chain> unnamed;
  for (Chain& chain : FingerChains(armature, names, hand)) {
    // CMU's one finger is a stand-in for the whole hand, and holds noise.
    if (names[chain[0]].part == "finger" && NamedFinger(chain, names)) continue;
    if (const std::optional<size_t> finger = NamedFinger(chain, names)) {
      fingers[*finger] = Phalanges(std::move(chain), names, shape, *finger == 0);
    } else {
      unnamed.push_back(std::move(chain));
    }
  }
  if (!fingers[1].empty() || unnamed.empty()) return fingers;

  const auto sort_from = [&](int bone) {
    std::ranges::stable_sort(unnamed, {}, [&](const Chain& chain) {
      return Length(shape.at(Phalanges(chain, names, shape, false)[0]) - shape.at(bone));
    });
  };
  if (fingers[0].empty()) {
    if (unnamed.size() < 2) return fingers;
    sort_from(hand);
    fingers[0] = Phalanges(unnamed[0], names, shape, true);
    unnamed.erase(unnamed.begin());
  }
  sort_from(fingers[0][1]);
  for (size_t i = 0; i < unnamed.size() && i + 1 < fingers.size(); ++i) {
    if (fingers[i + 1].empty()) fingers[i + 1] = Phalanges(unnamed[i], names, shape, false);
  }
  return fingers;
}

}  // namespace posewire
