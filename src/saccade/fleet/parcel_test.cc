#include "saccade/fleet/parcel.h"

#include <gmock/gmock.h>

#include "saccade/fleet/courier.h"
#include "saccade/testing/fixtures.h"

namespace saccade::fleet {
namespace {

const inference::Tensors kTestTensors{
    {"map", {{1, 2, 3}, {0, -1.5F, 1e-30F, 3e30F, 0.1F, 7}}}, {"scalar", {{}, {2}}}, {"none", {{0, 4}, {}}}};

TEST(Parcel, ArrivesAsItWasSent) {
  const Parcel parcel{Parcel::Kind::kTensors, "1.2.3", 42, 5s, 6s, 1ms, 2, true, pack(kTestTensors)};
  EXPECT_EQ(decode_parcel(encode(parcel)), parcel);
  EXPECT_EQ(unpack(parcel.payload), kTestTensors);
}

TEST(Parcel, RefusesTensorsThatWouldExpandBeyondTheLimit) {
  std::string bytes = pack({{"x", inference::Tensor::zeros({4, 4})}});
  bytes[9] = bytes[13] = 0x7F;  // the high bytes of both lengths
  EXPECT_THAT(testing::error_of([&] { unpack(bytes); }), ::testing::HasSubstr("too large"));
}

TEST(Parcel, SurvivesFuzzing) {
  const std::string sample =
      encode(Parcel{.kind = Parcel::Kind::kTensors, .stage = "1.2.3", .payload = pack(kTestTensors)});
  EXPECT_GT(testing::fuzz({sample}, [](const std::string& bytes) { unpack(decode_parcel(bytes).payload); }), 0);
  EXPECT_GT(testing::fuzz({pack(kTestTensors)}, [](const std::string& bytes) { unpack(bytes); }), 0);
}

TEST(Messages, SurviveFuzzing) {
  const Orders orders{{{"1.2.3", {.shapes = {{"x", {1, 2}}}}, {{"1.2.4", "127.0.0.1:1"}}, {{7, "acme", 1}}}},
                      {"digest"}};
  EXPECT_EQ(decode_orders(encode(orders)), orders);
  EXPECT_GT(testing::fuzz({encode(orders)}, [](const std::string& bytes) { decode_orders(bytes); }), 0);
  const Report report{"edge", "127.0.0.1:1", "", {{"1.2.3", true}}, {{"1.2.3", {7}, 3, 0.1, "some", 0.9}}};
  EXPECT_GT(testing::fuzz({encode(report)}, [](const std::string& bytes) { decode_report(bytes); }), 0);
}

TEST(ClockOffset, TrustsTheQuickestTripAndNoticesAnotherClock) {
  ClockOffset offset;
  offset.add(0s, 1000.4s, 0.5s);
  offset.add(1s, 1001.001s, 1.002s);
  offset.add(2s, 1002.9s, 3s);
  EXPECT_NEAR(offset.value()->count(), 1000, 1e-6);
  offset.add(4s, 54.1s, 4.2s);
  EXPECT_NEAR(offset.value()->count(), 50, 1e-6);
}

TEST(Courier, RestatesTimesByTheReceiversClockAndBoundsItsQueue) {
  ManualClock ours;
  net::Mesh mesh("");
  net::Socket inbox = mesh.listen({"127.0.0.1", 0}, kLargestParcel);
  Courier courier(mesh, ours);
  courier.aim({"stage", std::format("127.0.0.1:{}", inbox.port())});
  for (int64_t frame = 0; frame < 10; ++frame)
    courier.offer({.kind = Parcel::Kind::kPicture, .frame = frame, .born = -2s});
  std::vector<int64_t> frames;
  while (frames.size() < 4) {
    courier.attend();
    net::Socket::wait(std::array{&inbox}, 5ms);
    const std::optional<net::Socket::Message> message = inbox.receive();
    if (!message) continue;
    const Parcel parcel = decode_parcel(message->body);
    if (parcel.kind == Parcel::Kind::kPing) {
      inbox.send(encode(Parcel{.kind = Parcel::Kind::kPong, .born = 1h, .sent = parcel.sent}), message->peer);
      continue;
    }
    EXPECT_EQ(parcel.born, 1h - 2s);
    frames.push_back(parcel.frame);
  }
  EXPECT_THAT(frames, ::testing::ElementsAre(6, 7, 8, 9));
  StageReport report;
  courier.account(report);
  EXPECT_EQ(report.dropped, 6);
  ours.set(4s);
  EXPECT_TRUE(courier.is_cut());
}

}  // namespace
}  // namespace saccade::fleet
