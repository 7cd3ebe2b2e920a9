#include "saccade/inference/face_finder.h"

#include <algorithm>
#include <cmath>

#include "saccade/base/error.h"
#include "saccade/inference/heads.h"

namespace saccade::inference {
namespace {

constexpr std::array kFaceStrides{8, 16, 32};
constexpr int kUsualFaceSide = 640;

/// The shorter side goes up in coarse steps, since each size is compiled anew.
Size face_input_size(Size frame, int longer_side) {
  constexpr int kStep = 128;
  const auto rounded_up = [](int side, int step) { return (side + step - 1) / step * step; };
  const int longer = rounded_up(longer_side, kFaceStrides.back());
  const Size picture = fit_within(frame, {longer, longer});
  return {std::min(rounded_up(picture.width, kStep), longer), std::min(rounded_up(picture.height, kStep), longer)};
}

/// The outputs are class scores, object scores, boxes and landmarks, each for every stride in turn.
std::vector<Face> read_yunet(std::span<const TensorView> outputs, const InputLayout& layout, Size frame,
                             double confidence) {
  std::vector<Face> faces;
  for (size_t level = 0; level < kFaceStrides.size(); ++level) {
    const int stride = kFaceStrides[level];
    const int columns = layout.tensor.width / stride;
    const int cells = columns * (layout.tensor.height / stride);
    const auto output = [&](size_t kind, int64_t width) {
      const size_t index = kind * kFaceStrides.size() + level;
      if (index >= outputs.size() || outputs[index].shape != Shape{1, cells, width}) {
        throw Error("a yunet head gives [1, {}, {}] as output {}, but this model does not", cells, width, index + 1);
      }
      return outputs[index].values;
    };
    const auto classes = output(0, 1), objects = output(1, 1), boxes = output(2, 4), landmarks = output(3, 10);
    if (!std::ranges::all_of(classes, is_probability) || !std::ranges::all_of(objects, is_probability))
      throw Error("a yunet head gives scores from 0 to 1, but this model does not; export it with its last sigmoids");
    const double across = 1.0 * stride * frame.width / layout.picture.width;
    const double down = 1.0 * stride * frame.height / layout.picture.height;
    for (int cell = 0; cell < cells; ++cell) {
      const float score = std::sqrt(classes[cell] * objects[cell]);
      if (!(score >= confidence)) continue;
      const int row = cell / columns;
      const auto place = [&](const float* xy) {
        return Point{(xy[0] + cell % columns) * across, (xy[1] + row) * down};
      };
      const float* box = &boxes[4 * cell];
      Face face{.box = intersection(Box::around(place(box), std::exp(box[2]) * across, std::exp(box[3]) * down),
                                    Box::of(frame)),
                .score = score};
      for (size_t i = 0; i < face.landmarks.size(); ++i) face.landmarks[i] = place(&landmarks[10 * cell + 2 * i]);
      if (!face.box.empty()) faces.push_back(face);
    }
  }
  return faces;
}

std::vector<Face> distinct_faces(std::vector<Face> candidates) {
  constexpr double kSameFace = 0.3;
  std::ranges::stable_sort(candidates, std::greater(), &Face::score);
  std::vector<Face> kept;
  for (const Face& face : candidates) {
    const auto repeats = [&](const Face& better) { return overlap(better.box, face.box) > kSameFace; };
    if (std::ranges::none_of(kept, repeats)) kept.push_back(face);
  }
  return kept;
}

}  // namespace

FaceFinder::FaceFinder(const Model& model, int threads, InferenceClient inference, const PictureOptions& options)
    : model_(model, Head::kYunet, threads, std::move(inference), options),
      confidence_(model.manifest.confidence),
      longer_side_(options.side.value_or(kUsualFaceSide)) {}

std::vector<Face> FaceFinder::find(const Frame& frame) const {
  std::vector<Face> faces;
  model_.run(frame, model_.contract().size.value_or(face_input_size(frame.size, longer_side_)),
             [&](std::span<const TensorView> outputs, const InputLayout& layout) {
               faces = distinct_faces(read_yunet(outputs, layout, frame.size, confidence_));
             });
  std::ranges::stable_sort(faces, std::greater(), [](const Face& face) { return face.box.area(); });
  return faces;
}

}  // namespace saccade::inference
