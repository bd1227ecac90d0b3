// Files as earlier and later releases would write them.
#include <algorithm>

#include "engine/archive/replay.h"
#include "tests/engine/archive/archive_fixture.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

using OtherReleases = ArchiveTest;

constexpr char kOtherHash[] = "0123456789abcdef";

void MakeEarlier(storage::v1::Snapshot& snapshot) {
  snapshot.set_behavior_version(kBehaviourVersion - 1);
  snapshot.set_hash(kOtherHash);
}

// Its hashes part from this release's at tick 3.
void MakeRecordEarlier(storage::v1::Record& record) {
  if (record.has_snapshot()) MakeEarlier(*record.mutable_snapshot());
  if (record.step().tick() >= 3) record.mutable_step()->set_hash(kOtherHash);
}

auto& PresentCharacters(storage::v1::Snapshot& snapshot) {
  return *snapshot.mutable_state()->mutable_frames()->rbegin()->mutable_characters();
}

TEST_F(OtherReleases, ASnapshotOfAnEarlierBehaviourGoesOnAndSaysSo) {
  Play("a");
  EXPECT_EQ(Must(Restore("a.pwsnap", MakeEarlier)).earlier_behavior_version(),
            kBehaviourVersion - 1);
  Match copy(client(), "copy");
  EXPECT_EQ(copy.Steps(2), Match(client(), "a").Steps(2));
  EXPECT_TRUE(copy.Info().has_earlier_behavior_version());
  EXPECT_FALSE(Must(Restore("a.pwsnap", [](auto&) {})).has_earlier_behavior_version());

  Write("earlier.pwsnap", ForgeSnapshot("a.pwsnap", MakeEarlier));
  EXPECT_EQ(Diff("a.pwsnap", "earlier.pwsnap"), "the same");
}

TEST_F(OtherReleases, AnEarlierBehaviourIsStillCheckedForRange) {
  Play("a");
  const auto far_away = [](storage::v1::Snapshot& snapshot) {
    MakeEarlier(snapshot);
    PresentCharacters(snapshot)[0].set_position(0, 1e30);
  };
  EXPECT_THAT(Outcome(Restore("a.pwsnap", far_away)), HasSubstr("INVALID_SNAPSHOT"));
}

TEST_F(OtherReleases, ARecordingOfAnEarlierBehaviourReplaysToItsEndAndSaysWhereItDiffers) {
  Play("a");
  const ReplaySummary own = Must(Replay(Scratch("a.pwrec")));
  EXPECT_EQ(own.earlier_behavior_version, std::nullopt);

  const ReplaySummary earlier = Must(Replay(Forge("a.pwrec", MakeRecordEarlier)));
  EXPECT_EQ(earlier.earlier_behavior_version, kBehaviourVersion - 1);
  EXPECT_EQ(earlier.first_differing_tick, 3);
  EXPECT_EQ(earlier.steps, 8);
  EXPECT_EQ(earlier.hash, own.hash);
}

TEST_F(OtherReleases, DiffLooksPastBehaviourVersionsToTheInputThatDiffered) {
  Play("a");
  Play("b", "{character: 2, set: {speed: 0.5}}");
  Forge("a.pwrec", MakeRecordEarlier);
  EXPECT_THAT(Diff("forged.pwrec", "b.pwrec"), StartsWith("tick 5, character 2"));
  EXPECT_THAT(Diff("forged.pwrec", "a.pwrec"), HasSubstr(R"(field "behavior_version")"));
}

TEST_F(OtherReleases, ALaterBehaviourIsRefusedAndReplacesNothing) {
  Play("a");
  const std::string hash = Must(Restore("a.pwsnap", [](auto&) {})).hash();
  const auto make_later = [](storage::v1::Snapshot& snapshot) {
    snapshot.set_behavior_version(kBehaviourVersion + 1);
    snapshot.set_written_by("9.1.0");
  };
  const auto too_new =
      AllOf(StartsWith("FAILED_PRECONDITION BEHAVIOR_TOO_NEW"), HasSubstr("9.1.0"));
  EXPECT_THAT(Outcome(Restore("a.pwsnap", make_later)), too_new);
  EXPECT_EQ(Match(client(), "copy").Info().hash(), hash);
  EXPECT_THAT(Outcome(Replay(Forge("a.pwrec",
                                   [&](storage::v1::Record& record) {
                                     if (record.has_snapshot()) {
                                       make_later(*record.mutable_snapshot());
                                     }
                                   }))),
              too_new);
}

TEST_F(OtherReleases, AFieldThatTheStateLacksHasItsInitialValue) {
  Play("a");
  const auto keep_only_changed = [](storage::v1::Snapshot& snapshot) {
    auto& fields = *snapshot.mutable_state()->mutable_graphs(0)->mutable_fields();
    auto& characters = PresentCharacters(snapshot);
    const int before = fields.size();
    for (int i = before - 1; i >= 0; --i) {
      const auto changed = [&](const auto& character) {
        return character.values(i) != fields[i].initial();
      };
      if (std::ranges::any_of(characters, changed)) continue;
      fields.DeleteSubrange(i, 1);
      for (auto& character : characters) character.mutable_values()->ExtractSubrange(i, 1, nullptr);
    }
    EXPECT_LT(fields.size(), before);
  };
  Must(Restore("a.pwsnap", keep_only_changed));
  EXPECT_EQ(Match(client(), "copy").Steps(2), Match(client(), "a").Steps(2));
  Write("fewer.pwsnap", ForgeSnapshot("a.pwsnap", keep_only_changed));
  EXPECT_EQ(Diff("a.pwsnap", "fewer.pwsnap"), "the same");
}

TEST_F(OtherReleases, AFieldThatTheGraphLacksIsPassedOverOnlyWhileItIsUnused) {
  Play("a");
  const auto with_extra = [&](int64_t value) {
    return Outcome(Restore("a.pwsnap", [&](storage::v1::Snapshot& snapshot) {
      storage::v1::GraphNames& names = *snapshot.mutable_state()->mutable_graphs(0);
      ParseRequestYaml("{node: walk, name: stride, initial: 4}", names.add_fields());
      ParseRequestYaml("{node: walk, name: last_pose}", names.add_capture_slots());
      for (storage::v1::Character& character : PresentCharacters(snapshot)) {
        character.add_values(value);
        character.add_captures(0);
      }
    }));
  };
  EXPECT_EQ(with_extra(4), "OK");
  EXPECT_THAT(with_extra(5), HasSubstr(R"(the graph has no field "stride" of node "walk")"));
}

TEST_F(OtherReleases, HistoryFindsClipsByNameHoweverTheyWereNumbered) {
  Play("a", "{character: 1, play_montage: {name: wave}}");
  const auto renumber = [](storage::v1::Snapshot& snapshot) {
    auto& clips = *snapshot.mutable_state()->mutable_graphs(0)->mutable_clips();
    clips.Add("pruned_here");
    std::reverse(clips.pointer_begin(), clips.pointer_end());
    // This graph's only subjects are clips.
    for (storage::v1::Frame& frame : *snapshot.mutable_state()->mutable_frames()) {
      for (uint32_t& clip : *frame.mutable_appearances()->mutable_subjects()) {
        clip = clips.size() - 1 - clip;
      }
    }
  };
  Must(Restore("a.pwsnap", renumber));
  const auto past_pose = [&](const std::string& session) {
    const Yaml query = Match(client(), session).With("queries: {pose: {character: 1, tick: 6.5}}");
    return Must(client().Query(query)).results(0).pose().DebugString();
  };
  EXPECT_THAT(past_pose("a"), HasSubstr("arm"));
  EXPECT_EQ(past_pose("copy"), past_pose("a"));

  EXPECT_THAT(Outcome(Restore("a.pwsnap",
                              [](storage::v1::Snapshot& snapshot) {
                                for (std::string& clip :
                                     *snapshot.mutable_state()->mutable_graphs(0)->mutable_clips())
                                  clip += "2";
                              })),
              HasSubstr("the graph has no clip"));
}

}  // namespace
}  // namespace posewire::test
