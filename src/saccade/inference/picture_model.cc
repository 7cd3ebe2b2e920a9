#include "saccade/inference/picture_model.h"

#include <algorithm>

#include "saccade/base/error.h"
#include "saccade/inference/model_input.h"

namespace saccade::inference {

PictureModel::PictureModel(const Model& model, Head head, int threads, InferenceClient inference,
                           const PictureOptions& options)
    : file_(model.file),
      contract_(model.manifest.input),
      options_(options),
      threads_(threads),
      inference_(std::move(inference)) {
  require_head(model, head);
  network_ = &inference_.pool().graph(file_, model, [](ModelPool::Graph&) {}).network;
  if (!contract_.any_size && network_->declared_size()) contract_.size = network_->declared_size();
  if (contract_.size) check_input_size(*contract_.size, file_);
  if (!options.side) return;

  constexpr int kShortestSide = 32;
  const int side = *options.side;
  if (const std::optional<Size> size = contract_.size) {
    const bool suits = head == Head::kYunet ? std::max(size->width, size->height) == side : *size == Size{side, side};
    if (!suits)
      throw UsageError("{}: takes only {}x{} pixels, not a side of {}", model.manifest.name, size->width, size->height,
                       side);
  } else if (side < kShortestSide || side > kLongestInputSide) {
    throw UsageError("{}: a side must be from {} to {} pixels, not {}", model.manifest.name, kShortestSide,
                     kLongestInputSide, side);
  }
}

Size PictureModel::square_size() const {
  constexpr int kUsualSide = 224;
  const int side = options_.side.value_or(kUsualSide);
  return contract_.size.value_or(Size{side, side});
}

void PictureModel::run(const Frame& frame, Size tensor,
                       const std::function<void(std::span<const TensorView>, const InputLayout&)>& read) const try {
  const InputLayout layout{tensor, contract_.stretch ? tensor : fit_within(frame.size, tensor)};
  InputBuffer input;
  input.fill(frame, Box::of(frame.size), layout, contract_);
  const std::string key =
      std::format("{} {}x{}{}", file_.string(), tensor.width, tensor.height, key_suffix(options_.runtime));
  const auto open = [&] { return open_instance(*network_, tensor, options_.runtime, threads_); };
  read(inference_.submit({key, open, input.tensor(), frame.arrival}).get().views(), layout);
} catch (const std::exception& error) {
  throw Error("{}: {}", file_.string(), error.what());
}

}  // namespace saccade::inference
