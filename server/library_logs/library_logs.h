// Makes what gRPC and protobuf report into entries of the server's own log.
#pragma once

namespace posewire {

// Call it once, before either library is used.
void CaptureLibraryLogs();

}  // namespace posewire
