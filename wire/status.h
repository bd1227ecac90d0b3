// Failures as they cross the wire: a posewire.v1.Error inside the standard google.rpc.Status.
#pragma once

#include <optional>

#include "absl/status/status.h"
#include "grpcpp/support/status.h"

namespace posewire {

// Clients drop a call whose trailers are over 8 KiB, so a long message is cut short, and a long
// list of problems ends with a count of the rest.
grpc::Status ToGrpcStatus(const absl::Status& status);

// The failure that a Posewire server sent; nothing if gRPC or a proxy made this status.
std::optional<absl::Status> FromGrpcStatus(const grpc::Status& status);

}  // namespace posewire
