#include "saccade/models/picture_model.h"

#include "saccade/base/error.h"
#include "saccade/models/model_input.h"

namespace saccade::models {

PictureModel::PictureModel(const Model& model, Head head, int threads, Workshop workshop)
    : file_(model.file), contract_(model.manifest.input), threads_(threads), workshop_(std::move(workshop)) {
  if (model.manifest.head != head) {
    throw UsageError("{}: {}, but a model that {} is needed, with 'head: {}'", model.manifest.name,
                     head_purpose(model.manifest.head), head_purpose(head), head_name(head));
  }
  network_ = &workshop_.pool->graph(file_, file_, [](ModelPool::Graph&) {}).network;
  if (!contract_.any_size && network_->declared_size()) contract_.size = network_->declared_size();
  if (contract_.size) check_input_size(*contract_.size, file_);
}

void PictureModel::run(const Frame& frame, Size tensor,
                       const std::function<void(std::span<const TensorView>, const InputLayout&)>& read) const try {
  const InputLayout layout{tensor, contract_.stretch ? tensor : fit_within(frame.size, tensor)};
  workshop_.run(
      std::format("{} {}x{}", file_.string(), tensor.width, tensor.height),
      [&] { return open_instance(*network_, tensor, {}, threads_); },
      [&](ModelPool::Instance& instance) {
        kernels::FrameScaler().scale(frame, Box::of(frame.size), prepare_input(instance, layout, contract_));
        read(instance.session->run(), layout);
      });
} catch (const std::exception& error) {
  throw Error("{}: {}", file_.string(), error.what());
}

}  // namespace saccade::models
