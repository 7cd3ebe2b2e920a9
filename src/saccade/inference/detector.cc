#include "saccade/inference/detector.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "saccade/base/error.h"
#include "saccade/image/frame_scaler.h"
#include "saccade/inference/heads.h"
#include "saccade/inference/model_input.h"
#include "saccade/inference/network.h"
#include "saccade/inference/staged_detector.h"
#include "saccade/inference/tiler.h"

namespace saccade::inference {
namespace {

// Of the confidence that starts a track. Our own head scores the parts of objects higher than general ones do.
constexpr double kWeakShare = 0.3, kFixedCameraWeakShare = 0.45;

// What looks just as the background does has stood there for long. That may be a parked car, but is more often a post
// or a sign, so it needs a higher score.
constexpr double kStillWeight = 0.72;  // which leaves a clearly seen car over the confidence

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

    tiler_ = Tiler(traits_.confidence);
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
    any_size_ =
        contract_.difference && !contract_.size && !graph_->network.declared_size() && !inference_.detector_host();

    reading_ = {
        .head = manifest.head,
        .class_count = static_cast<int>(manifest.classes.size()),
        .columns = traits_.classes.detected,
        .least_score = (manifest.head == Head::kFixedCamera ? kFixedCameraWeakShare : kWeakShare) * traits_.confidence};
    if (model.built_in() && any_size_ && reading_.least_score >= kLeastBoxScore)
      staged_gflops_ = graph_->network.gflops_per_pixel();
    if (graph_->pruned) {
      reading_.class_count = static_cast<int>(reading_.columns.size());
      std::iota(reading_.columns.begin(), reading_.columns.end(), 0);
    }
  }

  Detections detect(const Frame& frame, std::span<const View> views) override {
    return submit(frame, {views.begin(), views.end()}).get();
  }

  std::future<Detections> submit(const Frame& frame, std::vector<View> views) override {
    std::vector<Look> looks;
    blaming_the_model([&] {
      for (const View& view : views) looks.push_back(begin(frame, view));
    });
    return std::async(std::launch::deferred, [this, looks = std::move(looks)]() mutable {
      Detections all;
      blaming_the_model([&] {
        for (Look& look : looks) all.push_back(finish(look));
      });
      // In this order, each view gets the same buffer next time.
      for (Look& look : looks | std::views::reverse) idle_inputs_.push_back(std::move(look.input));
      return all;
    });
  }

  [[nodiscard]] Size seen_size(Size picture, int shorter_side) const override {
    return plan_input(picture, shorter_side, contract_).picture;
  }
  [[nodiscard]] const Traits& traits() const override { return traits_; }
  [[nodiscard]] double gflops() const override { return gflops_; }

 private:
  /// One view of one frame, on its way through the network.
  struct Look {
    View view;
    Tiler::Moment at;
    InputBuffer input;
    std::optional<Mosaic> mosaic;         ///< If only tiles are shown.
    std::vector<Detection> unchanged;     ///< What stands outside them.
    Size shown;                           ///< The network's input.
    std::future<InferenceResult> result;  ///< None if nothing has changed.
  };

  void blaming_the_model(const auto& work) const try { work(); } catch (const std::exception& error) {
    throw Error("{}: {}", file_.string(), error.what());
  }

  Look begin(const Frame& frame, const View& view) {
    Look look{view, {frame.time, frame.background ? frame.background->sway : Point()}};
    if (!idle_inputs_.empty()) {
      look.input = std::move(idle_inputs_.back());
      idle_inputs_.pop_back();
    }
    const InputLayout layout = plan_input(view.box.size(), view.shorter_side, contract_);
    look.input.fill(frame, view.box, layout, contract_);
    // A GPU gains more from inputs of one size, which it can stack.
    if (any_size_ && view.focus && frame.background && !traits_.runtime.ends_with("cuda"))
      look.mosaic = tiler_.choose(view, look.at, look.input, look.unchanged);
    std::shared_ptr<const Tensor> tensor = look.input.tensor();
    look.shown = look.mosaic ? look.mosaic->size : layout.tensor;
    if (look.shown.area() == 0) return look;
    if (look.mosaic) {
      auto packed = std::make_shared<Tensor>();
      look.mosaic->pack(*tensor, std::array{kPaddingGrey, kPaddingGrey, kPaddingGrey, kDifferenceBase}, *packed);
      tensor = std::move(packed);
    }
    look.result = inference_.submit(request_for(std::move(tensor), look, frame.arrival));
    return look;
  }

  [[nodiscard]] InferenceRequest request_for(std::shared_ptr<const Tensor> input, const Look& look,
                                             Seconds arrival) const {
    const Size size = look.shown;
    RuntimeOptions runtime = runtime_;
    // Where objects are faint or blurred, scores lie near the confidence and the rounding of int8 moves counts.
    runtime.int8 = !contract_.difference || look.view.is_crisp();
    const bool any_size = any_size_ && look.view.focus;  // other runtimes are faster on a fixed size
    std::optional<InferenceRequest::Staging> staging;
    if (staged_gflops_) staging = {runtime.int8, any_size && runtime.early_exit};
    if (staging && staging->may_exit && StagedDetector::can_run(runtime)) {
      return {StagedDetector::key(runtime), [runtime] { return StagedDetector::open(runtime); }, std::move(input),
              arrival, staging};
    }
    const auto open = [&network = graph_->network, size, any_size, runtime, threads = threads_,
                       host = inference_.detector_host()] {
      if (host) return host->open(network, size, runtime, threads);
      return any_size ? open_for_any_size(network, runtime) : open_instance(network, size, runtime, threads);
    };
    const std::string sized = any_size ? "" : std::format(" {}x{}", size.width, size.height);
    return {key_ + sized + key_suffix(runtime), open, std::move(input), arrival, staging};
  }

  std::vector<Detection> finish(Look& look) {
    std::vector<Detection> found = look.result.valid() ? read_result(look) : std::vector<Detection>();
    found.insert(found.end(), look.unchanged.begin(), look.unchanged.end());
    found = suppress_duplicates(std::move(found), traits_.one_box_each);
    if (any_size_ && look.view.focus) tiler_.remember(look.view, look.at, look.input, !look.mosaic, found);

    const image::RgbTarget& picture = look.input.picture();
    const Box& region = look.view.box;
    const double across = region.width() / picture.size.width;
    const double down = region.height() / picture.size.height;
    for (Detection& detection : found) {
      Box& box = detection.box;
      detection.appearance = appearance_of(picture, box);
      box = box.stretched(across, down).moved({region.left, region.top});
    }
    return found;
  }

  /// With boxes in the whole input's pixels.
  std::vector<Detection> read_result(Look& look) {
    const InferenceResult result = look.result.get();
    reading_.input = look.shown;
    std::vector<Detection> found =
        result.staged ? read_boxes(result.outputs[0], reading_) : read_head(result.views(), reading_);
    traits_.runtime = result.runtime;
    gflops_ += result.staged ? *staged_gflops_ * look.shown.area() * result.outputs[1].values[0] : result.gflops;
    for (Detection& detection : found) {
      detection.label = traits_.classes.detected[detection.label];
      detection.family = traits_.classes.families[detection.label];
      if (look.mosaic) detection.box = look.mosaic->unpack(detection.box).value_or(Box());
      detection.box = intersection(detection.box, Box::of(look.input.picture().size));
    }
    std::erase_if(found, [](const Detection& detection) { return detection.box.empty(); });
    for (Detection& detection : contract_.difference ? std::span(found) : std::span<Detection>()) {
      const double changed = changed_share(look.input.difference(), detection.box);
      detection.score *= std::lerp(kStillWeight, 1.0, std::min(1.0, changed / kEnoughChanged));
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
  bool any_size_ = false;                ///< One instance of the network serves every size of input.
  std::optional<double> staged_gflops_;  ///< For each pixel, if a StagedDetector can stand in for the network.

  std::vector<InputBuffer> idle_inputs_;
  Tiler tiler_;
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
