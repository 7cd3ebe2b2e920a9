#pragma once

#include <optional>

#include "saccade/image/frame_scaler.h"
#include "saccade/library/match/borders.h"
#include "saccade/library/match/view.h"
#include "saccade/shots/cut_sensor.h"

namespace saccade::match {

/// A keyframe before it is described. Its picture is in the Viewing.
struct Portrait {
  Seconds time{};
  Box region;  ///< The part of the view that it shows, from 0 to 1.
};

/// A view as it comes from a file, in more detail than is stored.
struct Viewing {
  View view;  ///< Without keyframes, until the portraits are described.
  std::vector<Portrait> portraits;
  PictureStore portrait_pictures;
  std::vector<Seconds> samples;  ///< The times of the frames to store.
  Box window;                    ///< The view within the frame, from 0 to 1.

  bool colourful = false;  ///< At least a fifth of it is neither grey nor tinted.

  /// Sparser and smaller than the view's.
  [[nodiscard]] Strip strip_to_store() const;
  /// A quarter turn clockwise, to be described anew.
  [[nodiscard]] Viewing turned() const;
};

/// Takes a video's frames in order. Each stretch of a shot that looks alike gives one keyframe: the frame with the
/// most entropy.
class Viewer {
 public:
  /// The frames a second that it should be given.
  static constexpr double kRate = 12;

  struct Options {
    Seconds longest_stretch = 8s;
    bool colour = false;
  };
  explicit Viewer(const Options& options) : options_(options) {}

  void add(const Frame& frame);
  /// After at least one frame.
  Viewing finish(Seconds duration);

 private:
  struct Stretch {
    Seconds start;
    Picture first;
    Frame best;
    double entropy = 0;
  };

  Picture render(image::FrameScaler& scaler, const Frame& frame, Size size, const Box& window, bool colour = false);
  void take(const Frame& frame, Size size);
  void consider_as_keyframe(const Frame& frame, const Picture& thumbnail, bool cut);
  void end_stretch();

  Options options_;
  image::FrameScaler border_scaler_, strip_scaler_, portrait_scaler_;
  std::vector<uint32_t> pixels_;
  Borders borders_;
  shots::CutSensor cuts_;
  std::optional<Frame> first_;  ///< Until it is known whether it is the only one.
  Size frame_size_;
  size_t colourful_samples_ = 0;
  /// Each window that the borders left, with the first thumbnail that was cut to it.
  std::vector<std::pair<int, Box>> windows_;
  std::optional<Stretch> stretch_;
  Viewing viewing_;
};

}  // namespace saccade::match
