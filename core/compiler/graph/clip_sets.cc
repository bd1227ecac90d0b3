#include "core/compiler/graph/clip_sets.h"

#include "core/base/names.h"

namespace posewire {

ClipSets::ClipSets(const v1::Graph& message, ClipCatalog& catalog, Symbols& symbols,
                   CompiledGraph& graph, Problems& problems)
    : catalog_(catalog), problems_(problems) {
  constexpr size_t kMostSets = 64;
  constexpr size_t kMostReplacements = 1024;
  if (!problems.CheckCount("clip_sets", message.clip_sets_size(), kMostSets)) return;
  NameTable names;
  for (int index = 0; index < message.clip_sets_size(); ++index) {
    const v1::ClipSet& set = message.clip_sets(index);
    const std::string path = ItemPath("clip_sets", index);
    problems.Declare(path + ".name", "clip set", set.name(), names);
    const Field<double> weight{graph.layout.values.Add({"", "clip_set." + set.name()}, true, {})};
    graph.clip_sets.push_back({symbols.CompileNumber(path + ".when", set.when(), kNone),
                               problems.Duration(path + ".blend_time", set.blend_time()), weight});
    if (!problems.CheckCount(path + ".clips", set.clips_size(), kMostReplacements)) continue;

    for (int i = 0; i < set.clips_size(); ++i) {
      const std::string field = ItemPath(path + ".clips", i);
      const std::optional<int> original = catalog.Find(field + ".replace", set.clips(i).replace());
      if (!catalog.Find(field + ".with", set.clips(i).with()) || !original) continue;
      std::vector<ClipReplacement>& known = replaced_[*original].replacements;
      if (!known.empty() && known.front().set == index) {
        problems.Fail(field + ".replace", "this set already replaces that clip");
        continue;
      }
      known.insert(known.begin(), {index, weight, set.clips(i).with(), field});
    }
  }
}

std::span<const ClipReplacement> ClipSets::Of(const std::string& clip) {
  const auto found = replaced_.find(FindName(catalog_.names(), clip).value_or(kNone));
  if (found == replaced_.end()) return {};
  found->second.played = true;
  return found->second.replacements;
}

void ClipSets::WarnOfUnused() {
  for (const auto& [clip, replaced] : replaced_) {
    if (replaced.played) continue;
    problems_.Warn(replaced.replacements.back().field, "no node or montage names " +
                                                           Quoted(catalog_.names()[clip]) +
                                                           ", so replacing it has no effect");
  }
}

}  // namespace posewire
