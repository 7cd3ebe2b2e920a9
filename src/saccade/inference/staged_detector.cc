#include "saccade/inference/staged_detector.h"

#include <malloc.h>

#include <algorithm>
#include <cmath>

#include "saccade/image/components.h"
#include "saccade/inference/built_in.h"
#include "saccade/inference/heads.h"

namespace saccade::inference {
namespace {

using image::kSlabChannels;
static_assert(CutCode::kChannels == kSlabChannels);

// Of the exit's chance that a cell is in an object. An area reaches as far as the first, and goes on if some cell of it
// has the second. The exit was taught to lean toward objects, and lower values keep nearly everything.
constexpr float kMayBeObject = 0.6F, kLikelyObject = 0.8F;
// Features have seen their surroundings already, so their tiles are cut closer than a picture's. Close cuts
// now and then make a box of an object's part, which a small saving is not worth.
constexpr Tiling kFeatureTiling{.surrounding_share = 0, .joining_cost = 1, .worth_packing = 0.85};

Size cells_of(Size picture) { return {picture.width / kCutShrink, picture.height / kCutShrink}; }

/// In the picture's pixels. `exit` is a float32 slab.
std::vector<Box> object_areas(const image::Half* exit, Size cells) {
  using Strides = Eigen::Stride<Eigen::Dynamic, kSlabChannels>;
  const Image<float> chances =
      Eigen::Map<const Image<float>, 0, Strides>(reinterpret_cast<const float*>(exit), cells.height, cells.width,
                                                 Strides(int64_t{cells.width} * kSlabChannels, kSlabChannels));
  std::vector<Box> areas;
  for (const auto& [box, pixels] : image::connected_components((chances > kMayBeObject).cast<uint8_t>(), 1)) {
    const auto [width, height] = box.size();
    if (chances.block(std::lround(box.top), std::lround(box.left), height, width).maxCoeff() > kLikelyObject)
      areas.push_back(box.stretched(kCutShrink, kCutShrink));
  }
  return areas;
}

std::optional<image::LayerKernels> layers_for(const RuntimeOptions& runtime) {
  const std::optional<image::LayerKernels> bytes = runtime.int8 ? image::int8_layers() : std::nullopt;
  return bytes ? bytes : image::best_layers(true);
}

}  // namespace

bool StagedDetector::can_run(const RuntimeOptions& runtime) {
  using enum RuntimeOptions::Kind;
  return (runtime.kind == kNative || (runtime.kind == kAuto && !has_cuda())) && !runtime.full_precision &&
         image::best_layers(true);
}

ModelPool::Instance StagedDetector::open(const RuntimeOptions& runtime) {
  // Opening takes several copies of the weights for a moment, which would add up over the threads.
  static std::mutex opening;
  const std::scoped_lock lock(opening);
  auto session =
      std::make_unique<StagedDetector>(plan_stages(built_in_detector(), built_in_cut()), layers_for(runtime).value());
  malloc_trim(0);
  return {.session = std::move(session), .staged = true};
}

void StagedDetector::use(ModelPool& pool, const RuntimeOptions& runtime,
                         const std::function<void(StagedDetector&)>& work) {
  pool.use(
      key(runtime), [&] { return open(runtime); },
      [&](ModelPool::Instance& instance) { work(dynamic_cast<StagedDetector&>(*instance.session)); });
}

StagedDetector::StagedDetector(StagePlans plans, const image::LayerKernels& layers)
    : front_(std::move(plans.front), layers),
      encoder_(std::move(plans.encoder), layers),
      decoder_(std::move(plans.decoder), layers),
      back_(std::move(plans.back), layers) {
  for (int value = -CutCode::kLargest; image::Half& half : code_halves_) half = image::half_of(value++, layers);
}

StagedDetector::AtCut StagedDetector::choose(const TensorInput& picture, bool may_exit) {
  front_.run(picture);
  const Size size = front_.size();
  std::optional<Mosaic> kept;
  if (may_exit) kept = Mosaic::of(object_areas(front_.outputs().back(), cells_of(size)), {}, size, kFeatureTiling);
  AtCut at{kept.value_or(Mosaic{size, {{Box::of(size), Box::of(size)}}})};
  const double front = front_.multiply_adds(), back = back_.multiply_adds();
  at.work_share = (front + back * at.kept.size.area() / size.area()) / (front + back);
  return at;
}

void StagedDetector::pack_into(NativeRunner& next, const Mosaic& kept) const {
  next.resize(kept.size);
  const auto offset = [](Point corner, Size picture, int row) {
    const Point cell = corner * (1.0 / kCutShrink);
    return std::lround((cell.y + row) * cells_of(picture).width + cell.x) * kSlabChannels;
  };
  for (size_t slab = 0; image::Half* const packed : next.given()) {
    const image::Half* const whole = front_.outputs()[slab++];
    std::fill_n(packed, cells_of(kept.size).area() * kSlabChannels, 0);  // as beyond a picture's edge
    for (const Tile& tile : kept.tiles) {
      const auto [columns, rows] = cells_of(tile.box.size());
      for (int row = 0; row < rows; ++row) {
        std::copy_n(whole + offset({tile.box.left, tile.box.top}, front_.size(), row), columns * kSlabChannels,
                    packed + offset(tile.to, kept.size, row));
      }
    }
  }
}

std::vector<Tensor> StagedDetector::detect(const TensorInput& picture, bool may_exit) {
  const AtCut at = choose(picture, may_exit);
  if (at.kept.tiles.empty()) return at.outputs({});
  pack_into(back_, at.kept);
  back_.run();
  return at.outputs(boxes_of(back_.rows(), at.kept.size));
}

std::vector<TensorView> StagedDetector::run(std::span<const TensorInput> inputs) {
  check_input_count(1, inputs.size());
  outputs_ = detect(inputs.front(), true);
  return views_of(outputs_);
}

StagedDetector::AtCut StagedDetector::run_front(const TensorInput& picture, bool may_exit) {
  AtCut at = choose(picture, may_exit);
  if (at.kept.tiles.empty()) return at;
  pack_into(encoder_, at.kept);
  encoder_.run();
  at.code = {at.kept.size, std::vector<int8_t>(cells_of(at.kept.size).area() * CutCode::kChannels)};
  const auto* exact = reinterpret_cast<const float*>(encoder_.outputs().front());
  for (int8_t& value : at.code.values)
    value = static_cast<int8_t>(std::clamp<long>(std::lrint(*exact++), -CutCode::kLargest, CutCode::kLargest));
  return at;
}

Tensor StagedDetector::run_back(const CutCode& code) {
  decoder_.resize(code.size);
  std::ranges::transform(code.values, decoder_.given().front(),
                         [&](int8_t value) { return code_halves_[value + CutCode::kLargest]; });
  decoder_.run();
  back_.resize(code.size);
  for (size_t slab = 0; image::Half* const given : back_.given())
    std::copy_n(decoder_.outputs()[slab++], code.values.size(), given);
  back_.run();
  return boxes_of(back_.rows(), code.size);
}

std::vector<Tensor> StagedDetector::AtCut::outputs(const Tensor& boxes) const {
  Tensor placed{{0, kBoxColumns}};
  for (auto row = boxes.values.begin(); row != boxes.values.end(); row += kBoxColumns) {
    const std::optional<Box> box = kept.unpack({row[0], row[1], row[2], row[3]});
    if (!box) continue;
    for (const double side : {box->left, box->top, box->right, box->bottom}) placed.values.push_back(side);
    placed.values.insert(placed.values.end(), row + 4, row + kBoxColumns);
    ++placed.shape.front();
  }
  return {std::move(placed), {{1}, {work_share}}};
}

}  // namespace saccade::inference
