#include "core/compiler/graph/montages.h"

#include <set>

#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/compiler/graph/character_fields.h"
#include "core/compiler/nodes/fade_stack.h"

namespace posewire {
namespace {

constexpr size_t kMostMontages = 4096;

// Compiles the sections of one montage.
class SectionReader {
 public:
  SectionReader(std::string path, const v1::Montage& message, UsedClips& clips, ClipSets& sets,
                const CompiledGraph& graph, Problems& problems)
      : path_(std::move(path)),
        message_(message),
        clips_(clips),
        sets_(sets),
        graph_(graph),
        problems_(problems) {}

  void Read(Montage& montage) {
    if (!problems_.CheckCount(path_ + ".sections", message_.sections_size(), kMaxSections)) return;
    for (int i = 0; i < message_.sections_size(); ++i) {
      problems_.Declare(PathOf(i) + ".name", "section", message_.sections(i).name(),
                        montage.section_names);
    }
    const std::vector<int> own = FindClips();
    if (own.empty()) return;
    montage.additive = graph_.clips[own.front()].additive;
    montage.variants.push_back({0, Cut(own, "", montage)});

    std::set<int> sets;
    for (const int clip : own) {
      for (const ClipReplacement& other : sets_.Of(graph_.clip_names[clip])) sets.insert(other.set);
    }
    for (const int set : sets) {
      std::vector<int> replaced = own;
      std::string field;
      for (int& clip : replaced) {
        const auto others = sets_.Of(graph_.clip_names[clip]);
        const auto other = std::ranges::find(others, set, &ClipReplacement::set);
        if (other == others.end()) continue;
        clip = clips_.UseInPlaceOf(clip, *other);
        field = other->field;
      }
      montage.variants.push_back({set, Cut(replaced, field, montage)});
    }
    Link(montage);
  }

 private:
  std::string PathOf(int section) const { return ItemPath(path_ + ".sections", section); }
  bool StartsClip(int section) const {
    return section == 0 || !message_.sections(section).clip().empty();
  }

  // By section; empty after a fault.
  std::vector<int> FindClips() {
    const bool first_has_own = !message_.sections().empty() && !message_.sections(0).clip().empty();
    if (first_has_own && !message_.clip().empty()) {
      problems_.Fail(path_ + ".clip", "is not played, since the first section has its own");
    }
    std::optional<int> clip = first_has_own ? 0 : clips_.Use(path_ + ".clip", message_.clip());
    std::vector<int> found;
    for (int i = 0; clip && i < std::max(message_.sections_size(), 1); ++i) {
      if (i > 0 ? StartsClip(i) : first_has_own) {
        clip = clips_.Use(PathOf(i) + ".clip", message_.sections(i).clip());
      }
      if (clip) found.push_back(*clip);
    }
    return clip ? found : std::vector<int>();
  }

  // `blamed` is the field of a set that put one of these clips there, if any did.
  std::vector<Montage::Section> Cut(const std::vector<int>& clips, const std::string& blamed,
                                    Montage& montage) {
    std::vector<Montage::Section> sections;
    for (int i = 0; i < std::ssize(clips); ++i) {
      const GraphClip& clip = graph_.clips[clips[i]];
      const Time start =
          message_.sections().empty() ? 0 : StartOf(i, clip.length, blamed, sections);
      if (!StartsClip(i)) sections.back().end = start;
      sections.push_back({clips[i], start, clip.length});
      if (montage.motion_bone == kNone) montage.motion_bone = clip.motion_bone;
      if (clip.additive != montage.additive ||
          (clip.motion_bone != kNone && clip.motion_bone != montage.motion_bone)) {
        problems_.Fail(blamed.empty() ? PathOf(i) + ".clip" : blamed,
                       "a montage's clips must be all additive or all whole, and take their root "
                       "motion from one bone");
      }
    }
    for (Montage::Section& section : sections) {
      const Time first_key = graph_.clips[section.clip].loop_start;
      if (section.start < first_key && first_key < section.end) {
        section.lead_in = first_key - section.start;
      }
    }
    return sections;
  }

  Time StartOf(int section, Time length, const std::string& blamed,
               const std::vector<Montage::Section>& earlier) {
    const double seconds = message_.sections(section).time();
    const std::string field = PathOf(section) + ".time";
    if (!blamed.empty()) {
      if (seconds < ToSeconds(length)) return seconds > 0 ? FromSeconds(seconds) : 0;
      problems_.Fail(blamed, "the clip ends before section " +
                                 Quoted(message_.sections(section).name()) + " of montage " +
                                 Quoted(message_.name()) + " starts");
      return 0;
    }
    const Time start = problems_.ClipTime(field, seconds, length);
    if (StartsClip(section) && start != 0) {
      problems_.Fail(field, section == 0 ? "the first section must start at 0"
                                         : "a section with a `clip` must start at 0");
    }
    if (start == length || (!StartsClip(section) && start <= earlier.back().start)) {
      problems_.Fail(field, "must be after the section before it, and before the clip's end");
    }
    return start;
  }

  void Link(Montage& montage) {
    for (int i = 0; i < message_.sections_size(); ++i) {
      int next = i + 1 < message_.sections_size() ? i + 1 : kNoSection;
      if (const v1::Montage::Section& section = message_.sections(i); section.has_next()) {
        next = section.next().empty() ? kNoSection
                                      : problems_
                                            .Find(PathOf(i) + ".next", "section", section.next(),
                                                  montage.section_names)
                                            .value_or(kNoSection);
      }
      for (Montage::Variant& variant : montage.variants) variant.sections[i].next = next;
    }
  }

  std::string path_;
  const v1::Montage& message_;
  UsedClips& clips_;
  ClipSets& sets_;
  const CompiledGraph& graph_;
  Problems& problems_;
};

}  // namespace

void CompileMontages(const v1::Graph& message, const Draft& draft, UsedClips& clips, ClipSets& sets,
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
    montage.blend_in = problems.Duration(path + ".blend_in", source.blend_in());
    montage.blend_out = problems.Duration(path + ".blend_out", source.blend_out());
    montage.easing = ToEasing(source.easing());
    montage.inertial = source.inertial();
    if (source.inertial() && source.blend_in() == 0) {
      problems.Fail(path + ".inertial", "needs a `blend_in` above 0");
    }
    if (const auto slot = problems.Find(path + ".slot", "slot node", source.slot(), slots)) {
      montage.slot = *graph.node_ids.Find(slots[*slot]);
      montage.group = draft.nodes[montage.slot].slot_group;
      GraphNode& node = graph.nodes[montage.slot];
      if (montage.inertial && node.inertia == kNone) node.inertia = AddInertia(node.id, graph);
    }
    montage.rate = source.has_rate() ? source.rate() : 1;
    problems.Check(CheckPositive("rate", montage.rate, kFastestMontageRate), path);
    montage.hold = source.hold();
    montage.when = Expression::Constant(1.0);
    if (source.has_when())
      montage.when = symbols.CompileNumber(path + ".when", source.when(), kNone);

    SectionReader(path, source, clips, sets, graph, problems).Read(montage);
    montage.full_root_motion = source.full_root_motion();
    if (montage.full_root_motion && !montage.variants.empty() && montage.motion_bone == kNone) {
      problems.Fail(path + ".full_root_motion", "needs a clip with `root_motion`");
    }
  }
}

}  // namespace posewire
