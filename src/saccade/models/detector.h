#pragma once

#include <memory>
#include <string>
#include <vector>

#include "saccade/base/detection.h"
#include "saccade/base/frame.h"
#include "saccade/models/catalogue.h"
#include "saccade/models/classes.h"
#include "saccade/models/pool.h"

namespace saccade::models {

/// Finds objects in frames. For one thread at a time.
class Detector {
 public:
  virtual ~Detector() = default;

  /// Looks at `region` of the frame, shrunk to about `shorter_side` pixels. Boxes are in the frame's own pixels.
  /// Weak detections are included, since they can carry on a track.
  virtual std::vector<Detection> detect(const Frame& frame, const Box& region, int shorter_side) = 0;

  struct Traits {
    std::string model;
    std::string runtime;  ///< Known after the first detection.
    ClassChoice classes;
    double confidence = 0;  ///< The least score that may start a track.
  };
  [[nodiscard]] virtual const Traits& traits() const = 0;

  /// The size at which a picture is really looked at: never much enlarged, unless the model has only one size.
  [[nodiscard]] virtual Size seen_size(Size picture, int shorter_side) const = 0;

  /// All the work done so far.
  [[nodiscard]] virtual double gflops() const = 0;
};

struct DetectorOptions {
  std::vector<std::string> classes;  ///< See choose_classes.
  std::optional<double> confidence;  ///< Overrides the manifest's.
  RuntimeOptions runtime;
  int threads = 1;
  bool tune = true;                  ///< Rewrite the graph for speed.
  std::optional<Workshop> workshop;  ///< None: one of its own.
};

/// Throws if the model is of another kind. It need not be installed.
void require_detector(const Model& model);

std::unique_ptr<Detector> load_detector(const Model& model, const DetectorOptions& options);

/// The input tensor's size, and the picture's within it.
struct InputLayout {
  Size tensor;
  Size picture;
};
InputLayout plan_input(Size frame, int shorter_side, const InputContract& contract);

}  // namespace saccade::models
