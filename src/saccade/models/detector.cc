#include "saccade/models/detector.h"

#include <algorithm>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/kernels/frame_scaler.h"
#include "saccade/models/heads.h"
#include "saccade/models/model_input.h"
#include "saccade/models/network.h"

namespace saccade::models {
namespace {

constexpr double kWeakShare = 0.3;  // of the confidence that starts a track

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
        workshop_(options.workshop.value_or(Workshop())) {
    const Manifest& manifest = model.manifest;
    traits_.model = manifest.name;
    traits_.classes = choose_classes(manifest.classes, options.classes);
    traits_.confidence = options.confidence.value_or(manifest.confidence);

    const bool tune = options.tune && manifest.head == Head::kYolox;
    key_ = file_.string();
    for (const int label : traits_.classes.detected) key_ += tune ? std::format(" {}", label) : "";
    graph_ = &workshop_.pool->graph(key_, file_, [&](ModelPool::Graph& graph) {
      graph.pruned = tune && graph.network.tune_yolox(std::ssize(manifest.classes), traits_.classes.detected);
    });
    try {
      check_export(graph_->network, manifest);
    } catch (const Error& error) {
      throw Error("{}: {}", file_.string(), error.what());
    }
    if (!contract_.any_size && graph_->network.declared_size()) contract_.size = graph_->network.declared_size();
    if (contract_.size) check_input_size(*contract_.size, file_);

    workshop_.expect_network(graph_->network, contract_.size.value_or(Size()));

    reading_ = {.head = manifest.head,
                .class_count = static_cast<int>(manifest.classes.size()),
                .columns = traits_.classes.detected,
                .least_score = kWeakShare * traits_.confidence};
    if (graph_->pruned) {
      reading_.class_count = static_cast<int>(reading_.columns.size());
      std::iota(reading_.columns.begin(), reading_.columns.end(), 0);
    }
  }

  std::vector<Detection> detect(const Frame& frame, const Box& region, int shorter_side) override try {
    const InputLayout layout = plan_input(region.size(), shorter_side, contract_);
    std::vector<Detection> found;
    workshop_.run(
        std::format("{} {}x{}{}", key_, layout.tensor.width, layout.tensor.height, key_suffix(runtime_)),
        [&] { return workshop_.open_network(graph_->network, layout.tensor, runtime_, threads_); },
        [&](Instance& instance) { found = run(instance, layout, frame, region); });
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
  using Instance = ModelPool::Instance;

  std::vector<Detection> run(Instance& instance, const InputLayout& layout, const Frame& frame, const Box& region) {
    const kernels::RgbTarget picture = prepare_input(instance, layout, contract_);
    scaler_.scale(frame, region, picture);

    reading_.input = layout.tensor;
    std::vector<Detection> found = read_head(instance.session->run(), reading_);
    traits_.runtime = instance.session->runtime();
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
  }

  Path file_;
  InputContract contract_;
  RuntimeOptions runtime_;
  int threads_;
  Workshop workshop_;
  std::string key_;
  const ModelPool::Graph* graph_ = nullptr;
  Traits traits_;
  HeadReading reading_;

  kernels::FrameScaler scaler_;
  double gflops_ = 0;
};

}  // namespace

InputLayout plan_input(Size frame, int shorter_side, const InputContract& contract) {
  const double longer = std::max(frame.width, frame.height);
  const Size wanted = scaled(frame, std::min({1.0, 1.0 * shorter_side / frame.shorter(), kLongestInputSide / longer}));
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

}  // namespace saccade::models
