#include "client/viewer/recording_backend.h"

#include <mutex>

#include "client/viewer/encode.h"

namespace posewire::viewer {
namespace {

class RecordingBackend final : public Backend {
 public:
  RecordingBackend(std::unique_ptr<RecordingIndex> index, Overview overview)
      : overview_(std::move(overview)), index_(std::move(index)) {}

  Overview Describe() override { return overview_; }

  absl::Status Look(const Focus& focus, Looker look) override {
    const std::lock_guard lock(mutex_);
    if (focus.shot) {
      POSEWIRE_ASSIGN_OR_RETURN(const Shot shot, index_->shots().Get(*focus.shot));
      POSEWIRE_RETURN_IF_ERROR(index_->Load(shot.header.first_tick, shot.header.asked.tick));
    } else {
      const double tick = focus.seconds ? index_->TickNear(*focus.seconds)
                                        : focus.tick.value_or(index_->last().tick);
      POSEWIRE_RETURN_IF_ERROR(index_->Load(tick, tick));
    }
    return look({index_->history(), index_->shots(), index_->first(), index_->last()});
  }

  absl::StatusOr<KnownGraph> FindGraph(const std::string& id) override {
    const std::lock_guard lock(mutex_);
    return index_->FindGraph(id);
  }

  // Each page plays it for itself.
  absl::Status Drive(const Transport& /*transport*/) override { return OnlyWatching(); }

 private:
  const Overview overview_;
  std::mutex mutex_;
  const std::unique_ptr<RecordingIndex> index_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Backend>> OpenRecordingBackend(
    const std::filesystem::path& path, std::span<const ImportedRig> skins,
    const RecordingIndex::Progress& progress) {
  auto index = std::make_unique<RecordingIndex>();
  POSEWIRE_RETURN_IF_ERROR(index->Read(path, progress));
  Overview overview{
      .kind = ArchiveKindOf(path) == ArchiveKind::kSnapshot ? "snapshot" : "recording",
      .title = path.filename().string(),
      .notes = index->notes(),
      .skins = SkinsText(skins)};
  return std::make_unique<RecordingBackend>(std::move(index), std::move(overview));
}

}  // namespace posewire::viewer
