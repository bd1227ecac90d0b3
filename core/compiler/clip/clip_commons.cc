#include "core/compiler/clip/clip_commons.h"

#include <algorithm>
#include <string_view>

#include "core/runtime/base/hash.h"

namespace posewire {
namespace {

// An offset's scale is measured against the extent's, which therefore cannot be 0.
constexpr double kSmallestScaleExtent = 1e-6;

std::string_view BytesOf(std::span<const BlockFloats> rows) {
  return {reinterpret_cast<const char*>(rows.data()), rows.size_bytes()};
}

}  // namespace

uint32_t ConstantPool::Add(std::span<const BlockFloats> rows) {
  const auto end = static_cast<uint32_t>(rows_.size());
  const uint32_t first = firsts_.try_emplace(HashText(BytesOf(rows)), end).first->second;
  if (BytesOf(std::span(rows_).subspan(first)).starts_with(BytesOf(rows))) return first;
  rows_.insert(rows_.end(), rows.begin(), rows.end());
  return end;
}

std::vector<BlockFloats> ConstantPool::Finish() const {
  std::vector<BlockFloats> rows(rows_.size() + 1);
  std::ranges::copy(rows_, rows.begin());
  return rows;
}

void ClipCommons::Finish(PoseAssets& assets) const {
  assets.clip_constants = constants_.Finish();
  for (int slot = 0; slot < assets.layout.size(); ++slot) {
    const auto rest = [&](int part) { return VectorAt(assets.rest.data(), slot, part); };
    assets.extents.push_back(
        {std::max(whole_[slot].offset, Length(rest(kPosition))),
         std::max({whole_[slot].scale, LargestMagnitude(rest(kScale)), kSmallestScaleExtent})});
    assets.additive_inflation.offset += added_[slot].offset;
    assets.additive_inflation.scale *= added_[slot].scale;
  }
}

}  // namespace posewire
