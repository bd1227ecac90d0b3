#include "client/cli/credentials.h"

#include <unistd.h>

#include <filesystem>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "client/cli/environment.h"
#include "client/cli/exit_status.h"
#include "client/cli/options.h"
#include "core/base/status.h"
#include "wire/secret_file.h"

namespace posewire::cli {
namespace {

bool IsOnThisMachine(const std::string& address) {
  const std::string host = address.substr(0, address.rfind(':'));
  return host == "127.0.0.1" || host == "localhost" || host == "[::1]";
}

// Beside a server, as in its container, the token that it made. No other machine is sent it.
absl::StatusOr<std::string> DefaultTokenFile(const std::string& address) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string data_dir, Variable("POSEWIRE_DATA_DIR"));
  const std::string file = std::filesystem::path(data_dir) / kDefaultTokenFile;
  const bool usable =
      !data_dir.empty() && IsOnThisMachine(address) && access(file.c_str(), R_OK) == 0;
  return usable ? file : "";
}

absl::StatusOr<std::string> ReadToken(const std::string& file_flag, const std::string& address) {
  if (file_flag.empty()) {
    POSEWIRE_ASSIGN_OR_RETURN(const std::string token, Variable("POSEWIRE_TOKEN"));
    if (!token.empty()) return std::string(absl::StripAsciiWhitespace(token));
  }
  POSEWIRE_ASSIGN_OR_RETURN(std::string file, FlagOrVariable(file_flag, "POSEWIRE_TOKEN_FILE"));
  if (file.empty()) {
    POSEWIRE_ASSIGN_OR_RETURN(file, DefaultTokenFile(address));
  }
  if (file.empty()) return "";
  const absl::StatusOr<std::string> text = ReadSecretFile(file);
  POSEWIRE_RETURN_IF_ERROR(Within("--token-file", text.status()));
  const absl::string_view read =
      absl::StripAsciiWhitespace(absl::StripPrefix(*text, "\xef\xbb\xbf"));
  if (read.empty()) return InvalidField("--token-file", "the file is empty");
  return std::string(read);
}

}  // namespace

void AddCredentialOptions(CLI::App& command, CredentialFlags& flags) {
  AddOption(command, "--token-file", "FILE", flags.token_file,
            "Holds the token to send. Default: $POSEWIRE_TOKEN. This flag and the next five are "
            "also variables, such as $POSEWIRE_TLS_CA");
  AddFlag(command, "--tls", flags.tls, "Use TLS, as any of the next four does");
  AddOption(command, "--tls-ca", "FILE", flags.tls_ca,
            "The authorities that vouch for the server. Default: the system's");
  AddOption(command, "--tls-client-cert", "FILE", flags.tls_client_cert,
            "A certificate, for a server that asks for one");
  AddOption(command, "--tls-client-key", "FILE", flags.tls_client_key, "Its key");
  AddOption(command, "--tls-server-name", "NAME", flags.tls_server_name,
            "The name on the server's certificate. Default: its host");
}

absl::Status ReadCredentials(const CredentialFlags& flags, const std::string& address,
                             RemoteOptions& options) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string tls,
                            FlagOrVariable(flags.tls ? "true" : "", "POSEWIRE_TLS"));
  if (!tls.empty() && !absl::SimpleAtob(tls, &options.tls)) {
    return WrongUsage("POSEWIRE_TLS must be true or false");
  }
  POSEWIRE_ASSIGN_OR_RETURN(options.tls_ca, FlagOrVariable(flags.tls_ca, "POSEWIRE_TLS_CA"));
  POSEWIRE_ASSIGN_OR_RETURN(options.tls_client_cert,
                            FlagOrVariable(flags.tls_client_cert, "POSEWIRE_TLS_CLIENT_CERT"));
  POSEWIRE_ASSIGN_OR_RETURN(options.tls_client_key,
                            FlagOrVariable(flags.tls_client_key, "POSEWIRE_TLS_CLIENT_KEY"));
  POSEWIRE_ASSIGN_OR_RETURN(options.tls_server_name,
                            FlagOrVariable(flags.tls_server_name, "POSEWIRE_TLS_SERVER_NAME"));
  POSEWIRE_ASSIGN_OR_RETURN(options.token, ReadToken(flags.token_file, address));
  return absl::OkStatus();
}

}  // namespace posewire::cli
