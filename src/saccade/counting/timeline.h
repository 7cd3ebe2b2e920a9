#pragma once

#include <optional>
#include <vector>

#include "saccade/counting/cost_forecast.h"
#include "saccade/counting/frame_result.h"

namespace saccade::counting {

/// What a run did and found as the video went by, in bounded memory however long that is.
class Timeline {
 public:
  /// Sums over a stretch of the video.
  struct Bin {
    Seconds start{};
    Seconds watched{};
    double side_seconds = 0;  ///< The chosen resolution and rate, each times how long it was in use.
    double rate_seconds = 0;
    double gflops = 0;
    int64_t analysed_frames = 0;
    size_t most_objects = 0;
    std::vector<int64_t> arrivals;  ///< For each gate; with none, the moving objects.
    forecast::Outcome decoding, analysis;

    void add(const Bin& other);
  };

  Timeline() = default;
  explicit Timeline(size_t gates) : gates_(gates) {}

  /// Gives each second that the result brings to an end.
  std::optional<Bin> add(const FrameResult& result);
  /// Of the result that was added last.
  void add(const FrameCost& cost) { second_.add({.decoding = cost.decoding, .analysis = cost.analysis}); }

  /// A few hundred at most, each `width()` long.
  [[nodiscard]] const std::vector<Bin>& bins() const { return bins_; }
  [[nodiscard]] Seconds width() const { return width_; }
  [[nodiscard]] double peak_gflops() const { return peak_gflops_; }  ///< In any one second.
  /// How long each configuration was in use, longest first.
  [[nodiscard]] std::vector<std::pair<sampling::Configuration, Seconds>> shares() const;
  [[nodiscard]] sampling::Configuration usual() const { return shares().front().first; }

 private:
  Bin& bin_at(Seconds time);
  Bin close_second();

  size_t gates_ = 0;
  Seconds width_ = 1s;
  std::vector<Bin> bins_;
  Bin second_;
  double peak_gflops_ = 0;
  std::vector<std::pair<sampling::Configuration, Seconds>> shares_;
  sampling::Configuration in_use_;
  Seconds since_{};
  Seconds end_{};
};

}  // namespace saccade::counting
