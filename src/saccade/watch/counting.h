#pragma once

#include "saccade/engine/graph.h"
#include "saccade/watch/operators.h"

namespace saccade::watch {

struct Counted {
  bool unknown = false;  ///< Count undetected motion, instead of warning of it.
  bool detected = true;  ///< Off when only unknown was asked for.

  /// Leaves the names that are the model's business.
  static Counted take_from(std::vector<std::string>& classes);
};

/// The middle of a counting pipeline, from tracks to wanted events, with its checks for a low count.
class Counting {
 public:
  /// Adds its operators to the graph. The other arguments must outlive it.
  Counting(engine::Graph<Step>& graph, const analytics::Site& site, Size frame, models::Detector& detector,
           adapt::Gaze& gaze, Counted counted);

  /// A phrase for each line where too much moved undetected and uncounted.
  [[nodiscard]] std::vector<std::string> unrecognised() const;

  const LookOut& lookout;
  const LookCloser& closer;
  const CheckPace& pace;

 private:
  const analytics::Site& site_;
  const models::ClassChoice& classes_;
  Counted counted_;
};

}  // namespace saccade::watch
