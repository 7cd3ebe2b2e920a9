#include "saccade/fleet/protocol.h"

#include <gmock/gmock.h>

#include "saccade/fleet/frame_sender.h"
#include "saccade/testing/fixtures.h"

namespace saccade::fleet {
namespace {

const inference::Tensors kTestTensors{
    {"map", {{1, 2, 3}, {0, -1.5F, 1e-30F, 3e30F, 0.1F, 7}}}, {"scalar", {{}, {2}}}, {"none", {{0, 4}, {}}}};

TEST(Message, ArrivesAsItWasSent) {
  const Message message{Message::Kind::kTensors, "1.2.3", 42, pack(kTestTensors), 5s, 6s, 1ms, 2, true, Stream::kFine};
  EXPECT_EQ(decode(encode(message)), message);
  EXPECT_EQ(unpack(message.payload), kTestTensors);
}

TEST(Message, RefusesTensorsThatWouldExpandBeyondTheLimit) {
  std::string bytes = pack({{"x", inference::Tensor::zeros({4, 4})}});
  bytes[9] = bytes[13] = 0x7F;  // the high bytes of both lengths
  EXPECT_THAT(testing::error_of([&] { unpack(bytes); }), ::testing::HasSubstr("too large"));
}

TEST(Message, SurvivesFuzzing) {
  std::vector<std::string> samples;
  for (const auto kind :
       {Message::Kind::kHeartbeat, Message::Kind::kChunk, Message::Kind::kPing, Message::Kind::kTensors})
    samples.push_back(encode({kind, "1.2.3", 17, "a payload"}));
  const auto reads_back_the_same = [](const std::string& bytes) {
    const Message message = decode(bytes);
    EXPECT_EQ(decode(encode(message)), message);
  };
  EXPECT_GT(testing::fuzz(samples, reads_back_the_same), 0);
  EXPECT_GT(testing::fuzz({pack(kTestTensors)}, [](const std::string& bytes) { unpack(bytes); }), 0);
}

TEST(AgentMessages, SurviveFuzzing) {
  const Assignment assignment{{{"1.2.3", {.shapes = {{"x", {1, 2}}}}, {{"1.2.4", "127.0.0.1:1"}}, {{7, "acme", 1}}}},
                              {"digest"}};
  EXPECT_EQ(assignment_in(message_of(assignment)), assignment);
  EXPECT_GT(
      testing::fuzz({encode(message_of(assignment))}, [](const std::string& bytes) { assignment_in(decode(bytes)); }),
      0);
  const Report report{"edge", "127.0.0.1:1", {{"1.2.3", true}}, {{"1.2.3", {7}, 3, 0.1, "some", 0.9}}};
  EXPECT_GT(
      testing::fuzz({encode(heartbeat_of(report, 7))}, [](const std::string& bytes) { report_in(decode(bytes)); }), 0);
}

TEST(ClockOffset, TrustsTheQuickestRoundTripAndNoticesAnotherClock) {
  ClockOffset offset;
  offset.add(0s, 1000.4s, 0.5s);
  offset.add(1s, 1001.001s, 1.002s);
  offset.add(2s, 1002.9s, 3s);
  EXPECT_NEAR(offset.value()->count(), 1000, 1e-6);
  offset.add(4s, 54.1s, 4.2s);
  EXPECT_NEAR(offset.value()->count(), 50, 1e-6);
}

TEST(FrameSender, RestatesTimesByTheReceiversClockAndBoundsItsQueue) {
  ManualClock ours;
  net::Mesh mesh("");
  net::Socket inbox = mesh.listen({"127.0.0.1", 0}, kLargestFrameMessage);
  FrameSender sender(mesh, ours);
  sender.set_target({"stage", std::format("127.0.0.1:{}", inbox.port())});
  for (int64_t frame = 0; frame < 10; ++frame)
    sender.enqueue({.kind = Message::Kind::kPicture, .number = frame, .captured = -2s});
  std::vector<int64_t> frames;
  while (frames.size() < 4) {
    sender.poll();
    net::Socket::wait(std::array{&inbox}, 5ms);
    const std::optional<net::Socket::Message> received = inbox.receive();
    if (!received) continue;
    const Message message = decode(received->body);
    if (message.kind == Message::Kind::kPing) {
      inbox.send(encode(Message{.kind = Message::Kind::kPong, .captured = 1h, .sent = message.sent}), received->peer);
      continue;
    }
    EXPECT_EQ(message.captured, 1h - 2s);
    frames.push_back(message.number);
  }
  EXPECT_THAT(frames, ::testing::ElementsAre(6, 7, 8, 9));
  StageReport report;
  sender.add_to(report);
  EXPECT_EQ(report.dropped, 6);
  ours.set(4s);
  EXPECT_TRUE(sender.is_cut());
}

}  // namespace
}  // namespace saccade::fleet
