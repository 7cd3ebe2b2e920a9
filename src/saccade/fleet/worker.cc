#include "saccade/fleet/worker.h"

#include "saccade/base/error.h"
#include "saccade/fleet/partition_runner.h"
#include "saccade/forecast/ewma.h"
#include "saccade/image/frame_scaler.h"
#include "saccade/media/encoder.h"
#include "saccade/media/video_reader.h"

namespace saccade::fleet {

Worker::Worker(Stage::Work work, Workplace& workplace, std::function<void(News)> tell)
    : work_(std::move(work)), workplace_(workplace), tell_(std::move(tell)) {
  done_ = std::async(std::launch::async,
                     work_.role == Stage::Role::kCamera ? &Worker::read_camera : &Worker::run_partition, this);
}

bool Worker::stop() {
  const std::scoped_lock lock(mutex_);
  stop_.request();
  changed_.notify_all();
  return done_.wait_for(0s) == std::future_status::ready;
}

bool Worker::take(Parcel parcel) {
  constexpr size_t kMostQueued = 16;
  const std::scoped_lock lock(mutex_);
  if (queue_.size() >= kMostQueued) return false;
  queue_.push_back(std::move(parcel));
  changed_.notify_all();
  return true;
}

std::optional<Parcel> Worker::next() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return stop_.requested() || !queue_.empty(); });
  if (stop_.requested()) return std::nullopt;
  Parcel parcel = std::move(queue_.front());
  queue_.pop_front();
  return parcel;
}

void Worker::run_partition() try {
  PartitionRunner runner(work_, workplace_.depot.get(work_.model, stop_), workplace_);
  tell_({.problem = ""});
  while (const std::optional<Parcel> parcel = next()) {
    tell_({.took_one = true});
    runner.run(*parcel, tell_);
  }
} catch (const std::exception& error) {
  tell_({.problem = error.what()});
}

void Worker::read_camera() {
  const Size size{work_.width, work_.height};
  std::vector<uint32_t> pixels(size.area());
  image::FrameScaler scaler;
  forecast::Ewma fine_bytes(0.2), coarse_bytes(0.2);
  int64_t number = 0;
  do try {
      media::VideoReader reader(work_.source, {.stop = &stop_,
                                               .live = media::LiveOptions{.name = work_.camera, .loop = true},
                                               .source = {work_.fingerprints}});
      reader.set_demand({work_.rate, std::max(size.width, size.height)});
      while (const std::optional<Frame> frame = reader.next()) {
        Parcel parcel{.kind = Parcel::Kind::kPicture, .frame = number++, .born = workplace_.clock.now()};
        scaler.render(*frame, size, pixels);
        const std::string fine = media::jpeg_of(pixels, size), coarse = media::coarse_jpeg_of(pixels, size);
        fine_bytes.add(fine.size());
        coarse_bytes.add(coarse.size());
        const bool is_coarse = coarse_, both = is_coarse && also_fine_;
        parcel.payload = is_coarse ? coarse : fine;
        parcel.stream = both ? Stream::kCoarse : Stream::kOnly;
        tell_({.problem = "",
               .sums = {.picture_bytes = fine_bytes.value(), .coarse_bytes = coarse_bytes.value()},
               .onward = parcel});
        if (both)
          tell_({.onward = Parcel{.kind = parcel.kind,
                                  .frame = parcel.frame,
                                  .born = parcel.born,
                                  .held = true,
                                  .payload = fine,
                                  .stream = Stream::kFine}});
      }
      throw Error("{}: {}", work_.camera, reader.failure().value_or("the stream ended"));
    } catch (const std::exception& error) {
      tell_({.problem = error.what()});
    }
  while (stop_.sleep(2s));
}

}  // namespace saccade::fleet
