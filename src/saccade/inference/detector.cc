#include "saccade/inference/detector.h"

#include <algorithm>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/image/frame_scaler.h"
#include "saccade/inference/heads.h"
#include "saccade/inference/model_input.h"
#include "saccade/inference/network.h"

namespace saccade::inference {
namespace {

// Of the confidence that starts a track. Our own head scores the parts of objects higher than general ones do.
constexpr double kWeakShare = 0.3, kFixedCameraWeakShare = 0.45;

/// Samples the middle of the box, where the object is more likely than its background.
Appearance appearance_of(const image::RgbTarget& picture, const Box& box) {
  constexpr int kGrid = 6;
  Appearance appearance{};
  for (int row = 0; row < 2 * kGrid; ++row) {
    const double y = std::lerp(box.top, box.bottom, 0.15 + 0.7 * (row + 0.5) / (2 * kGrid));
    for (int column = 0; column < kGrid; ++column) {
      const double x = std::lerp(box.left, box.right, 0.25 + 0.5 * (column + 0.5) / kGrid);
      const size_t at = std::min(static_cast<int>(y), picture.size.height - 1) * picture.stride +
                        std::min(static_cast<int>(x), picture.size.width - 1);
      for (int c = 0; c < 3; ++c) {
        appearance[row / kGrid * 3 + c] +=
            (picture.planes[c][at] - picture.bias[c]) / picture.gain[c] / (kGrid * kGrid);
      }
    }
  }
  return appearance;
}

/// What looks just as the background does has stood there for long. That may be a parked car, but is more often a post
/// or a sign, so it needs a higher score. `difference` is the input's fourth plane.
double weight_for_change(const float* difference, size_t stride, const Box& box) {
  constexpr int kGrid = 8;
  constexpr float kChanged = kDifferenceBase + kDifferenceGain * 14;  // of 255; noise stays under it
  constexpr double kStillWeight = 0.72;    // which leaves a clearly seen car over the confidence
  constexpr double kEnoughChanged = 0.25;  // of the box, for its full score
  int changed = 0;
  for (int i = 0; i < kGrid * kGrid; ++i) {
    const int column = i % kGrid, row = i / kGrid;
    const auto x = static_cast<size_t>(std::lerp(box.left, box.right, (column + 0.5) / kGrid));
    const auto y = static_cast<size_t>(std::lerp(box.top, box.bottom, (row + 0.5) / kGrid));
    const float level = difference[y * stride + x];
    changed += level > kChanged || level == 0 ? 1 : 0;
  }
  return std::lerp(kStillWeight, 1.0, std::min(1.0, changed / (kEnoughChanged * kGrid * kGrid)));
}

class OnnxDetector final : public Detector {
 public:
  OnnxDetector(const Model& model, const DetectorOptions& options)
      : file_(model.origin()),
        contract_(model.manifest.input),
        runtime_(options.runtime),
        threads_(options.threads),
        inference_(options.inference) {
    const Manifest& manifest = model.manifest;
    traits_.model = manifest.name;
    traits_.classes = choose_classes(manifest.classes, options.classes);
    traits_.confidence = options.confidence.value_or(manifest.confidence);

    traits_.enlargement = contract_.enlargement;
    traits_.uses_background = contract_.difference;
    traits_.one_box_each = manifest.head == Head::kFixedCamera;

    const bool tune = options.tune && manifest.head == Head::kYolox;
    key_ = file_.string();
    for (const int label : traits_.classes.detected) key_ += tune ? std::format(" {}", label) : "";
    graph_ = &inference_.pool().graph(key_, model, [&](ModelPool::Graph& graph) {
      graph.pruned = tune && graph.network.tune_yolox(std::ssize(manifest.classes), traits_.classes.detected);
    });
    try {
      check_export(graph_->network, manifest);
    } catch (const Error& error) {
      throw Error("{}: {}", file_.string(), error.what());
    }
    if (!contract_.any_size && graph_->network.declared_size()) contract_.size = graph_->network.declared_size();
    if (contract_.size) check_input_size(*contract_.size, file_);

    if (const auto& host = inference_.detector_host()) host->expect(graph_->network, contract_.size.value_or(Size()));

    reading_ = {
        .head = manifest.head,
        .class_count = static_cast<int>(manifest.classes.size()),
        .columns = traits_.classes.detected,
        .least_score = (manifest.head == Head::kFixedCamera ? kFixedCameraWeakShare : kWeakShare) * traits_.confidence};
    if (graph_->pruned) {
      reading_.class_count = static_cast<int>(reading_.columns.size());
      std::iota(reading_.columns.begin(), reading_.columns.end(), 0);
    }
  }

  Detections detect(const Frame& frame, std::span<const View> views) override try {
    inputs_.resize(std::max(inputs_.size(), views.size()));
    std::vector<std::future<InferenceResult>> results;
    for (size_t i = 0; i < views.size(); ++i) {
      const InputLayout layout = plan_input(views[i].box.size(), views[i].shorter_side, contract_);
      inputs_[i].fill(frame, views[i].box, layout, contract_);
      results.push_back(inference_.submit(request_for(inputs_[i], layout.tensor, frame.arrival)));
    }
    results.back().wait();  // it is the last to be ready, so no input is in use if one of them throws
    Detections all;
    for (size_t i = 0; i < views.size(); ++i) all.push_back(read_result(results[i].get(), inputs_[i], views[i].box));
    return all;
  } catch (const std::exception& error) {
    throw Error("{}: {}", file_.string(), error.what());
  }

  [[nodiscard]] Size seen_size(Size picture, int shorter_side) const override {
    return plan_input(picture, shorter_side, contract_).picture;
  }
  [[nodiscard]] const Traits& traits() const override { return traits_; }
  [[nodiscard]] double gflops() const override { return gflops_; }

 private:
  [[nodiscard]] InferenceRequest request_for(const InputBuffer& input, Size size, Seconds arrival) const {
    const auto open = [&network = graph_->network, size, runtime = runtime_, threads = threads_,
                       host = inference_.detector_host()] {
      return host ? host->open(network, size, runtime, threads) : open_instance(network, size, runtime, threads);
    };
    return {std::format("{} {}x{}{}", key_, size.width, size.height, key_suffix(runtime_)), open, input.tensor(),
            arrival};
  }

  std::vector<Detection> read_result(const InferenceResult& result, const InputBuffer& input, const Box& region) {
    const image::RgbTarget& picture = input.picture();
    const Shape& shape = input.tensor()->shape;
    reading_.input = {static_cast<int>(shape[3]), static_cast<int>(shape[2])};
    std::vector<Detection> found = read_head(result.views(), reading_);
    traits_.runtime = result.runtime;
    gflops_ += result.gflops;
    for (Detection& detection : found) {
      detection.label = traits_.classes.detected[detection.label];
      detection.family = traits_.classes.families[detection.label];
      detection.box = intersection(detection.box, Box::of(picture.size));
    }
    std::erase_if(found, [](const Detection& detection) { return detection.box.empty(); });
    for (Detection& detection : contract_.difference ? std::span(found) : std::span<Detection>())
      detection.score *=
          weight_for_change(&input.tensor()->values[3 * reading_.input.area()], picture.stride, detection.box);
    found = suppress_duplicates(std::move(found), traits_.one_box_each);

    const double across = region.width() / picture.size.width;
    const double down = region.height() / picture.size.height;
    for (Detection& detection : found) {
      Box& box = detection.box;
      detection.appearance = appearance_of(picture, box);
      box = box.stretched(across, down).moved({region.left, region.top});
    }
    return found;
  }

  Path file_;
  InputContract contract_;
  RuntimeOptions runtime_;
  int threads_;
  InferenceClient inference_;
  std::string key_;
  const ModelPool::Graph* graph_ = nullptr;
  Traits traits_;
  HeadReading reading_;

  std::vector<InputBuffer> inputs_;  ///< One for each view of a call.
  double gflops_ = 0;
};

}  // namespace

InputLayout plan_input(Size frame, int shorter_side, const InputContract& contract) {
  const double longer = std::max(frame.width, frame.height);
  const Size wanted =
      scaled(frame, std::min({contract.enlargement, 1.0 * shorter_side / frame.shorter(), kLongestInputSide / longer}));
  const auto nearest_multiple = [](int side) { return std::max(1, (side + 16) / 32) * 32; };
  const Size tensor = contract.size.value_or(Size{nearest_multiple(wanted.width), nearest_multiple(wanted.height)});
  return {tensor, contract.stretch ? tensor : fit_within(frame, tensor)};
}

void require_detector(const Model& model) {
  if (detects_objects(model.manifest.head)) return;
  throw UsageError("{}: {} and is no detector", model.manifest.name, head_purpose(model.manifest.head));
}

std::unique_ptr<Detector> load_detector(const Model& model, const DetectorOptions& options) {
  require_detector(model);
  return std::make_unique<OnnxDetector>(model, options);
}

}  // namespace saccade::inference
