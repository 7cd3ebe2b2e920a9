#include "saccade/models/detector.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/kernels/frame_scaler.h"
#include "saccade/models/heads.h"
#include "saccade/models/network.h"

namespace saccade::models {
namespace {

constexpr int kLongestInputSide = 4096;
constexpr float kPaddingGrey = 114.0F / 255;
constexpr double kWeakShare = 0.3;        // of the confidence that starts a track
constexpr double kGflopsPerThread = 1.5;  // below this, a thread costs more in waiting than it saves

/// Samples the middle of the box, where the object is more likely than its background.
Look look_of(const kernels::RgbTarget& picture, const Box& box) {
  constexpr int kGrid = 6;
  Look look{};
  for (int row = 0; row < 2 * kGrid; ++row) {
    const double y = std::lerp(box.top, box.bottom, 0.15 + 0.7 * (row + 0.5) / (2 * kGrid));
    for (int column = 0; column < kGrid; ++column) {
      const double x = std::lerp(box.left, box.right, 0.25 + 0.5 * (column + 0.5) / kGrid);
      const size_t at = std::min(static_cast<int>(y), picture.size.height - 1) * picture.stride +
                        std::min(static_cast<int>(x), picture.size.width - 1);
      for (int c = 0; c < 3; ++c) {
        look[row / kGrid * 3 + c] += (picture.planes[c][at] - picture.bias[c]) / picture.gain[c] / (kGrid * kGrid);
      }
    }
  }
  return look;
}

class OnnxDetector final : public Detector {
 public:
  OnnxDetector(const Model& model, const DetectorOptions& options)
      : file_(model.file),
        contract_(model.manifest.input),
        runtime_(options.runtime),
        threads_(options.threads),
        network_(model.file) {
    const Manifest& manifest = model.manifest;
    traits_.model = manifest.name;
    traits_.classes = choose_classes(manifest.classes, options.classes);
    traits_.confidence = options.confidence.value_or(manifest.confidence);

    if (!contract_.any_size && network_.declared_size()) contract_.size = network_.declared_size();
    if (contract_.size && std::max(contract_.size->width, contract_.size->height) > kLongestInputSide) {
      throw Error("{}: its input is over the limit of {} pixels a side", file_.string(), kLongestInputSide);
    }

    reading_ = {.head = manifest.head,
                .class_count = static_cast<int>(manifest.classes.size()),
                .columns = traits_.classes.detected,
                .least_score = kWeakShare * traits_.confidence};
    if (options.tune && manifest.head == Head::kYolox && network_.tune_yolox(reading_.class_count, reading_.columns)) {
      reading_.class_count = static_cast<int>(reading_.columns.size());
      std::iota(reading_.columns.begin(), reading_.columns.end(), 0);
    }
  }

  std::vector<Detection> detect(const Frame& frame, const Box& region, int shorter_side) override try {
    const InputLayout layout = plan_input(region.size(), shorter_side, contract_);
    Instance& instance = instance_for(layout.tensor);
    const kernels::RgbTarget picture = prepare_input(instance, layout);
    scaler_.scale(frame, region, picture);

    reading_.input = layout.tensor;
    std::vector<Detection> found = read_head(instance.session->run(), reading_);
    gflops_ += instance.gflops;
    for (Detection& detection : found) {
      detection.label = traits_.classes.detected[detection.label];
      detection.family = traits_.classes.families[detection.label];
      detection.box = intersection(detection.box, Box::of(layout.picture));
    }
    std::erase_if(found, [](const Detection& detection) { return detection.box.empty(); });
    found = suppress_duplicates(std::move(found));

    const double across = region.width() / layout.picture.width;
    const double down = region.height() / layout.picture.height;
    for (Detection& detection : found) {
      Box& box = detection.box;
      detection.look = look_of(picture, box);
      box = box.stretched(across, down).moved({region.left, region.top});
    }
    return found;
  } catch (const std::exception& error) {
    throw Error("{}: {}", file_.string(), error.what());
  }

  [[nodiscard]] Size seen_size(Size picture, int shorter_side) const override {
    return plan_input(picture, shorter_side, contract_).picture;
  }
  [[nodiscard]] const Traits& traits() const override { return traits_; }
  [[nodiscard]] double gflops() const override { return gflops_; }

 private:
  struct Instance {
    std::unique_ptr<Session> session;
    double gflops = 0;
    Size padded_around;
    int64_t last_use = 0;
  };

  Instance& instance_for(Size tensor) {
    constexpr size_t kMostInstances = 8;  // each holds its own weights and buffers
    if (instances_.size() == kMostInstances && !instances_.contains(tensor)) {
      instances_.erase(
          std::ranges::min_element(instances_, {}, [](const auto& entry) { return entry.second.last_use; }));
    }
    Instance& instance = instances_[tensor];
    if (!instance.session) {
      const Network::Sized sized = network_.at_size(tensor);
      const int threads = std::clamp(static_cast<int>(sized.gflops / kGflopsPerThread), 1, threads_);
      instance = {open_session(sized.onnx, runtime_, threads), sized.gflops};
      traits_.runtime = instance.session->runtime();
    }
    instance.last_use = ++uses_;
    return instance;
  }

  kernels::RgbTarget prepare_input(Instance& instance, const InputLayout& layout) const {
    kernels::RgbTarget target{.size = layout.picture, .stride = static_cast<size_t>(layout.tensor.width)};
    const bool needs_padding = std::exchange(instance.padded_around, layout.picture) != layout.picture;
    for (size_t c = 0; c < 3; ++c) {
      const size_t channel = contract_.bgr ? 2 - c : c;
      const std::span<float> plane =
          instance.session->input().subspan(channel * layout.tensor.area(), layout.tensor.area());
      target.planes[c] = plane.data();
      target.gain[c] = contract_.range / contract_.deviation[channel];
      target.bias[c] = -contract_.mean[channel] / contract_.deviation[channel];
      if (needs_padding) std::ranges::fill(plane, kPaddingGrey * target.gain[c] + target.bias[c]);
    }
    return target;
  }

  Path file_;
  InputContract contract_;
  RuntimeOptions runtime_;
  int threads_;
  Network network_;
  Traits traits_;
  HeadReading reading_;

  std::map<Size, Instance> instances_;
  kernels::FrameScaler scaler_;
  double gflops_ = 0;
  int64_t uses_ = 0;
};

}  // namespace

InputLayout plan_input(Size frame, int shorter_side, const InputContract& contract) {
  const double longer = std::max(frame.width, frame.height);
  const Size wanted = scaled(frame, std::min({1.0, 1.0 * shorter_side / frame.shorter(), kLongestInputSide / longer}));
  const auto nearest_multiple = [](int side) { return std::max(1, (side + 16) / 32) * 32; };
  const Size tensor = contract.size.value_or(Size{nearest_multiple(wanted.width), nearest_multiple(wanted.height)});
  return {tensor, contract.stretch ? tensor : fit_within(frame, tensor)};
}

std::unique_ptr<Detector> load_detector(const Model& model, const DetectorOptions& options) {
  return std::make_unique<OnnxDetector>(model, options);
}

}  // namespace saccade::models
