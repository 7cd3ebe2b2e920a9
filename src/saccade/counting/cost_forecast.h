#pragma once

#include "saccade/counting/frame_result.h"
#include "saccade/forecast/cost_model.h"
#include "saccade/forecast/outcome.h"
#include "saccade/forecast/switch_table.h"

namespace saccade::counting {

struct FrameCost {
  forecast::Outcome decoding, analysis;
};

/// Forecasts each frame's cost from those before it, for the report.
class CostForecast {
 public:
  /// Gives what it would have forecast for the frame beside what it took, and then learns from that.
  FrameCost observe(const FrameResult& result, Seconds decoding, Seconds analysis) {
    const double pixels = std::pow(std::exchange(side_, result.configuration.shorter_side), 2);
    const bool will_detect = detects_.chance(0) > 0.5;
    const FrameCost cost{{Seconds(decoding_.expected()), decoding},
                         {Seconds(will_detect ? with_detector_.expected(pixels) : without_.expected()), analysis}};
    decoding_.observe({decoding.count()});
    detects_.observe(0, result.analysed);
    result.analysed ? with_detector_.observe({analysis.count(), pixels}) : without_.observe({analysis.count()});
    return cost;
  }

 private:
  forecast::CostModel decoding_, with_detector_, without_;
  forecast::SwitchTable detects_;
  int side_ = 0;  ///< In force when the next frame comes.
};

}  // namespace saccade::counting
