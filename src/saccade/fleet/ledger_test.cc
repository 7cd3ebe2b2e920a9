#include "saccade/fleet/ledger.h"

#include <gmock/gmock.h>

#include "saccade/testing/fixtures.h"

namespace saccade::fleet {
namespace {

TEST(Ledger, OpensTheFirstVersion) {
  const testing::Scratch scratch;
  std::filesystem::copy_file(SACCADE_SAMPLE_LEDGER, scratch / "fleet.db");
  Ledger ledger(scratch / "fleet.db");
  const std::vector<Request> requests = ledger.all();
  ASSERT_EQ(requests.size(), 2U);
  const Request& live = requests.front();
  EXPECT_EQ(std::tie(live.query.camera, live.query.task, live.query.latency, live.query.accuracy, live.priority,
                     live.duration),
            std::tuple("gate", "people", 0.5s, 0.7, 3, 1h));
  EXPECT_EQ(live.state, Request::State::kQueued);
  EXPECT_EQ(requests.back().state, Request::State::kCancelled);
  EXPECT_EQ(ledger.begin_run(), 2);
}

TEST(Ledger, KeepsEveryLiveRequestAndEachTenantsLatestEnded) {
  const testing::Scratch scratch;
  Ledger ledger(scratch / "fleet.db");
  ledger.add({.tenant = "busy"});
  for (int count = 0; count < Ledger::kEndedKept + 6; ++count) {
    Request request{.tenant = count == 0 ? "quiet" : "busy", .state = Request::State::kDone};
    request.query.id = ledger.add(request);
    ledger.update(request);
  }
  const std::vector<Request> requests = ledger.all();
  EXPECT_EQ(requests.size(), Ledger::kEndedKept + 2);
  EXPECT_EQ(requests[0].state, Request::State::kQueued);
  EXPECT_EQ(requests[1].tenant, "quiet");
}

}  // namespace
}  // namespace saccade::fleet
