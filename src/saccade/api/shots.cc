#include "saccade/shots.h"

#include "saccade/api/controlled_work.h"
#include "saccade/api/conversions.h"
#include "saccade/api/frame_clock.h"
#include "saccade/api/pushed_frames.h"
#include "saccade/base/output_guard.h"
#include "saccade/base/text.h"
#include "saccade/shots/exports.h"
#include "saccade/shots/pictures.h"
#include "saccade/shots/shot_builder.h"

namespace saccade {
namespace {

shots::SplitOptions split_options(const ShotSettings& settings) {
  if (!(settings.sensitivity >= 0) || settings.sensitivity > 1)
    throw UsageError("the sensitivity, {}, is not from 0 to 1", settings.sensitivity);
  shots::SplitOptions options;
  options.sensitivity = settings.sensitivity;
  if (settings.shortest) {
    if (!(settings.shortest->count() >= 0)) throw UsageError("a shot cannot be {} s long", settings.shortest->count());
    options.shortest = {*settings.shortest};
  }
  return options;
}

TimeSpan range_of(const SplitJob& job) {
  const TimeSpan range{job.start.value_or(0s), job.end.value_or(Seconds::max())};
  if (!(range.start.count() >= 0 && range.start < range.end))
    throw UsageError("the start must be 0 or more, and the end must come after it");
  return range;
}

std::vector<FoundShot> public_shots(const std::vector<shots::Shot>& own) {
  std::vector<FoundShot> found;
  found.reserve(own.size());
  for (const shots::Shot& shot : own) {
    found.push_back({{shot.span.start, shot.span.end, shot.start_frame, shot.end_frame, shot.keyframe},
                     shot.keyframe_time,
                     std::string(shot.transition ? shot.transition->name() : ""),
                     shot.blank});
  }
  return found;
}

void make_folder(const Path& folder, const std::string& video) {
  if (folder.empty()) return;
  std::error_code failure;
  if (video.find("://") != std::string::npos || std::filesystem::is_other(video, failure))
    throw UsageError("{}: pictures and clips need a file, which can be read twice", without_secrets(video));
  create_directories(folder, failure);
  if (failure) throw Error("{}: {}", folder.string(), failure.message());
}

/// The user has not spelt these names out, so they replace only what Saccade wrote.
shots::ShotNamer namer_for(const Path& folder, FileKind kind, const std::string& video, size_t shots) {
  const size_t digits = std::max<size_t>(3, std::to_string(shots).size());
  return [=](size_t number, const std::string& ending) {
    Path name = folder / std::format("{}-{:0{}}{}", Path(video).stem().string(), number, digits, ending);
    OutputGuard guard;
    guard.add_input(video);
    guard.check({name, kind, Output::Naming::kSaccade});
    return name;
  };
}

}  // namespace

VideoShots split_video(const std::string& video, const ShotSettings& settings, const Control& control,
                       const SplitJob& job) {
  return ControlledWork::run(control, [&](const Context& context) {
    shots::SplitOptions options = split_options(settings);
    options.range = range_of(job);
    options.reading.threads = context.threads;
    options.reading.stop = context.stop;
    make_folder(job.images, video);
    make_folder(job.clips, video);
    shots::ShotList list = shots::split(video, options, context);
    const bool cancelled = context.stopped();
    const shots::Rereading again{video, options.reading, context};
    if (!cancelled && !job.images.empty())
      shots::write_keyframes(list, again, namer_for(job.images, FileKind::kPicture, video, list.shots.size()), false);
    if (!cancelled && !job.clips.empty()) {
      const shots::ShotNamer namer = namer_for(job.clips, FileKind::kVideo, video, list.shots.size());
      std::ranges::copy(shots::write_clips(list, again, namer, false), std::back_inserter(list.warnings));
    }
    return VideoShots{public_shots(list.shots), list.warnings, shots::shots_summary(list),
                      api::json_text(shots::shots_json(list), list.warnings), cancelled};
  });
}

Shots find_shots(const std::string& video, const ShotOptions& options) {
  const VideoShots found = split_video(video, {options.sensitivity}, {.threads = std::max(options.threads, 0)});
  return {{found.shots.begin(), found.shots.end()}, found.warnings};
}

class ShotFinder::State {
 public:
  State(double rate, const ShotSettings& settings)
      : clock_(rate), options_(split_options(settings)), builder_(options_, rate, 0) {}

  std::vector<FoundShot> push(const FrameView& view, std::optional<Seconds> stated) {
    constexpr int kRowsRead = 3 * shots::FrameSignature::kHeight;  // as many as are read of a decoded frame
    const Size size = api::checked_size(view);
    const Seconds time = clock_.advance(stated);
    Frame frame = api::import_frame(view, std::max(1, size.height / kRowsRead));
    frame.time = time;
    frame.duration = clock_.step();
    frame.index = clock_.frames() - 1;
    if (!digest_) digest_ = shots::frame_digest(plan_);
    digest_->add(frame);
    if (clock_.frames() % kBatch != 0) return {};
    deliver();
    return public_shots(builder_.take_settled());
  }

  std::vector<FoundShot> finish() {
    if (!clock_.end() || clock_.frames() == 0) return {};
    if (digest_) deliver();
    return public_shots(builder_.finish());
  }

 private:
  static constexpr int kBatch = 16;  ///< Frames that share a digest, and so the cost of planning its scaler.

  void deliver() {
    digest_->seal();
    std::exchange(digest_, nullptr)->deliver();
  }

  api::FrameClock clock_;
  shots::SplitOptions options_;
  shots::ShotBuilder builder_;
  image::HistogramEngine engine_{image::Device::kCpu, 1};
  shots::DigestPlan plan_{engine_, options_.bins, false, [this](const shots::DigestedRun& run) { builder_.add(run); }};
  std::unique_ptr<media::Digest> digest_;
};

ShotFinder::ShotFinder(double frames_per_second, const ShotSettings& settings)
    : state_(with_public_errors([&] { return std::make_unique<State>(frames_per_second, settings); })) {}

ShotFinder::ShotFinder(ShotFinder&&) noexcept = default;
ShotFinder& ShotFinder::operator=(ShotFinder&&) noexcept = default;
ShotFinder::~ShotFinder() = default;

std::vector<FoundShot> ShotFinder::push(const FrameView& frame, std::optional<Seconds> time) {
  return with_public_errors([&] { return state_->push(frame, time); });
}

std::vector<FoundShot> ShotFinder::finish() { return state_->finish(); }

}  // namespace saccade
