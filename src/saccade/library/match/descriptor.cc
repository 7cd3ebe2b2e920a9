#include "saccade/library/match/descriptor.h"

#include "saccade/image/image_ops.h"
#include "saccade/inference/embedder.h"
#include "saccade/library/match/sift_pool.h"

namespace saccade::match {
namespace {

class SiftDescriptor final : public Descriptor {
 public:
  [[nodiscard]] const Traits& traits() const override { return traits_; }
  std::vector<float> describe(const Image<uint32_t>& /*colour*/, std::span<const SiftFeature> features) override {
    return pool_sift(features);
  }

 private:
  Traits traits_{.version = "sift 1", .dimensions = kPooledSiftLength, .worth_comparing = 0.25F, .alike = 0.45F};
};

class NeuralDescriptor final : public Descriptor {
 public:
  NeuralDescriptor(const inference::Model& model, int threads)
      : embedder_(model, threads),
        traits_{.version = inference::version_of(model),
                .dimensions = embedder_.dimensions(),
                .colour = true,
                .worth_comparing = 0.5F,
                .alike = 0.75F} {}

  [[nodiscard]] const Traits& traits() const override { return traits_; }
  std::vector<float> describe(const Image<uint32_t>& colour, std::span<const SiftFeature> /*features*/) override {
    return embedder_.embed(pixels_of(colour), size_of(colour));
  }

 private:
  inference::Embedder embedder_;
  Traits traits_;
};

}  // namespace

std::unique_ptr<Descriptor> sift_descriptor() { return std::make_unique<SiftDescriptor>(); }

std::unique_ptr<Descriptor> neural_descriptor(const inference::Model& model, int threads) {
  return std::make_unique<NeuralDescriptor>(model, threads);
}

void describe(ExtractedView& extracted, Descriptor& descriptor) {
  // Among so many keyframes some will give the warp anyway, and all their landmarks would take most of the memory.
  constexpr size_t kManyKeyframes = 2000, kLandmarksOfMany = 32;
  const size_t most_landmarks = extracted.raw_keyframes.size() > kManyKeyframes ? kLandmarksOfMany : SIZE_MAX;
  const bool in_colour = extracted.colour_keyframes.count() > 0;
  for (size_t index = 0; index < extracted.raw_keyframes.size(); ++index) {
    const RawKeyframe& raw = extracted.raw_keyframes[index];
    const Image<uint32_t> colour = in_colour ? extracted.colour_keyframes.at(index) : Image<uint32_t>();
    const std::vector<SiftFeature> features =
        sift_features(in_colour ? image::luma_of(colour) : extracted.grey_keyframes.at(index));
    Keyframe keyframe{raw.time, descriptor.describe(colour, features),
                      landmarks_of(std::span(features).first(std::min(features.size(), most_landmarks)))};
    for (Landmark& landmark : keyframe.landmarks) {
      landmark.place = {std::lerp(raw.region.left, raw.region.right, landmark.place.x),
                        std::lerp(raw.region.top, raw.region.bottom, landmark.place.y)};
    }
    if (!keyframe.vector.empty()) extracted.view.keyframes.push_back(std::move(keyframe));
  }
}

}  // namespace saccade::match
