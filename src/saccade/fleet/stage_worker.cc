#include "saccade/fleet/stage_worker.h"

#include <set>

#include "saccade/base/error.h"
#include "saccade/base/loading.h"
#include "saccade/forecast/ewma.h"
#include "saccade/image/frame_scaler.h"
#include "saccade/inference/model_input.h"
#include "saccade/inference/softmax.h"
#include "saccade/media/encoder.h"
#include "saccade/media/jpeg_decoder.h"
#include "saccade/media/video_reader.h"

namespace saccade::fleet {
namespace {

/// Runs a partition's units on frames. It pauses at each exit, so that an early answer leaves before the rest is run.
class PartitionRunner {
 public:
  /// Compiles it, and warms it up.
  PartitionRunner(Stage::Work work, std::shared_ptr<const Package> package, const inference::RuntimeOptions& runtime,
                  const Clock& clock)
      : work_(std::move(work)), package_(std::move(package)), outline_(package_->chain.outline()), clock_(clock) {
    std::set<size_t> pauses{work_.last};
    for (size_t index = 0; const auto& [name, cut] : outline_.outputs) {
      if ((work_.wanted >> index++ & 1U) != 0 && !work_.replies && cut > work_.first && cut < work_.last)
        pauses.insert(cut);
    }
    inference::Tensors tensors;
    for (const auto& [name, shape] : work_.shapes) tensors[name] = inference::Tensor::zeros(shape);
    for (size_t first = work_.first; const size_t last : pauses) {
      segments_.push_back({{package_->chain.piece(std::exchange(first, last), last, work_.wanted), runtime}, last});
      segments_.back().runner.run(tensors);
    }
  }

  /// Imitates a machine that is `slowdown` times slower. Throws if the message lacks what the partition needs.
  void run(const Message& message, double slowdown, const std::function<void(StageEvent)>& emit) {
    const Seconds start = real_clock().now();
    inference::Tensors tensors = inputs_in(message);
    const Seconds coding = message.kind == Message::Kind::kTensors ? message.coding + real_clock().now() - start : 0s;
    StageEvent last{.sums = {.runs = message.scale}};
    if (!message.held) {
      last.sums.arrivals = message.scale;
      last.sums.transfer_seconds = (message.sent + coding).count();
    }
    for (Segment& segment : segments_) {
      last.sums.compute_seconds += run_segment(segment, tensors, slowdown).count();
      emit({.answers = answers_at(segment.last, tensors, message)});
    }
    last.output = output_of(std::move(tensors), message);
    emit(std::move(last));
  }

 private:
  struct Segment {
    inference::PieceRunner runner;
    size_t last = 0;
  };

  [[nodiscard]] inference::Tensors inputs_in(const Message& message) const {
    if (message.kind == Message::Kind::kTensors) return unpack(message.payload);
    const Frame frame =
        media::decode_jpeg(message.payload, {inference::kLongestInputSide, inference::kLongestInputSide});
    return {{package_->input_name(), inference::input_of(frame, package_->size, package_->contract)}};
  }

  /// Gives the time that it took, without any compiling.
  static Seconds run_segment(Segment& segment, inference::Tensors& tensors, double slowdown) {
    Loading::take();
    const Seconds start = real_clock().now(), start_cpu = thread_cpu_time();
    segment.runner.run(tensors);
    const Seconds loading = Loading::take().time;
    // By CPU time, or each wait for a core would be multiplied too.
    if (slowdown > 1) std::this_thread::sleep_for((slowdown - 1) * (thread_cpu_time() - start_cpu - loading));
    return real_clock().now() - start - loading;
  }

  [[nodiscard]] std::vector<StageEvent::Answer> answers_at(size_t cut, const inference::Tensors& tensors,
                                                           const Message& message) const {
    std::vector<StageEvent::Answer> answers;
    for (size_t index = 0; index < outline_.outputs.size(); ++index) {
      const auto& [name, from_cut] = outline_.outputs[index];
      const inference::Task* task = package_->task_of(name);
      if (from_cut != cut || (work_.wanted >> index & 1U) == 0 || task == nullptr) continue;
      const std::vector<float> shares = inference::as_distribution(tensors.at(name).values);
      const auto best = std::ranges::max_element(shares);
      if (!std::isfinite(*best)) throw Error("the output {} is not finite", name);
      answers.push_back({index, message.number, clock_.now() - message.captured, task->name,
                         task->classes.at(best - shares.begin()), *best});
    }
    return answers;
  }

  [[nodiscard]] std::optional<Message> output_of(inference::Tensors tensors, const Message& message) const {
    std::vector<std::string> needed = outline_.crossing(work_.last, work_.wanted);
    const Message::Kind kind = needed.empty() ? Message::Kind::kReply : Message::Kind::kTensors;
    if (work_.replies)
      std::ranges::transform(outline_.outputs, std::back_inserter(needed), &inference::Outline::Output::name);
    if (needed.empty()) return std::nullopt;
    std::erase_if(tensors, [&](const auto& tensor) { return std::ranges::count(needed, tensor.first) == 0; });
    const Seconds start = real_clock().now();
    Message next{.kind = kind,
                 .number = message.number,
                 .payload = pack(tensors),
                 .captured = message.captured,
                 .scale = message.scale,
                 .held = message.held};
    next.coding = real_clock().now() - start;
    return next;
  }

  Stage::Work work_;
  std::shared_ptr<const Package> package_;
  const inference::Outline& outline_;
  const Clock& clock_;
  std::vector<Segment> segments_;
};

}  // namespace

StageWorker::StageWorker(Stage::Work work, ModelCache& models, inference::RuntimeOptions runtime,
                         const Context& context, const Wakeup& wakeup)
    : work_(std::move(work)),
      models_(models),
      runtime_(runtime),
      wakeup_(wakeup),
      context_{.stop = &stop_, .clock = context.clock} {
  done_ =
      std::async(std::launch::async,
                 work_.role == Stage::Role::kCamera ? &StageWorker::read_camera : &StageWorker::run_partition, this);
}

bool StageWorker::stop() {
  const std::scoped_lock lock(mutex_);
  stop_.request();
  changed_.notify_all();
  return done_.wait_for(0s) == std::future_status::ready;
}

bool StageWorker::take(Message message) {
  constexpr size_t kMostQueued = 16;  // beyond that, a frame would be stale before it ran
  const std::scoped_lock lock(mutex_);
  if (queue_.size() >= kMostQueued) return false;
  queue_.push_back(std::move(message));
  changed_.notify_all();
  return true;
}

void StageWorker::emit(StageEvent event) {
  const std::scoped_lock lock(mutex_);
  events_.push_back(std::move(event));
  wakeup_.notify();
}

std::vector<StageEvent> StageWorker::take_events() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(events_, {});
}

std::optional<Message> StageWorker::next() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return stop_.requested() || !queue_.empty(); });
  if (stop_.requested()) return std::nullopt;
  Message message = std::move(queue_.front());
  queue_.pop_front();
  return message;
}

void StageWorker::run_partition() try {
  PartitionRunner runner(work_, models_.get(work_.model, context_), runtime_, *context_.clock);
  emit({.problem = ""});
  while (const std::optional<Message> message = next()) {
    emit({.dequeued = true});
    runner.run(*message, slowdown_, std::bind_front(&StageWorker::emit, this));
  }
} catch (const std::exception& error) {
  emit({.problem = error.what()});
}

void StageWorker::read_camera() {
  constexpr double kSmoothing = 0.2;    // so the sizes are those of about the last five pictures
  constexpr Seconds kReopenAfter = 2s;  // spares a camera that is restarting
  const Size size{work_.width, work_.height};
  std::vector<uint32_t> pixels(size.area());
  image::FrameScaler scaler;
  forecast::Ewma fine_bytes(kSmoothing), coarse_bytes(kSmoothing);
  int64_t number = 0;
  do try {
      media::VideoReader reader(work_.source, {.stop = &stop_,
                                               .live = media::LiveOptions{.name = work_.camera, .loop = true},
                                               .source = {work_.fingerprints}});
      reader.set_demand({work_.rate, std::max(size.width, size.height)});
      while (const std::optional<Frame> frame = reader.next()) {
        Message message{.kind = Message::Kind::kPicture, .number = number++, .captured = context_.clock->now()};
        scaler.render(*frame, size, pixels);
        const std::string fine = media::jpeg_of(pixels, size), coarse = media::coarse_jpeg_of(pixels, size);
        fine_bytes.add(fine.size());
        coarse_bytes.add(coarse.size());
        const bool is_coarse = coarse_, both = is_coarse && also_fine_;
        message.payload = is_coarse ? coarse : fine;
        message.stream = both ? Stream::kCoarse : Stream::kOnly;
        emit({.problem = "",
              .sums = {.picture_bytes = fine_bytes.value(), .coarse_bytes = coarse_bytes.value()},
              .output = message});
        if (!both) continue;
        message.payload = fine;
        message.held = true;
        message.stream = Stream::kFine;
        emit({.output = std::move(message)});
      }
      throw Error("{}: {}", work_.camera, reader.failure().value_or("the stream ended"));
    } catch (const std::exception& error) {
      emit({.problem = error.what()});
    }
  while (stop_.sleep(kReopenAfter));
}

}  // namespace saccade::fleet
