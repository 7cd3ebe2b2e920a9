#pragma once

#include "saccade/fleet/protocol.h"
#include "saccade/inference/service.h"
#include "saccade/inference/staged_detector.h"

// One input of the built-in detector, on its way to a helper and back.
namespace saccade::fleet {

enum class Coding : uint8_t {
  kPicture,  ///< The helper runs the whole network.
  kCoarsePicture,
  kFeatures,  ///< The front is run here, and its features are sent, narrowed. That takes far fewer bytes.
};

struct DetectionTask {
  /// For kFeatures this runs the front, with a detector from the pool.
  static DetectionTask of(const inference::InferenceRequest& request, Coding coding, inference::ModelPool& pool);

  /// From the helper's reply, or from none if nothing had to be sent. Throws Error if it is damaged.
  [[nodiscard]] inference::InferenceResult result(std::string_view reply) const;

  std::string payload;  ///< Empty if all has left by the exit.
  std::optional<inference::StagedDetector::AtCut> at_cut;
};

/// The helper's part: from a task's payload to the reply. Throws Error if it is damaged.
std::string carry_out(std::string_view payload, inference::ModelPool& pool);

/// Of the weights, which must be the same at both ends.
const std::string& detector_digest();

}  // namespace saccade::fleet
