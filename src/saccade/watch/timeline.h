#pragma once

#include <optional>
#include <vector>

#include "saccade/engine/cost.h"
#include "saccade/watch/step.h"

namespace saccade::watch {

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
    engine::Outcome decoding, analysis;

    void add(const Bin& other);
  };

  Timeline() = default;
  explicit Timeline(size_t gates) : gates_(gates) {}

  /// `gflops` were spent on the step. Gives each second that the step brings to an end.
  std::optional<Bin> add(const Step& step, double gflops);
  /// Of the step that was added last.
  void add(const engine::ItemCost& cost) { second_.add({.decoding = cost.reading, .analysis = cost.work}); }

  /// A few hundred at most, each `width()` long.
  [[nodiscard]] const std::vector<Bin>& bins() const { return bins_; }
  [[nodiscard]] Seconds width() const { return width_; }
  [[nodiscard]] double peak_gflops() const { return peak_gflops_; }  ///< In any one second.
  /// How long each configuration was in use, longest first.
  [[nodiscard]] std::vector<std::pair<adapt::Configuration, Seconds>> shares() const;
  [[nodiscard]] adapt::Configuration usual() const { return shares().front().first; }

 private:
  Bin& bin_at(Seconds time);
  Bin close_second();

  size_t gates_ = 0;
  Seconds width_ = 1s;
  std::vector<Bin> bins_;
  Bin second_;
  double peak_gflops_ = 0;
  std::vector<std::pair<adapt::Configuration, Seconds>> shares_;
  adapt::Configuration in_use_;
  Seconds since_{};
  Seconds end_{};
};

}  // namespace saccade::watch
