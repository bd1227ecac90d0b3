#include "core/compiler/graph/montages.h"

#include "core/base/messages.h"

namespace posewire {
namespace {

constexpr size_t kMostMontages = 4096;

void ReadSections(const std::string& path, const v1::Montage& message, Time length,
                  Montage& montage, Problems& problems) {
  const std::string list = path + ".sections";
  if (message.sections().empty() ||
      !problems.CheckCount(list, message.sections_size(), kMaxSections)) {
    montage.sections.push_back({0, length});
    return;
  }
  for (int i = 0; i < message.sections_size(); ++i) {
    const v1::Montage::Section& section = message.sections(i);
    const std::string field = ItemPath(list, i);
    problems.Declare(field + ".name", "section", section.name(), montage.section_names);
    const Time start = problems.ClipTime(field + ".time", section.time(), length);
    if (i == 0 && start != 0) problems.Fail(field + ".time", "the first section must start at 0");
    if (start == length || (i > 0 && start <= montage.sections.back().start)) {
      problems.Fail(field + ".time",
                    "must be after the section before it, and before the clip's end");
    }
    if (i > 0) montage.sections.back().end = start;
    montage.sections.push_back(
        {start, length, i + 1 < message.sections_size() ? i + 1 : kNoSection});
  }
  for (int i = 0; i < message.sections_size(); ++i) {
    if (!message.sections(i).has_next()) continue;
    const std::string& next = message.sections(i).next();
    montage.sections[i].next =
        next.empty()
            ? kNoSection
            : problems.Find(ItemPath(list, i) + ".next", "section", next, montage.section_names)
                  .value_or(kNoSection);
  }
}

}  // namespace

void CompileMontages(const v1::Graph& message, const Draft& draft, UsedClips& clips,
                     Symbols& symbols, CompiledGraph& graph, Problems& problems) {
  if (!problems.CheckCount("montages", message.montages_size(), kMostMontages)) return;
  NameTable slots;
  for (int node = 0; node < graph.node_ids.size(); ++node) {
    if (draft.nodes[node].is_slot()) slots.Add(graph.node_ids[node]);
  }
  for (int i = 0; i < message.montages_size(); ++i) {
    const v1::Montage& source = message.montages(i);
    const std::string path = ItemPath("montages", i);
    if (!problems.Declare(path + ".name", "montage", source.name(), graph.montage_names)) continue;
    Montage& montage = graph.montages.emplace_back();
    montage.name = source.name();
    if (const auto slot = problems.Find(path + ".slot", "slot node", source.slot(), slots)) {
      montage.slot = *graph.node_ids.Find(slots[*slot]);
      montage.group = draft.nodes[montage.slot].slot_group;
    }
    montage.blend_in = problems.Duration(path + ".blend_in", source.blend_in());
    montage.blend_out = problems.Duration(path + ".blend_out", source.blend_out());
    montage.rate = source.has_rate() ? source.rate() : 1;
    problems.Check(CheckPositive("rate", montage.rate, kFastestMontageRate), path);
    montage.hold = source.hold();
    montage.when = Expression::Constant(1.0);
    if (source.has_when())
      montage.when = symbols.CompileNumber(path + ".when", source.when(), kNone);
    if (const std::optional<int> clip = clips.Use(path + ".clip", source.clip())) {
      montage.clip = *clip;
      ReadSections(path, source, graph.clips[*clip].length, montage, problems);
      const Time first_key = graph.clips[*clip].loop_start;
      for (Montage::Section& section : montage.sections) {
        if (section.start < first_key && first_key < section.end) {
          section.lead_in = first_key - section.start;
        }
      }
    }
  }
}

}  // namespace posewire
