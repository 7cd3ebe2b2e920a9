#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "saccade/base/clock.h"
#include "saccade/base/stop.h"

namespace saccade {

/// How far a piece of work has come.
struct Progress {
  std::string_view stage;       ///< Such as "Counting".
  std::optional<double> share;  ///< From 0 to 1, where the end is known.
  std::string detail;           ///< Such as "12 of 40".

  /// Of work that goes through a video.
  static Progress at(std::string_view stage, Seconds position, std::optional<Seconds> duration);
};

/// What any long piece of work is given: its threads, its stop signal, where its progress goes, and the time.
/// It is cheap to copy, and what it points to must outlive the work.
struct Context {
  int threads = 1;
  const StopFlag* stop = nullptr;
  std::function<void(const Progress&)> on_progress;  ///< May be called from any of the work's threads.
  const Clock* clock = &real_clock();

  /// For work that ends early with what it has so far.
  [[nodiscard]] bool stopped() const { return stop != nullptr && stop->requested(); }
  void report(const Progress& progress) const {
    if (on_progress) on_progress(progress);
  }
  /// For work whose partial result is of no use: reports, and throws Error if it has been asked to stop.
  void checkpoint(const Progress& progress) const;
};

}  // namespace saccade
