#include "saccade/inference/heads.h"

#include <gmock/gmock.h>

#include <numeric>

#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

using ::testing::HasSubstr;
using Row = std::vector<float>;

constexpr Size kHeadInput{256, 256};
constexpr int kCells = 32 * 32 + 16 * 16 + 8 * 8;

/// [1, count, columns]: `first`, and then `others` in every row.
Tensor rows_of(int count, const Row& first, const Row& others) {
  Tensor tensor{{1, count, std::ssize(first)}, first};
  for (int i = 1; i < count; ++i) tensor.values.insert(tensor.values.end(), others.begin(), others.end());
  return tensor;
}

Tensor transposed(const Tensor& rows) {
  Tensor columns{{1, rows.shape[2], rows.shape[1]}};
  for (int64_t column = 0; column < rows.shape[2]; ++column) {
    for (int64_t row = 0; row < rows.shape[1]; ++row)
      columns.values.push_back(rows.values[row * rows.shape[2] + column]);
  }
  return columns;
}

std::vector<Detection> read_as(Head head, int classes, const std::vector<Tensor>& outputs) {
  std::vector<TensorView> views;
  views.reserve(outputs.size());
  for (const Tensor& output : outputs) views.push_back({output.shape, output.values});
  HeadReading reading{head, kHeadInput, classes, std::vector<int>(classes), 0.1};
  std::iota(reading.columns.begin(), reading.columns.end(), 0);
  return read_head(views, reading);
}

std::string objection(Head head, int classes, const std::vector<Tensor>& outputs) {
  return testing::error_of([&] { read_as(head, classes, outputs); });
}

void expect_only(const std::vector<Detection>& found, int label, double score) {
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].label, label);
  EXPECT_NEAR(found[0].score, score, 0.01);
  EXPECT_EQ(found[0].box, (Box{96, 64, 160, 192}));
}

Tensor end_to_end(float label) { return rows_of(300, {96, 64, 160, 192, 0.9, label}, {3, 3, 2, 9, 0.001, 0}); }
Tensor query_boxes() { return rows_of(300, {0.5, 0.5, 0.25, 0.5}, {0.1, 0.9, 1.01, 0.2}); }
Tensor sigmoid_logits() { return rows_of(300, {-5, -4, 2.2, -7}, {-5, -4, -6, -7}); }
Tensor softmax_logits() { return rows_of(300, {-9, -9, 2.2, 0}, {-5, -4, -6, 7}); }

TEST(Heads, ReadEndToEndRows) {
  expect_only(read_as(Head::kYolov10, 1, {end_to_end(0)}), 0, 0.9);
  expect_only(read_as(Head::kYolov10, 80, {end_to_end(79)}), 79, 0.9);
  EXPECT_TRUE(read_as(Head::kYolov10, 80, {Tensor::zeros({1, 300, 6})}).empty());
  EXPECT_TRUE(read_as(Head::kYolov10, 80, {Tensor::zeros({1, 0, 6})}).empty());
  EXPECT_THAT(objection(Head::kYolov10, 2, {end_to_end(2)}), HasSubstr("finds class 2"));
}

TEST(Heads, TellEndToEndRowsFromYolov5WithOneClass) {
  for (const float label : {0.0F, 1.0F, 7.0F})
    EXPECT_THAT(objection(Head::kYolov5, 1, {end_to_end(label)}), HasSubstr("use 'head: yolov10'"));
  for (const Head head : {Head::kYolox, Head::kYolov5, Head::kYolov8, Head::kDetr, Head::kRtDetr})
    EXPECT_THAT(objection(head, 80, {end_to_end(0)}), HasSubstr("try 'head: yolov10'"));
  for (const float certainty : {0.9999F, 1.0F}) {
    const Tensor yolov5 = rows_of(300, {128, 128, 64, 128, 0.9, certainty}, {9, 9, 4, 4, 0.001, certainty});
    expect_only(read_as(Head::kYolov5, 1, {yolov5}), 0, 0.9);
    EXPECT_THAT(objection(Head::kYolov10, 1, {yolov5}), HasSubstr("'head: yolov5'"));
  }
}

TEST(Heads, TellFourLogitsFromBoxesInEitherOrder) {
  for (const auto& [head, classes] : {std::pair(Head::kRfDetr, 3), {Head::kRfDetr, 4}, {Head::kRtDetr, 4}}) {
    expect_only(read_as(head, classes, {query_boxes(), sigmoid_logits()}), 2, 0.9);
    expect_only(read_as(head, classes, {sigmoid_logits(), query_boxes()}), 2, 0.9);
  }
  expect_only(read_as(Head::kDetr, 3, {query_boxes(), softmax_logits()}), 2, 0.9);
}

TEST(Heads, TellSigmoidFromSoftmax) {
  EXPECT_THAT(objection(Head::kDetr, 3, {query_boxes(), sigmoid_logits()}), HasSubstr("use 'head: rf-detr'"));
  EXPECT_THAT(objection(Head::kRtDetr, 3, {query_boxes(), sigmoid_logits()}), HasSubstr("try 'head: rf-detr'"));
  EXPECT_THAT(objection(Head::kRfDetr, 3, {query_boxes(), softmax_logits()}), HasSubstr("use 'head: detr'"));
  EXPECT_THAT(objection(Head::kRfDetr, 3, {query_boxes(), rows_of(300, {-7, -4, -5, 2}, {-7, -4, -6, -5})}),
              HasSubstr("number its classes from 1"));
}

TEST(Heads, TellYoloxFromItsDecodedForm) {
  const Row quiet{0.4, -0.2, 1, -0.5, 0.001, 0.1, 0.1};
  EXPECT_THAT(objection(Head::kYolov5, 2, {rows_of(kCells, quiet, quiet)}), HasSubstr("use 'head: yolox'"));
  const Tensor decoded = rows_of(kCells, {128, 128, 64, 128, 0.9, 0, 1}, Row(7));
  expect_only(read_as(Head::kYolov5, 2, {decoded}), 1, 0.9);
  EXPECT_THAT(objection(Head::kYolox, 2, {decoded}), HasSubstr("use 'head: yolov5'"));
}

TEST(Heads, RefuseBoxesAndScoresInOtherUnits) {
  const auto yolov8 = [](const Row& first, const Row& others) { return transposed(rows_of(100, first, others)); };
  EXPECT_THAT(objection(Head::kYolov8, 1, {yolov8({0.5, 0.5, 0.2, 0.2, 0.9}, Row(5))}), HasSubstr("from 0 to 1"));
  EXPECT_THAT(objection(Head::kYolov5, 2, {rows_of(9, {0.5, 0.5, 0.2, 0.2, 1, 1, 0}, Row(7))}),
              HasSubstr("from 0 to 1"));
  EXPECT_THAT(objection(Head::kYolov10, 1, {rows_of(9, {0.2, 0.2, 0.5, 0.5, 1, 0}, Row(6))}), HasSubstr("from 0 to 1"));
  EXPECT_THAT(objection(Head::kYolov10, 1, {rows_of(9, {128, 128, 64, 64, 1, 0}, Row(6))}), HasSubstr("corners"));
  const Row corners{150, 150, 190, 200, 0};
  EXPECT_THAT(objection(Head::kYolov8, 1, {yolov8(corners, corners)}), HasSubstr("corners"));
  const Row logit{50, 50, 20, 20, -6};
  EXPECT_THAT(objection(Head::kYolov8, 1, {yolov8(logit, logit)}), HasSubstr("sigmoid"));
  EXPECT_THAT(objection(Head::kYolox, 1, {rows_of(kCells, Row(6, -6), Row(6, -6))}), HasSubstr("sigmoid"));
  EXPECT_THAT(objection(Head::kYolov8, 1, {yolov8(Row(5, NAN), Row(5, NAN))}), HasSubstr("not finite"));
  EXPECT_THAT(objection(Head::kRtDetr, 1, {rows_of(300, Row(4, 90), Row(4, 30)), rows_of(300, {2}, {-5})}),
              HasSubstr("boxes do not run from 0 to 1"));
  EXPECT_THAT(objection(Head::kRtDetr, 1, {query_boxes(), rows_of(300, {0.9}, {0.01})}), HasSubstr("probabilities"));
}

}  // namespace
}  // namespace saccade::inference
