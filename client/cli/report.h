// Results as people read them.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "posewire/v1/hosting.pb.h"
#include "posewire/v1/session.pb.h"

namespace posewire::cli {

// "[0.000, 1.600, 0.000]".
std::string VectorText(const v1::Vec3& vector);

// A row for each bone or socket.
std::string TransformTable(const google::protobuf::RepeatedPtrField<v1::NamedTransform>& transforms,
                           const std::string& heading, size_t indent);

// `character 1: notify "step" (node walk, weight 1.00)`.
std::string EventText(const v1::Event& event);

// Lines for each result in turn, indented.
std::string ResultsText(const google::protobuf::RepeatedPtrField<v1::QueryResult>& results);

// A line for each thing that happened in the step, indented; empty if nothing did.
std::string HappeningsText(const v1::StepResponse& reply);

// One line of JSON, or the tick and hash with those lines below them.
void PrintStep(const v1::StepResponse& reply, bool json);

// Describes the session, or passes the failure on.
absl::Status PrintSession(const absl::StatusOr<v1::SessionInfo>& session, bool json);

// Says that a file was written.
void PrintWritten(const std::string& path, uint64_t size, bool json);

}  // namespace posewire::cli
