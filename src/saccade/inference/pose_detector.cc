#include "saccade/inference/pose_detector.h"

#include <map>

#include "saccade/base/error.h"
#include "saccade/image/frame_scaler.h"
#include "saccade/inference/heads.h"
#include "saccade/inference/network.h"

namespace saccade::inference {
namespace {

constexpr double kSquareOverBox = 1.25;
// The mean score of its joints is a second opinion on a box. Signs and shrubs get 0.1 to 0.3, and people about 0.6.
constexpr double kNoPerson = 0.3;
constexpr double kLikelyPerson = 0.4;
constexpr double kSurePerson = 0.5;

constexpr double kSmallPerson = 48;  // pixels tall; in so few, much looks a little like a person
constexpr Seconds kMemory = 1.1s;

double mean_score(const Pose& pose) {
  double sum = 0;
  for (const Keypoint& joint : pose) sum += joint.score;
  return sum / pose.size();
}

class PoseDetector final : public Detector {
 public:
  PoseDetector(std::unique_ptr<Detector> people, const Model& model, RuntimeOptions runtime, InferenceClient inference)
      : people_(std::move(people)),
        file_(model.file),
        runtime_(runtime),
        inference_(std::move(inference)),
        network_(inference_.pool().graph(file_, model, [](ModelPool::Graph&) {}).network),
        size_(network_.declared_size().value_or(model.manifest.input.size.value_or(Size{192, 192}))) {
    if (runtime_.kind == RuntimeOptions::Kind::kNative) runtime_.kind = RuntimeOptions::Kind::kAuto;
    runtime_.full_precision = true;  // the graph works out pixel indices in floats, which bf16 would round
  }

  Detections detect(const Frame& frame, std::span<const View> views) override {
    Detections all = people_->detect(frame, views);
    for (size_t i = 0; i < views.size(); ++i) all[i] = with_poses(frame, std::move(all[i]), views[i].shorter_side);
    return all;
  }

  [[nodiscard]] const Traits& traits() const override { return people_->traits(); }
  [[nodiscard]] Size seen_size(Size picture, int shorter_side) const override {
    return people_->seen_size(picture, shorter_side);
  }
  [[nodiscard]] double gflops() const override { return people_->gflops() + gflops_; }

 private:
  struct Memory {
    Seconds time{};
    std::vector<Detection> people;
  };

  std::vector<Detection> with_poses(const Frame& frame, std::vector<Detection> found, int shorter_side) {
    std::erase_if(found, [&](const Detection& person) { return !traits().classes.wanted[person.label]; });
    std::vector<std::future<InferenceResult>> results;
    results.reserve(found.size());
    for (const Detection& person : found) results.push_back(submit_crop(frame, person.box));
    const double confidence = traits().confidence;
    std::vector<Detection> people;
    for (auto result = results.begin(); Detection& person : found) {
      person.pose = read_pose(result++->get(), person.box);
      double opinion = mean_score(*person.pose);
      // A close-up shows few joints, but the detector is sure of it.
      const bool close_up = person.box.scale() > 0.25 * frame.size.shorter();
      if (close_up && person.score > (1 + confidence) / 2) opinion = std::max(opinion, kLikelyPerson);
      if (opinion < kLikelyPerson) person.score = std::min(person.score, 0.9 * confidence);
      const auto holds_it = [&](const Detection& better) { return nesting(better.box, person.box) > 0.5; };
      if (opinion > kSurePerson && std::ranges::none_of(people, holds_it))
        person.score = std::max(person.score, confidence);
      if (opinion > (person.box.height() < kSmallPerson ? kSurePerson : kNoPerson)) people.push_back(std::move(person));
    }
    const Memory* before = recall(frame.time, shorter_side);
    for (size_t i = 0; before != nullptr && i < before->people.size(); ++i) follow(frame, before->people[i], people);
    memories_[shorter_side] = {frame.time, people};
    return people;
  }

  /// The last detection, at this resolution if several were used: profiling and training must keep them apart.
  [[nodiscard]] const Memory* recall(Seconds now, int shorter_side) const {
    const Memory* latest = nullptr;
    for (const auto& [side, memory] : memories_) {
      if (memory.time >= now || now - memory.time > kMemory) continue;
      if (side == shorter_side) return &memory;
      if (latest == nullptr || memory.time > latest->time) latest = &memory;
    }
    return latest;
  }

  /// Looks for someone whom the detector has lost, as it often does those who bend or leap, where they last were.
  void follow(const Frame& frame, Detection person, std::vector<Detection>& people) {
    const auto is_found = [&] {
      return std::ranges::any_of(people, [&](const Detection& other) { return nesting(other.box, person.box) > 0.4; });
    };
    for (int attempt = 0; attempt < 2; ++attempt) {  // the first only finds where they have gone
      if (person.box.empty() || is_found()) return;
      person.pose = read_pose(submit_crop(frame, person.box).get(), person.box);
      if (mean_score(*person.pose) < (attempt == 0 ? kNoPerson : kSurePerson)) return;
      Box joints = Box::around(person.pose->front().place, 0, 0);
      for (const Keypoint& joint : *person.pose) joints = hull(joints, Box::around(joint.place, 0, 0));
      person.box = intersection(joints.grown(0.08 * std::max(joints.width(), joints.height())), Box::of(frame.size));
    }
    if (!person.box.empty() && !is_found()) people.push_back(std::move(person));
  }

  static Box square_around(const Box& person) {
    const double side = kSquareOverBox * std::max({person.width(), person.height(), 4.0});
    return Box::around(person.centre(), side, side);
  }

  std::future<InferenceResult> submit_crop(const Frame& frame, const Box& person) {
    const auto open = [&network = network_, size = size_, runtime = runtime_] {
      return open_instance(network, size, runtime, 1);
    };
    const auto input = std::make_shared<Tensor>(Tensor::zeros({1, 3, size_.height, size_.width}));
    fill_input(input->values, frame, square_around(person));
    return inference_.submit({file_.string() + key_suffix(runtime_), open, input, frame.arrival});
  }

  std::shared_ptr<const Pose> read_pose(const InferenceResult& result, const Box& person) {
    const Box square = square_around(person);
    const std::vector<TensorView> outputs = result.views();
    gflops_ += result.gflops;
    Pose pose;
    if (outputs.size() != 1 || outputs[0].values.size() != 3 * pose.size() || outputs[0].shape.back() != 3) {
      throw Error("{}: its output is not MoveNet's, of shape [1, 1, 17, 3]", file_.string());
    }
    for (size_t joint = 0; joint < pose.size(); ++joint) {
      const std::span<const float> yxs = outputs[0].values.subspan(3 * joint, 3);
      if (!std::isfinite(yxs[0] + yxs[1] + yxs[2])) throw Error("{}: its output is not finite", file_.string());
      constexpr float kFarthestJoint = 4;  // from the square, in its sides; anything beyond is in pixels
      if (std::max(std::abs(yxs[0]), std::abs(yxs[1])) > kFarthestJoint || !is_probability(yxs[2]))
        throw Error("{}: its joints are not MoveNet's y, x and score, each from 0 to 1", file_.string());
      pose[joint] = {Point{square.left, square.top} + Point{yxs[1], yxs[0]} * square.width(), yxs[2]};
    }
    return std::make_shared<Pose>(pose);
  }

  /// What lies outside the frame stays black.
  void fill_input(std::span<float> input, const Frame& frame, const Box& square) {
    const double across = size_.width / square.width();
    const double down = size_.height / square.height();
    const Box inside =
        intersection(square, Box::of(frame.size)).moved({-square.left, -square.top}).stretched(across, down);
    const Box pixels =
        intersection(Box::of(size_), {std::ceil(inside.left - 1e-6), std::ceil(inside.top - 1e-6),
                                      std::floor(inside.right + 1e-6), std::floor(inside.bottom + 1e-6)});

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
  RuntimeOptions runtime_;
  InferenceClient inference_;
  const Network& network_;
  Size size_;
  image::FrameScaler scaler_;
  std::map<int, Memory> memories_;  ///< By resolution.

  double gflops_ = 0;
};

}  // namespace

std::unique_ptr<Detector> load_pose_detector(std::unique_ptr<Detector> people, const Model& model,
                                             const RuntimeOptions& runtime, const InferenceClient& inference) {
  return std::make_unique<PoseDetector>(std::move(people), model, runtime, inference);
}

}  // namespace saccade::inference
