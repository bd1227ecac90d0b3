// Checks and answers batches of queries.
#pragma once

#include <span>

#include "core/messages/query/reply_context.h"
#include "posewire/v1/query.pb.h"

namespace posewire {

using Queries = google::protobuf::RepeatedPtrField<v1::Query>;
using QueryResults = google::protobuf::RepeatedPtrField<v1::QueryResult>;

// Fails if a query is malformed, whatever the session's state. That includes a name which neither
// `graphs` (at least one) nor any graph in `history` has.
absl::Status CheckQueries(const Queries& queries, std::span<const GraphHandle> graphs,
                          const History& history);

// Makes `results` one for each checked query; some may be errors, as for wrong numbers. Those that
// it holds are written over, and their memory is used again. Once the work passes its limit
// or the host ends it, that query and all later ones are errors.
void AnswerQueries(const Queries& queries, ReplyContext& context, QueryResults* results);

}  // namespace posewire
