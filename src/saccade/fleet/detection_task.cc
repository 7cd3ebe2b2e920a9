#include "saccade/fleet/detection_task.h"

#include <cstring>

#include "saccade/base/error.h"
#include "saccade/fleet/cut_coding.h"
#include "saccade/fleet/input_coding.h"
#include "saccade/inference/built_in.h"
#include "saccade/inference/heads.h"
#include "saccade/inference/model_input.h"

namespace saccade::fleet {
namespace {

using inference::StagedDetector;

constexpr int kSideStep = 32;

struct TaskHeading {
  Coding coding = Coding::kPicture;
  uint8_t int8 = 0, may_exit = 0;
  uint8_t columns = 0, rows = 0;  ///< Of kSideStep pixels.
};
static_assert(inference::kLongestInputSide / kSideStep <= UINT8_MAX);

inference::RuntimeOptions native_runtime(bool int8) {
  return {.kind = inference::RuntimeOptions::Kind::kNative, .int8 = int8};
}

inference::TensorInput input_in(const inference::Tensor& tensor) {
  return {tensor.shape, std::span<const float>(tensor.values)};
}

bool are_boxes(const inference::Tensor& boxes) {
  if (boxes.shape.size() != 2 || boxes.shape.back() != inference::kBoxColumns) return false;
  for (size_t index = 0; const float value : boxes.values) {
    if (index++ % inference::kBoxColumns < 4 ? !std::isfinite(value) : !inference::is_probability(value)) return false;
  }
  return true;
}

}  // namespace

DetectionTask DetectionTask::of(const inference::InferenceRequest& request, Coding coding, inference::ModelPool& pool) {
  const auto [int8, may_exit] = request.staging.value();
  DetectionTask task;
  Size size{static_cast<int>(request.input->shape[3]), static_cast<int>(request.input->shape[2])};
  if (coding == Coding::kFeatures) {
    StagedDetector::use(pool, native_runtime(int8), [&](StagedDetector& detector) {
      task.at_cut = detector.run_front(input_in(*request.input), may_exit);
    });
    if (task.at_cut->kept.tiles.empty()) return task;
    size = task.at_cut->code.size;
  }
  const TaskHeading heading{coding, static_cast<uint8_t>(int8), static_cast<uint8_t>(may_exit),
                            static_cast<uint8_t>(size.width / kSideStep),
                            static_cast<uint8_t>(size.height / kSideStep)};
  task.payload.assign(reinterpret_cast<const char*>(&heading), sizeof heading);
  if (task.at_cut) {
    task.payload += encode_cut(task.at_cut->code);
  } else {
    task.payload += encode_input(*request.input, coding == Coding::kCoarsePicture);
  }
  return task;
}

inference::InferenceResult DetectionTask::result(std::string_view reply) const {
  inference::InferenceResult result{.runtime = "helper", .staged = true};
  inference::Tensors given = unpack(reply);
  inference::Tensor &boxes = given["boxes"], &work = given["work"];
  const bool has_work = work.values.size() == 1 && inference::is_probability(work.values.front());
  if (!payload.empty() && (!are_boxes(boxes) || !has_work)) throw Error("its reply is damaged");
  result.outputs = at_cut ? at_cut->outputs(boxes) : std::vector{std::move(boxes), std::move(work)};
  return result;
}

std::string carry_out(std::string_view payload, inference::ModelPool& pool) {
  TaskHeading heading;
  payload.remove_prefix(payload.copy(reinterpret_cast<char*>(&heading), sizeof heading));
  const Size size{heading.columns * kSideStep, heading.rows * kSideStep};
  if (heading.coding > Coding::kFeatures || size.shorter() == 0) throw Error("a task is damaged");
  inference::check_input_size(size, "a task");
  // Before a detector is borrowed, since the pool closes one whose work throws.
  const inference::Tensor input =
      heading.coding != Coding::kFeatures ? decode_input(payload, size) : inference::Tensor();
  std::vector<inference::Tensor> outputs(2, {{1}, {1}});
  StagedDetector::use(pool, native_runtime(heading.int8 != 0), [&](StagedDetector& detector) {
    if (heading.coding != Coding::kFeatures) {
      outputs = detector.detect(input_in(input), heading.may_exit != 0);
    } else {
      outputs.front() = detector.run_back(decode_cut(payload, size));
    }
  });
  return pack({{"boxes", std::move(outputs[0])}, {"work", std::move(outputs[1])}});
}

const std::string& detector_digest() {
  static const std::string digest = sha256(sha256(inference::built_in_detector()) + sha256(inference::built_in_cut()));
  return digest;
}

}  // namespace saccade::fleet
