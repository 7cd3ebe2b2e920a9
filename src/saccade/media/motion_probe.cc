#include "saccade/media/motion_probe.h"

namespace saccade::media {

MotionProbe::MotionProbe(const AVCodecParameters& stream)
    : codec_(avcodec_alloc_context3(avcodec_find_decoder(stream.codec_id))) {
  check(avcodec_parameters_to_context(codec_.get(), &stream), "the motion probe");
  codec_->opaque = &opaque_;
  codec_->thread_count = 1;
  codec_->max_pixels = kMostDecodedPixels;
  codec_->flags |= AV_CODEC_FLAG_OUTPUT_CORRUPT;  // or HEVC refuses a picture whose references are missing
  // Pictures are taken as they are allocated, since the decoder would hold them back to put them in order.
  codec_->get_buffer2 = [](AVCodecContext* codec, AVFrame* picture, int flags) {
    const int status = avcodec_default_get_buffer2(codec, picture, flags);
    if (status >= 0) static_cast<Opaque*>(codec->opaque)->made->emplace_back(av_frame_clone(picture));
    return status;
  };
  check(avcodec_open2(codec_.get(), nullptr, nullptr), "the motion probe");
}

bool MotionProbe::decode(const AVPacket& packet) {
  made_.clear();
  const bool sent = avcodec_send_packet(codec_.get(), &packet) >= 0;
  for (const FramePtr unused(av_frame_alloc()); avcodec_receive_frame(codec_.get(), unused.get()) >= 0;) {
  }
  for (const FramePtr& picture : made_) {
    if (!picture) throw std::bad_alloc();
    picture->width = std::min(picture->width, codec_->width);
    picture->height = std::min(picture->height, codec_->height);
  }
  return sent && !made_.empty();
}

FramePtr MotionProbe::begin(const AVPacket& keyframe, bool rough) {
  avcodec_flush_buffers(codec_.get());
  codec_->skip_loop_filter = rough ? AVDISCARD_ALL : AVDISCARD_DEFAULT;
  opaque_.complaints = 0;
  if (!decode(keyframe) || made_.size() > 1 || opaque_.complaints > 0) return nullptr;
  codec_->skip_loop_filter = AVDISCARD_ALL;
  keyframe_ = std::move(made_.front());
  made_.clear();
  return FramePtr(av_frame_clone(keyframe_.get()));
}

void MotionProbe::paint_keyframe() {
  for (const FramePtr& picture : made_) av_frame_copy(picture.get(), keyframe_.get());
}

const AVFrame* MotionProbe::probe(const AVPacket& before, const AVPacket& packet) {
  // For a missing reference the others take their last picture, but HEVC makes a grey one. The packet before has it
  // make those, so that they can be painted over.
  if (codec_->codec_id == AV_CODEC_ID_HEVC && !decode(before)) return nullptr;
  paint_keyframe();
  if (!decode(packet)) return nullptr;
  made_.erase(made_.begin(), made_.end() - 1);
  return made_.back().get();
}

}  // namespace saccade::media
