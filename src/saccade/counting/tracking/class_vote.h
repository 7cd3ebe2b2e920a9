#pragma once

#include <map>
#include <span>

#include "saccade/counting/tracking/flow_field.h"

namespace saccade::tracking {

/// Decides a track's class from all its views: first whether it is, say, on foot or on wheels, and then which of that
/// family. Large, whole and confident views count most.
class ClassVote {
 public:
  /// `whole` says that the frame's edge does not cut it.
  void add(const Detection& detection, bool whole);
  /// What takes the usual path of cars is likelier to be a car. For a blob that is all the evidence.
  void add_usual(std::span<const FlowField::Sample> others, double scale);

  /// Takes in the views of an earlier track of the same object.
  void add(const ClassVote& earlier);

  /// kAnyFamily and kUnknownLabel while nothing speaks for any.
  [[nodiscard]] int family() const;
  [[nodiscard]] int label() const;

 private:
  struct Support {
    double seen = 0, usual = 0;
  };
  std::map<std::pair<int, int>, Support> support_;  ///< By family and label.
};

}  // namespace saccade::tracking
