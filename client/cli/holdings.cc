#include "client/cli/holdings.h"

#include "core/base/names.h"

namespace posewire::cli {

absl::Status DeleteEach(const Arguments& arguments, const std::string& noun,
                        absl::Status (*remove)(Client&, const std::string& name)) {
  const std::unique_ptr<Client> client = OpenServer(arguments);
  absl::Status outcome;
  text::Json deleted = text::Json::array();
  for (const std::string& name : arguments.Texts("NAME")) {
    if (const absl::Status status = remove(*client, name); !status.ok()) {
      Conclude(status);
      outcome = AlreadyReported();
      if (absl::IsUnavailable(status)) break;
    } else if (arguments.json()) {
      deleted.push_back(name);
    } else {
      PrintLine("Deleted " + noun + " " + Quoted(name) + ".");
    }
  }
  if (arguments.json()) PrintJson({{"deleted", deleted}});
  return outcome;
}

}  // namespace posewire::cli
