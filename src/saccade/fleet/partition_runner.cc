#include "saccade/fleet/partition_runner.h"

#include <set>

#include "saccade/base/error.h"
#include "saccade/base/loading.h"
#include "saccade/inference/model_input.h"
#include "saccade/inference/softmax.h"
#include "saccade/media/jpeg_decoder.h"

namespace saccade::fleet {

PartitionRunner::PartitionRunner(Stage::Work work, std::shared_ptr<const Package> package, const Workplace& workplace)
    : work_(std::move(work)), package_(std::move(package)), outline_(package_->chain.outline()), workplace_(workplace) {
  std::set<size_t> pauses{work_.last};
  for (size_t index = 0; const auto& [name, cut] : outline_.outputs) {
    if ((work_.wanted >> index++ & 1U) != 0 && !work_.replies && cut > work_.first && cut < work_.last)
      pauses.insert(cut);
  }
  inference::Tensors tensors;
  for (const auto& [name, shape] : work_.shapes) tensors[name] = inference::Tensor::zeros(shape);
  for (size_t first = work_.first; const size_t last : pauses) {
    segments_.push_back(
        {{package_->chain.piece(std::exchange(first, last), last, work_.wanted), workplace.runtime}, last});
    segments_.back().runner.run(tensors);
  }
}

inference::Tensors PartitionRunner::inputs_in(const Parcel& parcel) const {
  if (parcel.kind == Parcel::Kind::kTensors) return unpack(parcel.payload);
  const Frame frame = media::decode_jpeg(parcel.payload, {inference::kLongestInputSide, inference::kLongestInputSide});
  return {{package_->input_name(), inference::input_of(frame, package_->size, package_->contract)}};
}

Seconds PartitionRunner::run_segment(Segment& segment, inference::Tensors& tensors) const {
  Loading::take();
  const Seconds start = real_clock().now(), start_cpu = thread_cpu_time();
  segment.runner.run(tensors);
  const Seconds loading = Loading::take().time;
  // By CPU time, or each wait for a core would be multiplied too.
  if (workplace_.slowdown > 1)
    std::this_thread::sleep_for((workplace_.slowdown - 1) * (thread_cpu_time() - start_cpu - loading));
  return real_clock().now() - start - loading;
}

std::vector<News::Answer> PartitionRunner::answers_at(size_t cut, const inference::Tensors& tensors,
                                                      const Parcel& parcel) const {
  std::vector<News::Answer> answers;
  for (size_t index = 0; index < outline_.outputs.size(); ++index) {
    const auto& [name, from_cut] = outline_.outputs[index];
    const inference::Task* task = package_->task_of(name);
    if (from_cut != cut || (work_.wanted >> index & 1U) == 0 || task == nullptr) continue;
    const std::vector<float> shares = inference::as_distribution(tensors.at(name).values);
    const auto best = std::ranges::max_element(shares);
    if (!std::isfinite(*best)) throw Error("the output {} is not finite", name);
    answers.push_back({index, parcel.frame, workplace_.clock.now() - parcel.born, task->name,
                       task->classes.at(best - shares.begin()), *best});
  }
  return answers;
}

std::optional<Parcel> PartitionRunner::onward(inference::Tensors tensors, const Parcel& parcel) const {
  std::vector<std::string> needed = outline_.crossing(work_.last, work_.wanted);
  const Parcel::Kind kind = needed.empty() ? Parcel::Kind::kReply : Parcel::Kind::kTensors;
  if (work_.replies)
    std::ranges::transform(outline_.outputs, std::back_inserter(needed), &inference::Outline::Output::name);
  if (needed.empty()) return std::nullopt;
  std::erase_if(tensors, [&](const auto& tensor) { return std::ranges::count(needed, tensor.first) == 0; });
  const Seconds start = real_clock().now();
  Parcel next{.kind = kind,
              .frame = parcel.frame,
              .born = parcel.born,
              .scale = parcel.scale,
              .held = parcel.held,
              .payload = pack(tensors)};
  next.coding = real_clock().now() - start;
  return next;
}

void PartitionRunner::run(const Parcel& parcel, const std::function<void(News)>& tell) {
  const Seconds start = real_clock().now();
  inference::Tensors tensors = inputs_in(parcel);
  const Seconds coding = parcel.kind == Parcel::Kind::kTensors ? parcel.coding + real_clock().now() - start : 0s;
  News last{.sums = {.runs = parcel.scale}};
  if (!parcel.held) {
    last.sums.arrivals = parcel.scale;
    last.sums.transfer_seconds = (parcel.sent + coding).count();
  }
  for (Segment& segment : segments_) {
    last.sums.compute_seconds += run_segment(segment, tensors).count();
    tell({.answers = answers_at(segment.last, tensors, parcel)});
  }
  last.onward = onward(std::move(tensors), parcel);
  tell(std::move(last));
}

}  // namespace saccade::fleet
