// The backends state the rules in different languages, and must answer any history alike.
#include <random>
#include <set>

#include "absl/strings/str_cat.h"
#include "tests/server/store/either_store.h"

namespace posewire::test {
namespace {

class History {
 public:
  History(const std::string& kind, bool rewinds) : backend_(kind), rewinds_(rewinds) {
    if (rewinds) backend_.Save();
  }

  // Makes a random call. Returns its outcome, and all that can be seen of the store afterwards.
  std::string Next() {
    std::string seen = Call();
    for (const StoredSession& session : Must(store().ListSessions("", 10))) {
      const Lease& lease = session.lease;
      absl::StrAppend(&seen, "; ", lease.session, " ", lease.incarnation, " ", lease.epoch, " ",
                      lease.owner, " ", session.summary, session.since_rewind ? " rewound" : "");
    }
    for (const char* id : {"c0", "c1", "c2"}) {
      absl::StrAppend(&seen, "; ", store().ReadContent(id).value_or("-"));
    }
    return seen;
  }

 private:
  Store& store() { return backend_.store(); }
  uint64_t Below(uint64_t bound) { return random_() % bound; }
  std::string Any(const char* prefix) { return absl::StrCat(prefix, Below(3)); }

  SessionWrite AnyWrite(const Lease& lease) {
    SessionWrite write = {.lease = lease, .release = Below(8) == 0};
    if (Below(4) > 0) write.checkpoint = {absl::StrCat(++count_), Any("about"), {}};
    while (write.checkpoint && Below(2) == 0) write.checkpoint->needs.push_back(Bytes(Any("c")));
    if (write.checkpoint) write.checkpoint->journal_serial = count_ - Below(count_);
    if (!write.checkpoint && Below(2) == 0) write.journal[++count_] = Any("entry");
    return write;
  }

  std::string Call() {
    const uint64_t choice = Below(100);
    if (choice < 15 || leases_.empty()) {
      const auto lease = store().CreateSession(AnyWrite({Any("s"), ++count_, 1, Any("owner")}));
      if (lease.ok()) leases_.push_back(*lease);
      return Outcome(lease);
    }
    if (choice < 35) {
      const auto session =
          store().ClaimSession({Any("s"), Any("owner"), Below(5), 0, Below(2), {}, rewinds_});
      if (session.ok()) leases_.push_back(session->lease);
      if (!session.ok()) return Outcome(session);
      return absl::StrCat("OK ", session->state, testing::PrintToString(session->journal),
                          session->loads);
    }
    if (choice < 75) {
      const size_t back = Below(std::min<size_t>(leases_.size(), 5));
      return WriteOne(store(), AnyWrite(leases_[leases_.size() - 1 - back]));
    }
    if (choice < 85) return Outcome(store().DeleteSession(Any("s"), 0));
    if (choice < 90) return Outcome(ChangeLatest(store(), {.listed = {Bytes(Any("c"))}}));
    if (choice < 95) return Outcome(ChangeLatest(store(), {.unlisted = {Any("c")}}));
    if (!rewinds_) {
      if (choice >= 97) backend_.LoseEverything();
    } else if (choice < 97) {
      backend_.Save();
    } else {
      backend_.Rewind();
    }
    return "OK";
  }

  Backend backend_;
  bool rewinds_;
  std::mt19937 random_{1};
  uint64_t count_ = 0;
  std::vector<Lease> leases_;
};

void ExpectToAnswerAsRedisDoes(const std::string& kind, bool rewinds) {
  History other(kind, rewinds);
  History redis("redis", rewinds);
  std::set<std::string> codes;
  for (int call = 0; call < 600; ++call) {
    const std::string seen = other.Next();
    ASSERT_EQ(seen, redis.Next()) << "call " << call;
    codes.insert(seen.substr(0, seen.find_first_of(" ;")));
  }
  EXPECT_THAT(codes, testing::ElementsAre("ABORTED", "ALREADY_EXISTS", "FAILED_PRECONDITION",
                                          "NOT_FOUND", "OK"));
}

TEST(Backends, AnswerARandomHistoryAlike) { ExpectToAnswerAsRedisDoes("sqlite", false); }

TEST(Backends, AnswerARandomHistoryWithRewindsAlike) { ExpectToAnswerAsRedisDoes("memory", true); }

}  // namespace
}  // namespace posewire::test
