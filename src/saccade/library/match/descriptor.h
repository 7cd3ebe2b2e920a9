#pragma once

#include <memory>

#include "saccade/inference/catalogue.h"
#include "saccade/library/match/sift.h"
#include "saccade/library/match/view_extractor.h"

namespace saccade::match {

inline constexpr const char* kSiftName = "sift";

/// Makes the vector by which a keyframe is looked up.
class Descriptor {
 public:
  virtual ~Descriptor() = default;

  struct Traits {
    std::string version;  ///< Vectors of different versions cannot be compared.
    int dimensions = 0;
    bool colour = false;        ///< Whether pictures must have it.
    float worth_comparing = 0;  ///< From this cosine on, two keyframes lead to a comparison of their views.
    float alike = 0;            ///< From this on, they show the same scene.
  };
  [[nodiscard]] virtual const Traits& traits() const = 0;

  /// Of unit length, or empty if there is nothing to describe. `colour` is empty unless the traits ask for it.
  virtual std::vector<float> describe(const Image<uint32_t>& colour, std::span<const SiftFeature> features) = 0;
};

std::unique_ptr<Descriptor> sift_descriptor();
/// From any model with an embedding head.
std::unique_ptr<Descriptor> neural_descriptor(const inference::Model& model, int threads);

/// Gives the view its keyframes.
void describe(ExtractedView& extracted, Descriptor& descriptor);

}  // namespace saccade::match
