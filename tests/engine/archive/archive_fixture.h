// Snapshots and recordings of short matches, and forgeries of them.
#pragma once

#include <functional>

#include "engine/archive/diff.h"
#include "engine/archive/framing.h"
#include "engine/archive/recording.h"
#include "engine/archive/snapshot.h"
#include "tests/support_server/child_process.h"
#include "tests/support_server/match.h"

namespace posewire::test {

class ArchiveTest : public testing::Test {
 protected:
  using SnapshotEdit = std::function<void(storage::v1::Snapshot&)>;

  ArchiveTest() { UploadWalker(client()); }

  Client& client() { return *client_; }
  std::filesystem::path Scratch(const std::string& name) const { return scratch_.path() / name; }

  std::filesystem::path Write(const std::string& name, const std::string& bytes) const {
    WriteFile(Scratch(name), bytes);
    return Scratch(name);
  }

  // Two walkers for eight ticks, with these commands at tick 5. Writes NAME.pwrec and NAME.pwsnap.
  void Play(const std::string& name, const std::string& fifth = "", const std::string& more = "") {
    Match match = Match::Create(client(), name, "recording: " + name + ", " + more);
    match.Step(Walkers(1, 2));
    match.Steps(3);
    match.Step(fifth, "queries: {pose: {character: 1, bones: head}}");
    match.Steps(3);
    Keep(match, name);
  }

  void Keep(const Match& match, const std::string& name) const {
    match.FinishRecording(Scratch(name + ".pwrec"));
    Write(name + ".pwsnap", match.Snapshot());
  }

  std::string Diff(const std::string& left, const std::string& right) const {
    const auto difference = Must(DiffFiles(Scratch(left), Scratch(right)));
    return difference ? Describe(*difference) : "the same";
  }

  // A copy of a snapshot, edited, with sound checksums.
  std::string ForgeSnapshot(const std::string& from, const SnapshotEdit& edit) const {
    storage::v1::Snapshot snapshot = Must(DecodeSnapshot(ReadFile(Scratch(from))));
    edit(snapshot);
    return Must(EncodeSnapshot(snapshot));
  }

  // Restores such a copy as the session `copy`.
  absl::StatusOr<v1::SessionInfo> Restore(const std::string& from, const SnapshotEdit& edit) {
    return client().RestoreSnapshot(Yaml("{session: copy, replace: true}"),
                                    ForgeSnapshot(from, edit));
  }

  // A copy of a recording with each record edited, and sound checksums.
  std::filesystem::path Forge(const std::string& from,
                              const std::function<void(storage::v1::Record&)>& edit) const {
    RecordingReader reader = Must(RecordingReader::Open(Scratch(from)));
    std::string bytes = ArchiveHeader(ArchiveKind::kRecording);
    for (storage::v1::Record record; Must(reader.Next(&record));) {
      edit(record);
      Must(AppendBlock(record, &bytes));
    }
    return Write("forged.pwrec", bytes);
  }

 private:
  ScratchDirectory scratch_;
  std::unique_ptr<Client> client_ = NewInProcessClient();
};

}  // namespace posewire::test
