#include "common/preload.h"

#include <set>

#include "common/file.h"
#include "common/naming.h"
#include "core/base/messages.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr char kRigSuffix[] = ".rig.binpb";
constexpr char kGraphSuffix[] = ".graph.binpb";

// Returns how many there were.
template <typename Request>
absl::StatusOr<int> LoadAll(const std::set<std::string>& files, const char* suffix,
                            const std::function<absl::Status(const Request&)>& take) {
  int count = 0;
  for (const std::string& file : files) {
    if (!file.ends_with(suffix)) continue;
    POSEWIRE_ASSIGN_OR_RETURN(const std::string bytes, ReadWholeFile(file));
    Request request;
    if (!request.ParseFromString(bytes)) {
      return Failure(Reason::kMalformedMessage, "",
                     file + ": this is not a serialised " + std::string(request.GetTypeName()));
    }
    POSEWIRE_RETURN_IF_ERROR(InFile(file, CheckKnownFields(request)));
    POSEWIRE_RETURN_IF_ERROR(InFile(file, take(request)));
    ++count;
  }
  return count;
}

}  // namespace

absl::Status WritePreload(const std::filesystem::path& directory, const std::string& name,
                          const v1::Rig& rig, const v1::Graph& graph) {
  POSEWIRE_RETURN_IF_ERROR(CheckContentName("name", name));
  if (name.find('/') != std::string::npos) {
    return InvalidField("name", "becomes a file's name, so it cannot hold a \"/\"");
  }
  std::error_code cause;
  std::filesystem::create_directories(directory, cause);
  if (cause) return FileError("create", directory, cause);

  v1::CreateRigRequest rig_request;
  rig_request.set_name(name);
  *rig_request.mutable_rig() = rig;
  POSEWIRE_RETURN_IF_ERROR(
      ReplaceFile(directory / (name + kRigSuffix), rig_request.SerializeAsString()));
  v1::CreateGraphRequest graph_request;
  graph_request.set_name(name);
  graph_request.set_rig(name);
  *graph_request.mutable_graph() = graph;
  return ReplaceFile(directory / (name + kGraphSuffix), graph_request.SerializeAsString());
}

absl::Status ReadPreload(
    const std::filesystem::path& directory,
    const std::function<absl::Status(const v1::CreateRigRequest&)>& take_rig,
    const std::function<absl::Status(const v1::CreateGraphRequest&)>& take_graph) {
  std::set<std::string> files;
  std::error_code cause;
  for (std::filesystem::directory_iterator entry(directory, cause);
       entry != std::filesystem::directory_iterator(); entry.increment(cause)) {
    files.insert(entry->path());
  }
  if (cause) return FileError("list", directory, cause);
  POSEWIRE_ASSIGN_OR_RETURN(const int rigs, LoadAll(files, kRigSuffix, take_rig));
  POSEWIRE_ASSIGN_OR_RETURN(const int graphs, LoadAll(files, kGraphSuffix, take_graph));
  if (rigs + graphs > 0) return absl::OkStatus();
  return Failure(Reason::kNothingToPreload, "",
                 directory.string() + " has no *" + kRigSuffix + " or *" + kGraphSuffix + " file");
}

}  // namespace posewire
