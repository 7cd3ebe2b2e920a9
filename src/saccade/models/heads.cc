#include "saccade/models/heads.h"

#include <algorithm>
#include <cmath>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade::models {
namespace {

[[noreturn]] void fail_shape(std::span<const TensorView> outputs, const HeadReading& reading,
                             const std::string& wanted) {
  std::vector<std::string> shapes;
  for (const TensorView& output : outputs) {
    std::vector<std::string> lengths;
    std::ranges::transform(output.shape, std::back_inserter(lengths), [](int64_t n) { return std::to_string(n); });
    shapes.push_back("[" + join(lengths, ", ") + "]");
  }
  throw Error("a {} head with {} classes gives {}, but this model gives {}; check 'head' and 'classes' in its manifest",
              head_name(reading.head), reading.class_count, wanted, join(shapes, " and "));
}

/// Whether the tensor is [1, rows, columns], where 0 stands for any length.
bool has_shape(const TensorView& tensor, int64_t rows, int64_t columns) {
  const Shape& shape = tensor.shape;
  return shape.size() == 3 && shape[0] == 1 && (rows == 0 || shape[1] == rows) && (columns == 0 || shape[2] == columns);
}

/// Adds a detection if the best of the chosen classes scores enough. Only then is its box worked out.
template <class Score, class MakeBox>
void consider(const HeadReading& reading, Score score_of, MakeBox make_box, std::vector<Detection>& found) {
  Detection best{.score = 0};
  for (size_t i = 0; i < reading.columns.size(); ++i) {
    const double score = score_of(reading.columns[i]);
    if (score > best.score) best = {.score = score, .label = static_cast<int>(i)};
  }
  if (best.score < reading.least_score) return;
  best.box = make_box();
  if (std::isfinite(best.box.area() + best.score) && !best.box.empty()) found.push_back(best);
}

std::vector<Detection> read_yolox(std::span<const TensorView> outputs, const HeadReading& reading) {
  constexpr std::array kStrides{8, 16, 32};
  int64_t cells = 0;
  for (const int stride : kStrides) cells += int64_t{reading.input.width / stride} * (reading.input.height / stride);
  const int columns = 5 + reading.class_count;
  if (outputs.empty() || !has_shape(outputs[0], cells, columns)) {
    fail_shape(outputs, reading, std::format("[1, {}, {}]", cells, columns));
  }
  std::vector<Detection> found;
  const float* row = outputs[0].values.data();
  for (const int stride : kStrides) {
    for (int y = 0; y < reading.input.height / stride; ++y) {
      for (int x = 0; x < reading.input.width / stride; ++x, row += columns) {
        if (row[4] < reading.least_score) continue;
        const auto box = [&] {
          return Box::around(Point{row[0] + x, row[1] + y} * stride, std::exp(row[2]) * stride,
                             std::exp(row[3]) * stride);
        };
        consider(reading, [&](int column) { return row[4] * row[5 + column]; }, box, found);
      }
    }
  }
  return found;
}

std::vector<Detection> read_yolov5(std::span<const TensorView> outputs, const HeadReading& reading) {
  const int columns = 5 + reading.class_count;
  if (outputs.empty() || !has_shape(outputs[0], 0, columns))
    fail_shape(outputs, reading, std::format("[1, N, {}]", columns));
  std::vector<Detection> found;
  for (int64_t i = 0; i < outputs[0].shape[1]; ++i) {
    const float* row = &outputs[0].values[i * columns];
    if (row[4] < reading.least_score) continue;
    const auto box = [&] { return Box::around({row[0], row[1]}, row[2], row[3]); };
    consider(reading, [&](int column) { return row[4] * row[5 + column]; }, box, found);
  }
  return found;
}

std::vector<Detection> read_yolov8(std::span<const TensorView> outputs, const HeadReading& reading) {
  const int rows = 4 + reading.class_count;
  if (outputs.empty() || !has_shape(outputs[0], rows, 0)) fail_shape(outputs, reading, std::format("[1, {}, N]", rows));
  const int64_t count = outputs[0].shape[2];
  std::vector<Detection> found;
  for (int64_t i = 0; i < count; ++i) {
    const auto at = [&](int row) { return outputs[0].values[row * count + i]; };
    const auto box = [&] { return Box::around({at(0), at(1)}, at(2), at(3)); };
    consider(reading, [&](int column) { return at(4 + column); }, box, found);
  }
  return found;
}

// DETR's scores are a softmax whose last column means no object. Its successors score each class alone.
std::vector<Detection> read_detr(std::span<const TensorView> outputs, const HeadReading& reading) {
  const bool softmax = reading.head == Head::kDetr;
  const int columns = reading.class_count + (softmax ? 1 : 0);
  const bool boxes_first = !outputs.empty() && !has_shape(outputs[0], 0, columns);
  const size_t logits_at = boxes_first ? 1 : 0;
  if (outputs.size() < 2 || !has_shape(outputs[logits_at], 0, columns) || outputs[logits_at].values.empty() ||
      !has_shape(outputs[1 - logits_at], outputs[logits_at].shape[1], 4)) {
    fail_shape(outputs, reading, std::format("[1, N, {}] and [1, N, 4]", columns));
  }
  std::vector<Detection> found;
  for (int64_t i = 0; i < outputs[logits_at].shape[1]; ++i) {
    const std::span<const float> logits = outputs[logits_at].values.subspan(i * columns, columns);
    const float* unit = &outputs[1 - logits_at].values[i * 4];
    const float top = std::ranges::max(logits);
    double sum = 0;
    for (const float logit : logits) sum += std::exp(logit - top);
    const auto score = [&](int column) {
      return softmax ? std::exp(logits[column] - top) / sum : 1 / (1.0 + std::exp(-logits[column]));
    };
    const auto box = [&] {
      return Box::around(UnitPoint{unit[0], unit[1]}.in(reading.input), unit[2] * reading.input.width,
                         unit[3] * reading.input.height);
    };
    consider(reading, score, box, found);
  }
  return found;
}

}  // namespace

std::vector<Detection> read_head(std::span<const TensorView> outputs, const HeadReading& reading) {
  switch (reading.head) {
    case Head::kYolox:
      return read_yolox(outputs, reading);
    case Head::kYolov5:
      return read_yolov5(outputs, reading);
    case Head::kYolov8:
      return read_yolov8(outputs, reading);
    default:
      return read_detr(outputs, reading);
  }
}

std::vector<Detection> suppress_duplicates(std::vector<Detection> candidates) {
  constexpr double kSameObject = 0.5;
  constexpr size_t kMostDetections = 1000;
  std::ranges::stable_sort(candidates, std::greater(), &Detection::score);
  std::vector<Detection> kept;
  for (const Detection& candidate : candidates) {
    const auto repeats = [&](const Detection& better) {
      return better.family == candidate.family && overlap(better.box, candidate.box) > kSameObject;
    };
    if (std::ranges::none_of(kept, repeats)) kept.push_back(candidate);
    if (kept.size() == kMostDetections) break;
  }
  return kept;
}

}  // namespace saccade::models
