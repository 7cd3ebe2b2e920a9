#pragma once

#include "saccade/fleet/worker.h"

namespace saccade::fleet {

/// Runs a partition's units on frames. It pauses at each exit, so that an early answer leaves before the rest is run.
class PartitionRunner {
 public:
  /// Compiles it, and warms it up.
  PartitionRunner(Stage::Work work, std::shared_ptr<const Package> package, const Workplace& workplace);

  /// Throws if the parcel does not hold what the partition needs.
  void run(const Parcel& parcel, const std::function<void(News)>& tell);

 private:
  struct Segment {
    inference::PieceRunner runner;
    size_t last = 0;
  };

  [[nodiscard]] inference::Tensors inputs_in(const Parcel& parcel) const;
  /// Gives the time that it took, without any compiling.
  Seconds run_segment(Segment& segment, inference::Tensors& tensors) const;
  [[nodiscard]] std::vector<News::Answer> answers_at(size_t cut, const inference::Tensors& tensors,
                                                     const Parcel& parcel) const;
  [[nodiscard]] std::optional<Parcel> onward(inference::Tensors tensors, const Parcel& parcel) const;

  Stage::Work work_;
  std::shared_ptr<const Package> package_;
  const inference::Outline& outline_;
  const Workplace& workplace_;
  std::vector<Segment> segments_;
};

}  // namespace saccade::fleet
