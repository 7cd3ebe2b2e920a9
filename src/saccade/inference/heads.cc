#include "saccade/inference/heads.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <ranges>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade::inference {
namespace {

constexpr std::array kYoloxStrides{8, 16, 32};
constexpr int kEndToEndColumns = 6;    // left, top, right, bottom, score, class
constexpr float kLargestShare = 2;     // a box from 0 to 1 may reach beyond the picture, but not this far
constexpr float kLargestLogSize = 12;  // of a YOLOX box that is not decoded, in strides
constexpr float kLargestOffset = 64;   // of the same box from its cell
constexpr float kSureScore = 0.5;

/// Whether the tensor is [1, rows, columns], where 0 stands for any length.
bool has_shape(const TensorView& tensor, int64_t rows, int64_t columns) {
  const Shape& shape = tensor.shape;
  return shape.size() == 3 && shape[0] == 1 && (rows == 0 || shape[1] == rows) && (columns == 0 || shape[2] == columns);
}

/// What to write in the manifest instead, as far as the shapes tell.
std::string advice_for(std::span<const TensorView> outputs, const HeadReading& reading) {
  const auto fits = [&](size_t index, int64_t rows, int64_t columns) {
    return index < outputs.size() && has_shape(outputs[index], rows, columns);
  };
  const auto paired_with = [&](int columns) {
    return (fits(0, 0, 4) && fits(1, 0, columns)) || (fits(1, 0, 4) && fits(0, 0, columns));
  };
  const int classes = reading.class_count;
  if (paired_with(classes + 1)) return "try 'head: rf-detr' or 'head: detr'";
  if (paired_with(classes)) return "try 'head: rt-detr' or 'head: rf-detr'";
  if (paired_with(0)) return "check 'classes', and that 'head' is detr, rt-detr or rf-detr";
  if (fits(0, 4 + classes, 0)) return "try 'head: yolov8'";
  if (fits(0, 0, kEndToEndColumns))
    return classes == 1 ? "try 'head: yolov10' or 'head: yolov5'" : "try 'head: yolov10'";
  if (fits(0, yolox_cells(reading.input), 5 + classes)) return "try 'head: yolox' or 'head: yolov5'";
  if (fits(0, 0, 5 + classes)) return "try 'head: yolov5'";
  return "check 'head' and 'classes'";
}

[[noreturn]] void fail_shape(std::span<const TensorView> outputs, const HeadReading& reading,
                             const std::string& wanted) {
  std::vector<std::string> shapes;
  for (const TensorView& output : outputs) {
    std::vector<std::string> lengths;
    std::ranges::transform(output.shape, std::back_inserter(lengths), [](int64_t n) { return std::to_string(n); });
    shapes.push_back("[" + join(lengths, ", ") + "]");
  }
  throw Error("a {} head with {} classes gives {}, but this model gives {}; {} in its manifest",
              head_name(reading.head), reading.class_count, wanted,
              shapes.empty() ? "nothing in float32" : join(shapes, " and "), advice_for(outputs, reading));
}

[[noreturn]] void fail_meaning(const HeadReading& reading, std::string_view evidence, std::string_view advice) {
  throw Error("its output has the shape of a {} head's, but {}; {}", head_name(reading.head), evidence, advice);
}

/// Passes over a stray NaN.
float checked_score(float score, const HeadReading& reading) {
  if (is_probability(score) || std::isnan(score)) return score;
  fail_meaning(reading, std::format("{:.3} stands where a score from 0 to 1 should", score),
               "export it with its last sigmoid, or check 'head' in its manifest");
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

/// The four numbers of each box of an output, whether a box is a row or a column of it.
struct BoxValues {
  std::span<const float> values;
  int64_t count = 0, box_step = 0, value_step = 0;

  [[nodiscard]] std::array<float, 4> operator[](int64_t box) const {
    const float* first = &values[box * box_step];
    return {first[0], first[value_step], first[2 * value_step], first[3 * value_step]};
  }
  [[nodiscard]] int64_t count_if(const auto& holds) const {
    return std::ranges::count_if(std::views::iota(int64_t{0}, count), [&](int64_t box) { return holds((*this)[box]); });
  }
  [[nodiscard]] int64_t count_over(float limit) const {
    return count_if([&](const auto& box) { return std::ranges::max(box) > limit; });
  }
};

void require_pixels(const BoxValues& boxes, const std::vector<Detection>& found, const HeadReading& reading) {
  if (!found.empty() && boxes.count_over(kLargestShare) == 0)
    fail_meaning(reading, "its boxes run from 0 to 1", "export it with boxes in pixels");
}

/// Far from the top left, few boxes are larger than their distance from it. Read from corners, all would be.
void require_centres(const BoxValues& boxes, const HeadReading& reading) {
  constexpr float kFar = 128;
  constexpr int64_t kEnoughBoxes = 32;
  const auto is_far = [](const std::array<float, 4>& box) { return box[0] > kFar && box[1] > kFar; };
  const int64_t far = boxes.count_if(is_far);
  const int64_t small =
      boxes.count_if([&](const auto& box) { return is_far(box) && (box[2] < box[0] || box[3] < box[1]); });
  if (far >= kEnoughBoxes && small < far / 10)
    fail_meaning(reading, "its boxes are corners, not centres and sizes",
                 "export it with centres and sizes, or end to end for 'head: yolov10'");
}

/// Calls `visit` with each row of a YOLOX head, and with what works out its box.
void for_each_cell(const TensorView& output, Size input, const auto& visit) {
  const float* row = output.values.data();
  for (const int stride : kYoloxStrides) {
    for (int y = 0; y < input.height / stride; ++y) {
      for (int x = 0; x < input.width / stride; ++x, row += output.shape.back()) {
        visit(row, [&] {
          return Box::around(Point{row[0] + x, row[1] + y} * stride, std::exp(row[2]) * stride,
                             std::exp(row[3]) * stride);
        });
      }
    }
  }
}

void consider_cell(const float* row, const HeadReading& reading, const auto& box, std::vector<Detection>& found) {
  // A vehicle that may be a van or a truck is no less surely there, so our own head is scored by objectness alone.
  const std::span<const float> classes(row + 5, reading.class_count);
  const float best = reading.head == Head::kFixedCamera ? std::max(std::ranges::max(classes), FLT_MIN) : 1;
  const size_t before = found.size();
  consider(reading, [&](int column) { return row[4] * checked_score(classes[column], reading) / best; }, box, found);
  if (reading.head == Head::kFixedCamera && found.size() > before)
    found.back().label_certainty = best / std::accumulate(classes.begin(), classes.end(), FLT_MIN);
}

std::vector<Detection> read_yolox(std::span<const TensorView> outputs, const HeadReading& reading) {
  const int64_t cells = yolox_cells(reading.input);
  const int columns = 5 + reading.class_count;
  if (outputs.empty() || !has_shape(outputs[0], cells, columns)) {
    fail_shape(outputs, reading, std::format("[1, {}, {}]", cells, columns));
  }
  std::vector<Detection> found;
  for_each_cell(outputs[0], reading.input, [&](const float* row, const auto& box) {
    if (checked_score(row[4], reading) < reading.least_score) return;
    if (std::max(row[2], row[3]) > kLargestLogSize || std::max(row[0], row[1]) > kLargestOffset)
      fail_meaning(reading, "its boxes are already in pixels",
                   "use 'head: yolov5', and for YOLOX 'input: {channels: bgr, range: 255}'");
    consider_cell(row, reading, box, found);
  });
  return found;
}

/// With one class, YOLOv5's rows have six numbers too. Its last is a score, which may round to 1 but to no other whole
/// number in every row.
bool ends_in_class_numbers(const TensorView& output) {
  if (!has_shape(output, 0, kEndToEndColumns)) return false;
  bool other_than_one = false;
  for (int64_t i = 0; i < output.shape[1]; ++i) {
    const float* row = &output.values[i * kEndToEndColumns];
    if (row[5] != std::floor(row[5])) return false;
    other_than_one = other_than_one || (row[4] > 0 && row[5] != 1);
  }
  return other_than_one;
}

/// Whether the boxes are offsets from YOLOX's cells. That shows even when nothing scores, as with the wrong input.
bool are_undecoded(const BoxValues& boxes, const HeadReading& reading) {
  constexpr int64_t kOutliers = 100;  // one box in so many may be wild
  return boxes.count == yolox_cells(reading.input) && boxes.count_over(kLargestLogSize) <= boxes.count / kOutliers &&
         boxes.count_if([](const auto& box) { return std::ranges::min(box) < 0; }) > 0;
}

std::vector<Detection> read_yolov5(std::span<const TensorView> outputs, const HeadReading& reading) {
  const int columns = 5 + reading.class_count;
  if (outputs.empty() || !has_shape(outputs[0], 0, columns))
    fail_shape(outputs, reading, std::format("[1, N, {}]", columns));
  const BoxValues boxes{outputs[0].values, outputs[0].shape[1], columns, 1};
  if (ends_in_class_numbers(outputs[0]))
    fail_meaning(reading, "its rows end in class numbers", "use 'head: yolov10' in its manifest");
  require_centres(boxes, reading);
  std::vector<Detection> found;
  for (int64_t i = 0; i < boxes.count; ++i) {
    const float* row = &outputs[0].values[i * columns];
    if (checked_score(row[4], reading) < reading.least_score) continue;
    const auto box = [&] { return Box::around({row[0], row[1]}, row[2], row[3]); };
    consider(reading, [&](int column) { return row[4] * checked_score(row[5 + column], reading); }, box, found);
  }
  const bool only_specks = !found.empty() && boxes.count_over(kLargestLogSize) == 0;
  if (are_undecoded(boxes, reading) || (only_specks && boxes.count == yolox_cells(reading.input)))
    fail_meaning(reading, "its boxes are not in pixels", "use 'head: yolox' in its manifest");
  require_pixels(boxes, found, reading);
  return found;
}

std::vector<Detection> read_yolov8(std::span<const TensorView> outputs, const HeadReading& reading) {
  const int rows = 4 + reading.class_count;
  if (outputs.empty() || !has_shape(outputs[0], rows, 0)) fail_shape(outputs, reading, std::format("[1, {}, N]", rows));
  const BoxValues boxes{outputs[0].values, outputs[0].shape[2], 1, outputs[0].shape[2]};
  require_centres(boxes, reading);
  std::vector<Detection> found;
  for (int64_t i = 0; i < boxes.count; ++i) {
    const auto at = [&](int row) { return outputs[0].values[row * boxes.count + i]; };
    const auto box = [&] { return Box::around({at(0), at(1)}, at(2), at(3)); };
    consider(reading, [&](int column) { return checked_score(at(4 + column), reading); }, box, found);
  }
  require_pixels(boxes, found, reading);
  return found;
}

void require_named(float label, const HeadReading& reading) {
  if (label < 0 || label >= static_cast<float>(reading.class_count))
    fail_meaning(reading, std::format("it finds class {}, and its manifest names {}", label, reading.class_count),
                 "list all its 'classes' there, or for YOLOv5 with one class use 'head: yolov5'");
}

std::vector<Detection> read_yolov10(std::span<const TensorView> outputs, const HeadReading& reading) {
  if (outputs.empty() || !has_shape(outputs[0], 0, kEndToEndColumns)) fail_shape(outputs, reading, "[1, N, 6]");
  const BoxValues boxes{outputs[0].values, outputs[0].shape[1], kEndToEndColumns, 1};
  std::vector<Detection> found;
  for (int64_t i = 0; i < boxes.count; ++i) {
    const float* row = &outputs[0].values[i * kEndToEndColumns];
    const float score = checked_score(row[4], reading), label = row[5];
    if (!(score >= reading.least_score) || std::isnan(label)) continue;
    if (label != std::floor(label))
      fail_meaning(reading, "its rows end in a score, not a class number", "use 'head: yolov5' in its manifest");
    require_named(label, reading);
    if (score > kSureScore && (row[2] < row[0] || row[3] < row[1]))
      fail_meaning(reading, "its boxes are not left, top, right and bottom", "export it with such corners");
    const auto box = [&] { return Box{row[0], row[1], row[2], row[3]}; };
    consider(reading, [&](int column) { return column == static_cast<int>(label) ? score : 0; }, box, found);
  }
  require_pixels(boxes, found, reading);
  return found;
}

/// The outputs of DETR and its successors, with a row for each query.
struct Queries {
  std::span<const float> logits, boxes;
  int64_t count = 0, columns = 0;

  [[nodiscard]] std::span<const float> logits_of(int64_t query) const {
    return logits.subspan(query * columns, columns);
  }
  [[nodiscard]] bool mostly(const auto& holds) const {
    constexpr int64_t kEnoughQueries = 8;
    const auto is_one = [&](int64_t query) { return holds(logits_of(query)); };
    return count >= kEnoughQueries && std::ranges::count_if(std::views::iota(int64_t{0}, count), is_one) > count / 2;
  }
};

Queries find_queries(std::span<const TensorView> outputs, const HeadReading& reading) {
  // DETR's last column means no object. RF-DETR has a spare one too, unless its classes are numbered from 1.
  const int fewest = reading.class_count + (reading.head == Head::kDetr ? 1 : 0);
  const int most = reading.class_count + (reading.head == Head::kRtDetr ? 0 : 1);
  const auto fit = [&](const TensorView& logits, const TensorView& boxes) {
    return (has_shape(logits, 0, fewest) || has_shape(logits, 0, most)) && !logits.values.empty() &&
           has_shape(boxes, logits.shape[1], 4);
  };
  const bool logits_first = outputs.size() >= 2 && fit(outputs[0], outputs[1]);
  const bool boxes_first = outputs.size() >= 2 && fit(outputs[1], outputs[0]);
  if (!logits_first && !boxes_first) fail_shape(outputs, reading, std::format("[1, N, {}] and [1, N, 4]", most));
  // With four columns of logits, only the values tell the two apart.
  const auto in_unit_range = [&](size_t index) { return std::ranges::count_if(outputs[index].values, is_probability); };
  const size_t at = boxes_first && (!logits_first || in_unit_range(0) > in_unit_range(1)) ? 1 : 0;
  return {outputs[at].values, outputs[1 - at].values, outputs[at].shape[1], outputs[at].shape[2]};
}

// Most queries find nothing. Under a softmax they say so in the last column, and under a sigmoid by negative logits.
void check_queries(const Queries& queries, const HeadReading& reading) {
  const auto last_is_best = [](std::span<const float> logits) {
    return std::ranges::max_element(logits) == logits.end() - 1;
  };
  const auto all_negative = [&](auto logits) { return std::ranges::max(logits) < 0 && !last_is_best(logits); };
  const auto last_is_sure = [&](auto logits) { return logits.back() > 0 && last_is_best(logits); };
  if (BoxValues{queries.boxes, queries.count, 4, 1}.count_over(kLargestShare) > queries.count / 2)
    fail_meaning(reading, "its boxes do not run from 0 to 1", "export it without its post-processing");
  if (std::ranges::all_of(queries.logits, is_probability) && std::ranges::max(queries.logits) > 0)
    fail_meaning(reading, "it gives probabilities, not logits", "export it without its post-processing");
  if (reading.head == Head::kDetr && queries.mostly(all_negative))
    fail_meaning(reading, "its last column does not mean no object", "use 'head: rf-detr' in its manifest");
  if (reading.head != Head::kRfDetr || queries.columns == reading.class_count) return;
  if (queries.mostly(last_is_sure))
    fail_meaning(reading, "its last column means no object", "use 'head: detr' in its manifest");
  for (int64_t query = 0; query < queries.count; ++query) {
    if (last_is_sure(queries.logits_of(query)))
      fail_meaning(reading, std::format("it finds class {}, which its manifest does not name", reading.class_count),
                   "number its classes from 1 there, as in 'classes: {1: car, 2: bus}'");
  }
}

/// From a centre and a size, from 0 to 1.
Box box_from_shares(const float* shares, Size input) {
  return Box::around(UnitPoint{shares[0], shares[1]}.in(input), shares[2] * input.width, shares[3] * input.height);
}

std::vector<Detection> read_detr(std::span<const TensorView> outputs, const HeadReading& reading) {
  const Queries queries = find_queries(outputs, reading);
  check_queries(queries, reading);
  std::vector<Detection> found;
  for (int64_t i = 0; i < queries.count; ++i) {
    const std::span<const float> logits = queries.logits_of(i);
    const float top = std::ranges::max(logits);
    double sum = 0;
    for (const float logit : logits) sum += std::exp(logit - top);
    const auto score = [&](int column) {
      return reading.head == Head::kDetr ? std::exp(logits[column] - top) / sum : 1 / (1.0 + std::exp(-logits[column]));
    };
    consider(reading, score, [&] { return box_from_shares(&queries.boxes[i * 4], reading.input); }, found);
  }
  return found;
}

/// RT-DETR with its scores worked out: a centre and size from 0 to 1, and then a score and a class number or, from
/// Ultralytics' older releases, a score for each class.
std::vector<Detection> read_scored_queries(const TensorView& output, const HeadReading& reading) {
  const int64_t columns = output.shape[2];
  const BoxValues boxes{output.values, output.shape[1], columns, 1};
  if (boxes.count_over(kLargestShare) > boxes.count / 2)
    fail_meaning(reading, "its boxes do not run from 0 to 1", "try 'head: yolov10' in its manifest");
  const auto is_numbered = [&](int64_t i) {
    return std::floor(output.values[i * columns + 5]) == output.values[i * columns + 5];
  };
  const bool numbered =
      columns == kEndToEndColumns && std::ranges::all_of(std::views::iota(int64_t{0}, boxes.count), is_numbered);
  if (!numbered && columns != 4 + reading.class_count) fail_shape({&output, 1}, reading, "[1, N, 6]");
  std::vector<Detection> found;
  for (int64_t i = 0; i < boxes.count; ++i) {
    const float* row = &output.values[i * columns];
    if (numbered && row[4] >= reading.least_score) require_named(row[5], reading);
    const auto score = [&](int column) {
      return checked_score(numbered ? (static_cast<float>(column) == row[5] ? row[4] : 0) : row[4 + column], reading);
    };
    consider(reading, score, [&] { return box_from_shares(row, reading.input); }, found);
  }
  return found;
}

}  // namespace

int64_t yolox_cells(Size input) {
  int64_t cells = 0;
  for (const int stride : kYoloxStrides) cells += int64_t{input.width / stride} * (input.height / stride);
  return cells;
}

Tensor boxes_of(const TensorView& output, Size input) {
  Tensor boxes{{0, kBoxColumns}};
  for_each_cell(output, input, [&](const float* row, const auto& box) {
    if (row[4] < kLeastBoxScore) return;
    const auto [left, top, right, bottom] = box();
    for (const double side : {left, top, right, bottom}) boxes.values.push_back(side);
    boxes.values.insert(boxes.values.end(), row + 4, row + kBoxColumns);
    ++boxes.shape.front();
  });
  return boxes;
}

std::vector<Detection> read_boxes(const Tensor& boxes, const HeadReading& reading) {
  std::vector<Detection> found;
  for (size_t first = 0; first < boxes.values.size(); first += kBoxColumns) {
    const float* row = &boxes.values[first];
    consider_cell(row, reading, [&] { return Box{row[0], row[1], row[2], row[3]}; }, found);
  }
  return found;
}

std::vector<Detection> read_head(std::span<const TensorView> outputs, const HeadReading& reading) {
  for (const TensorView& output : outputs) {
    if (!output.values.empty() && std::ranges::none_of(output.values, [](float value) { return std::isfinite(value); }))
      throw Error("its output is not finite; try '--precision f32'");
  }
  switch (reading.head) {
    case Head::kYolox:
    case Head::kFixedCamera:
      return read_yolox(outputs, reading);
    case Head::kYolov5:
      return read_yolov5(outputs, reading);
    case Head::kYolov8:
      return read_yolov8(outputs, reading);
    case Head::kYolov10:
      return read_yolov10(outputs, reading);
    default:
      if (reading.head == Head::kRtDetr && outputs.size() == 1 &&
          (has_shape(outputs[0], 0, kEndToEndColumns) || has_shape(outputs[0], 0, 4 + reading.class_count)))
        return read_scored_queries(outputs[0], reading);
      return read_detr(outputs, reading);
  }
}

void check_export(const Network& network, const Manifest& manifest) {
  const std::string names =
      manifest.head == Head::kYolov10 ? network.metadata("names") : "";  // as Ultralytics notes them
  const size_t stated = names.empty() ? 0 : parse_class_names(names, manifest.name).size();
  if (stated > 0 && stated != manifest.classes.size())
    throw Error("it has {} classes, but its manifest names {}; list its 'classes' there", stated,
                manifest.classes.size());
  const std::vector<Network::Output> outputs = network.float_outputs();
  const bool rf_detr = outputs.size() >= 2 && outputs[0].name == "dets" && outputs[1].name == "labels";
  const bool unnormalised = manifest.input.mean == InputContract().mean;
  if (rf_detr && (manifest.head == Head::kDetr || (manifest.head == Head::kRtDetr && unnormalised)))
    throw Error("its outputs 'dets' and 'labels' are RF-DETR's; use 'head: rf-detr' in its manifest");
}

std::vector<Detection> suppress_duplicates(std::vector<Detection> candidates, bool across_families) {
  const double same_object = across_families ? 0.45 : 0.5;  // such a model's boxes are looser
  constexpr size_t kMostDetections = 1000;
  std::ranges::stable_sort(candidates, std::greater(), &Detection::score);
  std::vector<Detection> kept;
  for (const Detection& candidate : candidates) {
    const auto repeats = [&](const Detection& better) {
      return (across_families || better.family == candidate.family) && overlap(better.box, candidate.box) > same_object;
    };
    if (std::ranges::none_of(kept, repeats)) kept.push_back(candidate);
    if (kept.size() == kMostDetections) break;
  }
  return kept;
}

}  // namespace saccade::inference
