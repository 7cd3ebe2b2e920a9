#include "saccade/models/pose_detector.h"

#include "saccade/base/error.h"
#include "saccade/kernels/frame_scaler.h"
#include "saccade/models/network.h"

namespace saccade::models {
namespace {

constexpr double kSquareOverBox = 1.25;
constexpr double kWeakestPerson = 0.6;  // of the confidence; weaker boxes are too seldom people to pay a run for

class PoseDetector final : public Detector {
 public:
  PoseDetector(std::unique_ptr<Detector> people, const Model& model, RuntimeOptions runtime)
      : people_(std::move(people)), file_(model.file) {
    const Network network(model.file);
    size_ = network.declared_size().value_or(model.manifest.input.size.value_or(Size{192, 192}));
    const Network::Sized sized = network.at_size(size_);
    if (runtime.kind == RuntimeOptions::Kind::kNative) runtime.kind = RuntimeOptions::Kind::kAuto;
    runtime.full_precision = true;  // the graph works out pixel indices in floats, which bf16 would round
    session_ = open_session(sized.onnx, runtime, 1);
    gflops_each_ = sized.gflops;
  }

  std::vector<Detection> detect(const Frame& frame, const Box& region, int shorter_side) override {
    std::vector<Detection> found = people_->detect(frame, region, shorter_side);
    std::erase_if(found, [&](const Detection& detection) {
      return !traits().classes.wanted[detection.label] || detection.score < kWeakestPerson * traits().confidence;
    });
    for (Detection& person : found) person.pose = std::make_shared<Pose>(read_pose(frame, person.box));
    return found;
  }

  [[nodiscard]] const Traits& traits() const override { return people_->traits(); }
  [[nodiscard]] Size seen_size(Size picture, int shorter_side) const override {
    return people_->seen_size(picture, shorter_side);
  }
  [[nodiscard]] double gflops() const override { return people_->gflops() + gflops_; }

 private:
  Pose read_pose(const Frame& frame, const Box& box) {
    const double side = kSquareOverBox * std::max({box.width(), box.height(), 4.0});
    const Box square = Box::around(box.centre(), side, side);
    fill_input(frame, square);
    const std::vector<TensorView> outputs = session_->run();
    gflops_ += gflops_each_;
    Pose pose;
    if (outputs.size() != 1 || outputs[0].values.size() != 3 * pose.size()) {
      throw Error("{}: its output is not MoveNet's, of shape [1, 1, 17, 3]", file_.string());
    }
    for (size_t joint = 0; joint < pose.size(); ++joint) {
      const std::span<const float> yxs = outputs[0].values.subspan(3 * joint, 3);
      if (!std::isfinite(yxs[0] + yxs[1] + yxs[2])) throw Error("{}: its output is not finite", file_.string());
      pose[joint] = {Point{square.left, square.top} + Point{yxs[1], yxs[0]} * side, yxs[2]};
    }
    return pose;
  }

  /// What lies outside the frame is black.
  void fill_input(const Frame& frame, const Box& square) {
    const double across = size_.width / square.width();
    const double down = size_.height / square.height();
    const Box inside =
        intersection(square, Box::of(frame.size)).moved({-square.left, -square.top}).stretched(across, down);
    const Box pixels =
        intersection(Box::of(size_), {std::ceil(inside.left - 1e-6), std::ceil(inside.top - 1e-6),
                                      std::floor(inside.right + 1e-6), std::floor(inside.bottom + 1e-6)});
    const std::span<float> input = session_->input();
    std::ranges::fill(input, 0.0F);
    if (pixels.empty()) return;
    float* corner = &input[static_cast<size_t>(pixels.top * size_.width + pixels.left)];
    scaler_.scale(frame, pixels.stretched(1 / across, 1 / down).moved({square.left, square.top}),
                  {.size = {static_cast<int>(pixels.width()), static_cast<int>(pixels.height())},
                   .planes = {corner, corner + size_.area(), corner + 2 * size_.area()},
                   .stride = static_cast<size_t>(size_.width),
                   .gain = {255, 255, 255},
                   .bias = {0.5F, 0.5F, 0.5F}});  // the graph cuts to whole numbers
  }

  std::unique_ptr<Detector> people_;
  Path file_;
  Size size_;
  std::unique_ptr<Session> session_;
  kernels::FrameScaler scaler_;
  double gflops_each_ = 0;
  double gflops_ = 0;
};

}  // namespace

std::unique_ptr<Detector> load_pose_detector(std::unique_ptr<Detector> people, const Model& model,
                                             const RuntimeOptions& runtime) {
  return std::make_unique<PoseDetector>(std::move(people), model, runtime);
}

}  // namespace saccade::models
