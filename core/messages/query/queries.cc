#include "core/messages/query/queries.h"

#include <algorithm>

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
  const SessionGraphs known{graphs, history};
  for (int i = 0; i < queries.size(); ++i) {
    if (const absl::Status status = CheckQueryForm(queries[i], known); !status.ok()) {
      return Within(ItemPath("queries", i), status);
    }
  }
  return absl::OkStatus();
}

void AnswerQueries(const Queries& queries, ReplyContext& context, QueryResults* results) {
  // A refusal may search every name for one to suggest.
  constexpr uint64_t kWorkOfRefusal = 2000;
  WorkMeter& work = context.runtime.work;
  work = WorkMeter(context.limits.work, [&context] {
    if (context.limits.check_wanted != nullptr)
      context.interruption = context.limits.check_wanted();
    return context.interruption.ok();
  });
  // Any more would push the first out of the cache again.
  constexpr int kMostPrefetched = 32;
  for (int i = 0; i < std::min(queries.size(), kMostPrefetched); ++i) {
    if (queries[i].has_raycast()) context.runtime.history.Prefetch(queries[i].raycast().tick());
  }
  Overwriter writer(results);
  for (int i = 0; i < queries.size(); ++i) {
    v1::QueryResult* result = writer.Next();
    absl::Status status =
        work.stopped() ? absl::OkStatus() : AnswerAny(queries[i], context, result);
    if (work.stopped()) status = context.WhyStopped();
    if (status.ok()) continue;
    *result->mutable_error() = ToError(Within(ItemPath("queries", i), status));
    work.Spend(kWorkOfRefusal);
  }
}

}  // namespace posewire
