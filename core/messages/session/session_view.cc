#include "core/messages/session/session_view.h"

#include "core/base/status.h"

namespace posewire {

absl::StatusOr<v1::QueryResult> SessionView::Ask(const v1::Query& query) {
  Queries queries;
  *queries.Add() = query;
  POSEWIRE_RETURN_IF_ERROR(CheckQueries(queries, graphs_, history_));
  ReplyContext context{
      {history_, query_scratch_},
      {graphs_, history_},
      nullptr,
      reply_scratch_,
      {limits_.max_reply_bytes, limits_.max_query_work, limits_.max_working_bytes}};
  QueryResults results;
  AnswerQueries(queries, context, &results);
  return std::move(results[0]);
}

}  // namespace posewire
