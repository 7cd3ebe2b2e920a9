#pragma once

#include <optional>

#include "saccade/image/frame_scaler.h"
#include "saccade/library/match/borders.h"
#include "saccade/library/match/view.h"
#include "saccade/shots/live_cut_detector.h"

namespace saccade::match {

/// A keyframe before it is described. Its image is in the ExtractedView.
struct RawKeyframe {
  Seconds time{};
  Box region;  ///< The part of the view that it shows, from 0 to 1.
};

/// A view as it comes from a file, in more detail than is stored.
struct ExtractedView {
  View view;  ///< Without keyframes, until the raw ones are described.
  std::vector<RawKeyframe> raw_keyframes;
  // Their images are in one of these, and the other is empty.
  ImageStore<uint8_t> grey_keyframes;
  ImageStore<uint32_t> colour_keyframes;
  std::vector<Seconds> samples;  ///< The times of the frames to store.
  Box window;                    ///< The view within the frame, from 0 to 1.

  bool colourful = false;  ///< At least a fifth of it is neither grey nor tinted.

  /// Sparser and smaller than the view's.
  [[nodiscard]] ThumbnailSequence thumbnails_to_store() const;
  /// A quarter turn clockwise, to be described anew.
  [[nodiscard]] ExtractedView turned() const;
};

/// Takes a video's frames in order. Each stretch of a shot that looks alike gives one keyframe: the frame with the
/// most entropy.
class ViewExtractor {
 public:
  /// The frames a second that it should be given. With half as many, some cropped copies are missed.
  static constexpr double kRate = 12;

  struct Options {
    Seconds longest_stretch = 8s;
    bool colour = false;
  };
  explicit ViewExtractor(const Options& options) : options_(options) {}

  void add(const Frame& frame);
  /// After at least one frame.
  ExtractedView finish(Seconds duration);

 private:
  struct Stretch {
    Seconds start;
    Image<uint8_t> first;
    Frame best;
    double entropy = 0;
  };

  /// `sharp` skips fewer rows of the frame.
  Image<uint32_t> render(image::FrameScaler& scaler, const Frame& frame, Size size, const Box& window,
                         bool sharp = false) const;
  void take(const Frame& frame, Size size);
  void consider_as_keyframe(const Frame& frame, const Image<uint8_t>& thumbnail, bool cut);
  void end_stretch();

  Options options_;
  image::FrameScaler border_scaler_, thumbnail_scaler_, keyframe_scaler_;
  Borders borders_;
  shots::LiveCutDetector cuts_;
  std::optional<Frame> first_;  ///< Until it is known whether it is the only one.
  Size frame_size_;
  size_t colourful_samples_ = 0;
  /// Each window that the borders left, with the first thumbnail that was cut to it.
  std::vector<std::pair<int, Box>> windows_;
  std::optional<Stretch> stretch_;
  ExtractedView extracted_;
};

}  // namespace saccade::match
