#include "saccade/media/random_access.h"

#include <gmock/gmock.h>

#include "saccade/testing/fixtures.h"

namespace saccade::media {
namespace {

using namespace std::string_literals;

bool keyframe_starts_afresh(std::string data, AVCodecID codec, std::string extradata = "", int delay = 0) {
  const auto bytes = [](std::string& text) { return reinterpret_cast<uint8_t*>(text.data()); };
  const AVPacket packet{.data = bytes(data), .size = static_cast<int>(data.size()), .flags = AV_PKT_FLAG_KEY};
  return starts_afresh(packet, {.codec_id = codec,
                                .extradata = bytes(extradata),
                                .extradata_size = static_cast<int>(extradata.size()),
                                .video_delay = delay});
}

const std::string kAvcHeader = "\1\0\0\0\xFF\0"s;
const std::string kFramedIdr = "\0\0\0\2\x67\x41\0\0\0\2\x65\x88"s;
const std::string kAnnexIdr = "\0\0\0\1\x67\x41\0\0\1\x65\x88"s;

TEST(RandomAccess, OnlySomeKeyframesStartAfresh) {
  EXPECT_TRUE(keyframe_starts_afresh(kFramedIdr, AV_CODEC_ID_H264, kAvcHeader));
  EXPECT_TRUE(keyframe_starts_afresh(kAnnexIdr, AV_CODEC_ID_H264));
  EXPECT_FALSE(keyframe_starts_afresh("\0\0\1\x06\x06\0\0\1\x41\x9A"s, AV_CODEC_ID_H264));  // a recovery point
  EXPECT_TRUE(keyframe_starts_afresh("\0\0\1\x40\1\0\0\1\x28\1"s, AV_CODEC_ID_HEVC, "", 2));
  EXPECT_FALSE(keyframe_starts_afresh("\0\0\1\x2A\1"s, AV_CODEC_ID_HEVC, "", 2));  // an open group
  EXPECT_FALSE(keyframe_starts_afresh("x", AV_CODEC_ID_VP9));
}

TEST(RandomAccess, SurvivesFuzzing) {
  EXPECT_GT(testing::fuzz({kFramedIdr, kAnnexIdr},
                          [](const std::string& data) {
                            for (const std::string& header : {""s, kAvcHeader, data}) {
                              keyframe_starts_afresh(data, AV_CODEC_ID_H264, header);
                              keyframe_starts_afresh(data, AV_CODEC_ID_HEVC, header);
                            }
                          }),
            0);
}

}  // namespace
}  // namespace saccade::media
