#include "client/cli/transfers.h"

#include "client/cli/console.h"
#include "client/text/source_text.h"
#include "core/base/status.h"

namespace posewire::cli {

absl::StatusOr<uint64_t> SaveSnapshotTo(Client& client, const std::string& session,
                                        OutputFile* file) {
  v1::SaveSnapshotRequest request;
  request.set_session(session);
  POSEWIRE_ASSIGN_OR_RETURN(const std::string bytes, client.SaveSnapshot(request));
  POSEWIRE_RETURN_IF_ERROR(file->Write(bytes));
  POSEWIRE_RETURN_IF_ERROR(file->Commit());
  return bytes.size();
}

absl::StatusOr<uint64_t> DownloadRecordingTo(Client& client, const std::string& recording,
                                             OutputFile* file) {
  v1::DownloadRecordingRequest request;
  request.set_recording(recording);
  uint64_t size = 0;
  const ChunkSink write = [&](std::string_view data, uint64_t total) {
    POSEWIRE_RETURN_IF_ERROR(KeepGoing());
    size += data.size();
    ShowProgress("Downloading", size, total);
    return file->Write(data);
  };
  POSEWIRE_RETURN_IF_ERROR(client.DownloadRecording(request, write));
  POSEWIRE_RETURN_IF_ERROR(file->Commit());
  return size;
}

absl::StatusOr<v1::SessionInfo> RestoreSnapshotFrom(Client& client,
                                                    const v1::RestoreSnapshotRequest& request,
                                                    const std::filesystem::path& path) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string bytes, text::ReadBytes(path));
  absl::StatusOr<v1::SessionInfo> session = client.RestoreSnapshot(request, bytes);
  if (session.ok() || absl::IsUnavailable(session.status())) return session;
  return absl::Status(session.status().code(),
                      path.string() + ": " + std::string(session.status().message()));
}

}  // namespace posewire::cli
