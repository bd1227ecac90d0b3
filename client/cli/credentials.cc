#include "client/cli/credentials.h"

#include <cstdlib>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "client/cli/exit_status.h"
#include "client/cli/options.h"
#include "core/base/status.h"
#include "wire/secret_file.h"

namespace posewire::cli {
namespace {

// Variables are not left to CLI11, which from 2.4 drops an invalid one without a word.
std::string FromEnvironment(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

std::string FlagOrVariable(const std::string& flag, const char* variable) {
  return flag.empty() ? FromEnvironment(variable) : flag;
}

absl::StatusOr<std::string> ReadToken(const std::string& file_flag) {
  const std::string token = file_flag.empty() ? FromEnvironment("POSEWIRE_TOKEN") : "";
  const std::string file = FlagOrVariable(file_flag, "POSEWIRE_TOKEN_FILE");
  if (!token.empty() || file.empty()) return std::string(absl::StripAsciiWhitespace(token));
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

absl::Status ReadCredentials(const CredentialFlags& flags, RemoteOptions& options) {
  options.tls = flags.tls;
  if (const std::string tls = FromEnvironment("POSEWIRE_TLS");
      !flags.tls && !tls.empty() && !absl::SimpleAtob(tls, &options.tls)) {
    return WrongUsage("POSEWIRE_TLS must be true or false");
  }
  options.tls_ca = FlagOrVariable(flags.tls_ca, "POSEWIRE_TLS_CA");
  options.tls_client_cert = FlagOrVariable(flags.tls_client_cert, "POSEWIRE_TLS_CLIENT_CERT");
  options.tls_client_key = FlagOrVariable(flags.tls_client_key, "POSEWIRE_TLS_CLIENT_KEY");
  options.tls_server_name = FlagOrVariable(flags.tls_server_name, "POSEWIRE_TLS_SERVER_NAME");
  POSEWIRE_ASSIGN_OR_RETURN(options.token, ReadToken(flags.token_file));
  return absl::OkStatus();
}

}  // namespace posewire::cli
