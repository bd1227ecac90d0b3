#include "client/cli/credentials.h"

#include <cstdlib>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/base/status.h"
#include "server/wire/secret_file.h"

namespace posewire::cli {
namespace {

// No flag gives it, because every user of a machine can read a program's arguments.
constexpr char kTokenArgument[] = "token";

std::string FromEnvironment(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  return value == nullptr ? "" : value;
}

// --tls-ca is also POSEWIRE_TLS_CA.
std::string VariableOf(const Flag& flag) {
  return "POSEWIRE_" +
         absl::AsciiStrToUpper(absl::StrReplaceAll(flag.name.substr(2), {{"-", "_"}}));
}

absl::Status ReadVariable(const Flag& flag, Arguments& arguments) {
  const std::string value = FromEnvironment(VariableOf(flag));
  if (value.empty() || arguments.Has(flag.name)) return absl::OkStatus();
  bool wanted = true;
  if (flag.value.empty() && !absl::SimpleAtob(value, &wanted)) {
    return WrongUsage(VariableOf(flag) + " must be true or false");
  }
  if (wanted) arguments.Add(flag.name, value);
  return absl::OkStatus();
}

}  // namespace

std::vector<Flag> CredentialFlags() {
  return {{"--token-file", "FILE",
           "Holds the token to send. Default: $POSEWIRE_TOKEN. This flag and the next five are "
           "also variables, such as $POSEWIRE_TLS_CA"},
          {"--tls", "", "Use TLS, as any of the next four does"},
          {"--tls-ca", "FILE", "The authorities that vouch for the server. Default: the system's"},
          {"--tls-client-cert", "FILE", "A certificate, for a server that asks for one"},
          {"--tls-client-key", "FILE", "Its key"},
          {"--tls-server-name", "NAME", "The name on the server's certificate. Default: its host"}};
}

absl::Status ReadCredentials(Arguments& arguments) {
  std::string token = arguments.Has("--token-file") ? "" : FromEnvironment("POSEWIRE_TOKEN");
  for (const Flag& flag : CredentialFlags())
    POSEWIRE_RETURN_IF_ERROR(ReadVariable(flag, arguments));
  const bool from_file = token.empty() && arguments.Has("--token-file");
  if (from_file) {
    const absl::StatusOr<std::string> text = ReadSecretFile(arguments.Text("--token-file"));
    POSEWIRE_RETURN_IF_ERROR(Within("--token-file", text.status()));
    token = std::string(absl::StripPrefix(*text, "\xef\xbb\xbf"));
  }
  absl::StripAsciiWhitespace(&token);
  if (from_file && token.empty()) return InvalidField("--token-file", "the file is empty");
  arguments.Add(kTokenArgument, token);
  return absl::OkStatus();
}

void ApplyCredentials(const Arguments& arguments, RemoteOptions& options) {
  options.token = arguments.Text(kTokenArgument);
  options.tls = arguments.Has("--tls");
  options.tls_ca = arguments.Text("--tls-ca");
  options.tls_client_cert = arguments.Text("--tls-client-cert");
  options.tls_client_key = arguments.Text("--tls-client-key");
  options.tls_server_name = arguments.Text("--tls-server-name");
}

}  // namespace posewire::cli
