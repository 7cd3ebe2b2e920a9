#include "saccade/library/match/descriptor.h"

#include "saccade/inference/embedder.h"
#include "saccade/library/match/sift_pool.h"

namespace saccade::match {
namespace {

class SiftDescriptor final : public Descriptor {
 public:
  [[nodiscard]] const Traits& traits() const override { return traits_; }
  std::vector<float> describe(const Picture& /*picture*/, std::span<const SiftFeature> features) override {
    return pool_sift(features);
  }

 private:
  Traits traits_{.version = "sift 1", .dimensions = kPooledSiftLength, .lead = 0.25F, .alike = 0.45F};
};

class NeuralDescriptor final : public Descriptor {
 public:
  NeuralDescriptor(const inference::Model& model, int threads)
      : embedder_(model, threads),
        traits_{.version = inference::version_of(model),
                .dimensions = embedder_.dimensions(),
                .colour = true,
                .lead = 0.5F,
                .alike = 0.75F} {}

  [[nodiscard]] const Traits& traits() const override { return traits_; }
  std::vector<float> describe(const Picture& picture, std::span<const SiftFeature> /*features*/) override {
    return embedder_.embed(picture.colour, picture.size);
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

void describe(Viewing& viewing, Descriptor& descriptor) {
  // Among so many keyframes some will give the warp anyway, and all their landmarks would take most of the memory.
  constexpr size_t kManyKeyframes = 2000, kLandmarksOfMany = 32;
  const size_t most_landmarks = viewing.portraits.size() > kManyKeyframes ? kLandmarksOfMany : SIZE_MAX;
  for (size_t index = 0; const Portrait& portrait : viewing.portraits) {
    const Picture picture = viewing.portrait_pictures.at(index++);
    const std::vector<SiftFeature> features = sift_features(picture);
    Keyframe keyframe{portrait.time, descriptor.describe(picture, features),
                      landmarks_of(std::span(features).first(std::min(features.size(), most_landmarks)))};
    for (Landmark& landmark : keyframe.landmarks) {
      landmark.place = {std::lerp(portrait.region.left, portrait.region.right, landmark.place.x),
                        std::lerp(portrait.region.top, portrait.region.bottom, landmark.place.y)};
    }
    if (!keyframe.vector.empty()) viewing.view.keyframes.push_back(std::move(keyframe));
  }
}

}  // namespace saccade::match
