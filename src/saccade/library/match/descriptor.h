#pragma once

#include <memory>

#include "saccade/inference/catalogue.h"
#include "saccade/library/match/sift.h"
#include "saccade/library/match/viewer.h"

namespace saccade::match {

inline constexpr const char* kSiftName = "sift";

/// Makes the vector by which a keyframe is looked up.
class Descriptor {
 public:
  virtual ~Descriptor() = default;

  struct Traits {
    std::string version;  ///< Vectors of different versions cannot be compared.
    int dimensions = 0;
    bool colour = false;  ///< Whether pictures must have it.
    float lead = 0;       ///< From this cosine on, two keyframes are worth a closer look.
    float alike = 0;      ///< From this on, they show the same scene.
  };
  [[nodiscard]] virtual const Traits& traits() const = 0;

  /// Of unit length, or empty if there is nothing to describe.
  virtual std::vector<float> describe(const Picture& picture, std::span<const SiftFeature> features) = 0;
};

std::unique_ptr<Descriptor> sift_descriptor();
/// From any model with an embedding head.
std::unique_ptr<Descriptor> neural_descriptor(const inference::Model& model, int threads);

/// Gives the view its keyframes.
void describe(Viewing& viewing, Descriptor& descriptor);

}  // namespace saccade::match
