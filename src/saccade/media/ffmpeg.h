#pragma once

// Owning types for FFmpeg's objects. Only this module's internals include it.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <span>
#include <string>

#include "saccade/base/geometry.h"

namespace saccade::media {

template <auto kFree>
struct FreeWith {
  template <class T>
  void operator()(T* object) const {
    kFree(&object);
  }
};

struct CloseOutput {
  void operator()(AVFormatContext* output) const {
    avio_closep(&output->pb);
    avformat_free_context(output);
  }
};

using CodecPtr = std::unique_ptr<AVCodecContext, FreeWith<avcodec_free_context>>;
using CodingPtr = std::unique_ptr<AVCodecParameters, FreeWith<avcodec_parameters_free>>;
using FramePtr = std::unique_ptr<AVFrame, FreeWith<av_frame_free>>;
using InputPtr = std::unique_ptr<AVFormatContext, FreeWith<avformat_close_input>>;
using OutputPtr = std::unique_ptr<AVFormatContext, CloseOutput>;
using PacketPtr = std::unique_ptr<AVPacket, FreeWith<av_packet_free>>;
using ScalerPtr = std::unique_ptr<SwsContext, FreeWith<sws_free_context>>;

inline constexpr int64_t kMostDecodedPixels = 150'000'000;

std::string error_text(int status);

/// Throws "NAME: cause" for a negative status.
void check(int status, const std::string& name);

/// A picture that is coded on its own. Throws if it is damaged, or has many more pixels than `largest`.
FramePtr decode_picture(AVCodecID format, std::span<const std::byte> bytes, Size largest, const std::string& name);

void add_side_data(AVCodecParameters& coding, AVPacketSideDataType type, const void* bytes, size_t size);

inline bool is_keyframe(const AVPacket& packet) { return (packet.flags & AV_PKT_FLAG_KEY) != 0; }

/// Not a cover or a thumbnail.
bool is_picture_track(const AVStream& stream);

/// Registers devices and takes over FFmpeg's log, which is never printed since it may hold passwords. Damage
/// that a demuxer or decoder logs increments the std::atomic<int> at its context's `opaque`: for some of it, no other
/// sign is given.
void start_ffmpeg();

}  // namespace saccade::media
