#include "core/messages/query/queries.h"

#include "core/base/messages.h"
#include "core/messages/query/answers.h"
#include "core/messages/query/query_checks.h"

namespace posewire {
namespace {

absl::Status AnswerAny(const v1::Query& query, ReplyContext& context, v1::QueryResult* result) {
#define POSEWIRE_ANSWER_QUERY(field) \
  if (query.has_##field())           \
    return Within(#field, Answer(query.field(), context, result->mutable_##field()));
  POSEWIRE_QUERY_KINDS(POSEWIRE_ANSWER_QUERY)
#undef POSEWIRE_ANSWER_QUERY
  return absl::InternalError("a query of no kind was not refused");
}

}  // namespace

absl::Status CheckQueries(const Queries& queries, std::span<const GraphHandle> graphs,
                          const History& history) {
  for (int i = 0; i < queries.size(); ++i) {
    if (const absl::Status status = CheckQueryForm(queries[i], {graphs, history}); !status.ok()) {
      return Within(ItemPath("queries", i), status);
    }
  }
  return absl::OkStatus();
}

void AnswerQueries(const Queries& queries, ReplyContext& context, QueryResults* results) {
  Overwriter writer(results);
  for (int i = 0; i < queries.size(); ++i) {
    v1::QueryResult* result = writer.Next();
    const absl::Status status = AnswerAny(queries[i], context, result);
    if (!status.ok()) *result->mutable_error() = ToError(Within(ItemPath("queries", i), status));
  }
}

}  // namespace posewire
