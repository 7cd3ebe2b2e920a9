#include "saccade/counting/stream_analyser.h"

#include "saccade/base/text.h"

namespace saccade::counting {
namespace {

using Action = sampling::FramePlan::Action;

constexpr size_t kMostHeldFrames = 4;  // all that are offered between detections a second apart

constexpr Seconds kPreviewLength = 8s;
constexpr double kPreviewRate = 4;
constexpr int kPreviewKeyframes = 14;              // a background is trusted after 12
constexpr Seconds kLongestKeyframePreview = 150s;  // the light changes

/// Appends the blobs that touch no detection.
void add_blobs(std::vector<Detection>& detections, std::span<const Detection> blobs, const Box& view) {
  constexpr double kTouching = 0.1;
  const std::vector<Detection> found = detections;
  for (const Detection& blob : blobs) {
    const auto touches = [&](const Detection& other) { return nesting(blob.box, other.box) > kTouching; };
    if (view.contains(blob.box.centre()) && std::ranges::none_of(found, touches))
      detections.push_back({.box = intersection(blob.box, view), .label = kUnknownLabel});
  }
}

std::unique_ptr<sampling::MotionSensor> thumbnail_sensor(sampling::Task task, const sampling::Policy& policy) {
  return std::make_unique<sampling::ThumbnailSensor>(
      sampling::ThumbnailSensor::Options{.changes = policy.gated(),
                                         .blobs = task == sampling::Task::kCount,
                                         .background = task == sampling::Task::kCount});
}

}  // namespace

CountedKinds CountedKinds::take_from(std::vector<std::string>& classes) {
  const bool unknown = std::erase_if(classes, [](const auto& name) { return lower(trim(name)) == "unknown"; }) > 0;
  return {unknown, !unknown || !classes.empty()};
}

StreamAnalyser::StreamAnalyser(AnalyserOptions options, const sampling::Policy& policy, inference::Detector& detector,
                               std::unique_ptr<sampling::MotionSensor> sensor)
    : options_(std::move(options)),
      policy_(policy),
      detector_(detector),
      times_(options_.name),
      sensor_(sensor ? std::move(sensor) : thumbnail_sensor(options_.stream.task, policy)),
      sampler_(make_sampler(policy, options_.stream, detector, *sensor_)),
      tracker_(options_.stream.frame, detector.traits().confidence, detector.traits().one_box_each),
      event_detector_(options_.stream.site, options_.stream.frame, options_.patience),
      adapts_(policy.gated() && policy.mode != sampling::Policy::Mode::kProfile),
      gflops_so_far_(detector.gflops()) {
  start_checks();
}

void StreamAnalyser::set_site(const events::Site& site, bool whole_frame, bool lines_come_later) {
  options_.stream.site = site;
  options_.stream.whole_frame = whole_frame;
  options_.stream.lines_come_later = lines_come_later;
  sampler_ = make_sampler(policy_, options_.stream, detector_, *sensor_);
  event_detector_.set_site(site);
  start_checks();
}

void StreamAnalyser::apply_masks(std::vector<Detection>& detections) const {
  const Size frame = options_.stream.frame;
  for (const events::Zone& mask : options_.stream.site.masks) {
    const Polygon outline = in_pixels(mask.corners, frame);
    std::erase_if(detections, [&](const Detection& detection) {
      const Point foot = detection.box.foot() - sway_;
      return depth_in(outline, {foot.x, std::min(foot.y, frame.height - 1e-3)}) >= 0;
    });
  }
}

void StreamAnalyser::start_checks() {
  const sampling::StreamSpec& stream = options_.stream;
  if (stream.task != sampling::Task::kCount) return;
  if (adapts_ ? !sampling::scales_to_objects(stream, detector_) : options_.warnings)
    resolution_check_.emplace(stream.site, stream.frame);
  if (options_.warnings || options_.counted.unknown)
    missed_motion_check_.emplace(stream.site, stream.frame, options_.part_from.value_or(-Seconds::max()));
  if (options_.warnings) frame_rate_check_.emplace(stream.site, stream.frame, detector_.traits());
}

bool StreamAnalyser::preview(media::VideoReader& reader, bool by_keyframes) {
  reader.set_demand({kPreviewRate, demand().shorter_side, true, by_keyframes});
  std::optional<Seconds> start;
  for (int samples = 1; const auto frame = times_.run(Stage::kDecode, [&] { return reader.next(); }); ++samples) {
    start = start.value_or(frame->time);
    if (frame->time - *start > (by_keyframes ? kLongestKeyframePreview : kPreviewLength) ||
        !times_.run(Stage::kSense, [&] { return sensor_->preview(*frame); }))
      return false;
    if (by_keyframes && samples == kPreviewKeyframes) return true;
  }
  return false;
}

void StreamAnalyser::begin(const Frame& frame) {
  if (begun_.size() == 1) send_ahead(begun_.front());
  Begun& begun = begun_.emplace_back(frame, times_.run(Stage::kSense, [&] { return sensor_->read(frame); }));
  begun.frame.background = begun.sensed.background;
  if (begun_.size() > 1) send_ahead(begun);
}

bool StreamAnalyser::can_take_more(const media::Demand& demand, Seconds delay) const {
  constexpr size_t kMostInFlight = 4;
  // A judge of stillness must know the latest result.
  return delay * demand.frames_per_second.value_or(1) > 1s && demand.judge == nullptr && in_flight() < kMostInFlight;
}

void StreamAnalyser::send_ahead(Begun& begun) {
  const std::optional<sampling::View> view = sampler_->expected_view(begun.frame.time);
  if (!view || !begun.views.empty()) return;
  begun.views = {*view};
  begun.detections = times_.run(Stage::kDetect, [&] { return detector_.submit(begun.frame, begun.views); });
}

FrameResult StreamAnalyser::complete(double most_effort) {
  Begun begun = std::move(begun_.front());
  begun_.pop_front();
  sampling::SensorReading& sensed = begun.sensed;
  times_.run(Stage::kSense, [&] { sensor_->make_current(sensed); });
  FrameResult result{.frame = begun.frame, .thumbnail = std::move(sensed.thumbnail), .blobs = std::move(sensed.blobs)};
  has_background_ = sensed.background != nullptr;
  sway_ = sensed.sway;
  most_effort_ = most_effort;
  apply_masks(result.blobs);
  detect_and_track(
      begun, {.time = begun.frame.time, .cut = sensed.cut, .most_effort = most_effort, .blobs = result.blobs}, result);
  if (result.view || sensed.cut) skipped_.clear();
  if (!result.view) skipped_.emplace_back(*result.frame, result.tracks.at);
  if (skipped_.size() > kMostHeldFrames) skipped_.pop_front();
  count_and_check(result);
  return result;
}

FrameResult StreamAnalyser::finish() {
  FrameResult result;
  // Something may have crossed since the last detection.
  if (!skipped_.empty()) {
    const Frame frame = skipped_.back().first;
    skipped_.pop_back();
    Begun last{frame};
    detect_and_track(last, {.time = frame.time, .last = true, .most_effort = most_effort_}, result);
  }
  const tracking::TrackUpdate rest = tracker_.finish();
  result.tracks.at = rest.at;
  result.tracks.ended.insert(result.tracks.ended.end(), rest.ended.begin(), rest.ended.end());
  count_and_check(result);
  return result;
}

void StreamAnalyser::detect_and_track(Begun& begun, const sampling::FrameSampler::Situation& situation,
                                      FrameResult& result) {
  const Frame& frame = begun.frame;
  result.tracks.at = {frame.time, frame.index, sway_};
  const sampling::FramePlan plan = times_.run(Stage::kPlan, [&] { return sampler_->plan(situation); });

  std::vector<std::vector<Detection>> detections;
  if (plan.action == Action::kDetect) {
    // The focus drifts from frame to frame, and one that is a few frames old does as well.
    const bool foreseen =
        plan.views.size() == 1 && begun.views.size() == 1 && plan.views[0].shows_the_same_as(begun.views[0]);
    detections = times_.run(Stage::kDetect,
                            [&] { return foreseen ? begun.detections.get() : detector_.detect(frame, plan.views); });
    for (std::vector<Detection>& found : detections) apply_masks(found);
    last_view_ = plan.views.front();
    last_detections_ = detections.front();
    last_detections_sway_ = sway_;
    result.analysed = true;
  }

  if (situation.cut) tracker_.cut();
  if (plan.action != Action::kSkip) {
    result.view = last_view_;
    result.detections = last_detections_;
    for (Detection& detection : result.detections) detection.box = detection.box.moved(sway_ - last_detections_sway_);
    std::vector<Detection> measured = result.detections;
    // A detector that sees the background has had the motion already; the blobs that it leaves are shadows and glare.
    if (result.analysed && options_.track_blobs && !detector_.traits().uses_background)
      add_blobs(measured, result.blobs, last_view_.box);
    const tracking::Moment now = result.tracks.at;
    if (result.analysed && adapts_ && most_effort_ == HUGE_VAL) look_between(now, measured, result);
    track(now, measured, result);
    times_.run(Stage::kPlan, [&] { sampler_->observe({plan, detections, result.tracks}); });
  }
  result.configuration = sampler_->configuration();
  result.wish = sampler_->wish();
}

// Where a match at a line is in doubt, the middle one of the skipped frames is analysed after all, and so on.
void StreamAnalyser::look_between(const tracking::Moment& until, std::span<const Detection> detections,
                                  FrameResult& result) {
  const sampling::StreamSpec& stream = options_.stream;
  const auto matters = [&](const Box& box) {
    return stream.site.lines.empty() || !stream.site.zones.empty() ||
           events::is_at_a_line(box, stream.site.lines, stream.frame);
  };
  while (stream.task == sampling::Task::kCount && !skipped_.empty() &&
         std::ranges::any_of(tracker_.in_doubt(until, detections), matters)) {
    const auto middle = skipped_.begin() + (std::ssize(skipped_) - 1) / 2;
    const auto [frame, at] = *middle;
    skipped_.erase(skipped_.begin(), middle + 1);
    std::vector<Detection> found = times_.run(Stage::kDetect, [&] { return detector_.detect_in(frame, last_view_); });
    apply_masks(found);
    track(at, found, result);
  }
}

void StreamAnalyser::track(const tracking::Moment& at, std::span<const Detection> detections, FrameResult& result) {
  tracking::TrackUpdate update =
      times_.run(Stage::kTrack, [&] { return tracker_.update(at, detections, last_view_.box); });
  const tracking::TrackUpdate& before = result.tracks;
  update.observations.insert(update.observations.begin(), before.observations.begin(), before.observations.end());
  update.ended.insert(update.ended.begin(), before.ended.begin(), before.ended.end());
  result.tracks = std::move(update);
}

void StreamAnalyser::count_and_check(FrameResult& result) {
  if (result.has_tracks())
    result.events = times_.run(Stage::kCount, [&] { return event_detector_.update(result.tracks); });

  times_.run(Stage::kCheck, [&] {
    std::erase_if(result.blobs, [&](const Detection& blob) { return intersection(blob.box, last_view_.box).empty(); });
    if (missed_motion_check_)
      std::ranges::copy(missed_motion_check_->update(result), std::back_inserter(result.events));
    if (frame_rate_check_) frame_rate_check_->update(result);
    if (resolution_check_ && result.frame && result.analysed)
      sampler_->take_advice(resolution_check_->update(result, sampler_->coarser_trial(), detector_));
  });

  if (!options_.part_from) options_.counted.filter(result, detector_.traits().classes);
  result.gflops = detector_.gflops() - gflops_so_far_;
  gflops_so_far_ = detector_.gflops();
  result.next_demand = demand();
}

// Other classes are tracked too, since a car's box would otherwise be taken for a truck's, or for missed motion.
void CountedKinds::filter(FrameResult& result, const inference::ClassChoice& classes) const {
  const auto unwanted = [&](const auto& labelled) {
    if (labelled.label == kUnknownLabel) return !unknown;
    return !detected || !classes.wanted[labelled.label];
  };
  std::erase_if(result.tracks.observations, unwanted);
  std::erase_if(result.events, unwanted);
}

media::Demand StreamAnalyser::demand() const {
  // Poses are read from the frame at its full size.
  const int side = sampler_->configuration().shorter_side;
  return {.frames_per_second = sampler_->offered_rate(),
          .shorter_side = options_.stream.task == sampling::Task::kCount ? std::optional(side) : std::nullopt,
          .lazy = true,
          .judge = has_background_ ? sampler_->stillness_judge() : nullptr};
}

CheckCounts StreamAnalyser::check_counts() const {
  CheckCounts counts(options_.stream.site);
  if (missed_motion_check_) {
    counts.detected = missed_motion_check_->detected();
    counts.missed = missed_motion_check_->missed();
  }
  if (resolution_check_) counts.closer = resolution_check_->findings();
  if (frame_rate_check_) counts.following = frame_rate_check_->counts();
  return counts;
}

CountDiagnosis StreamAnalyser::diagnosis() const {
  return check_counts().diagnosis(options_.stream.site, detector_.traits().classes, options_.counted.unknown);
}

}  // namespace saccade::counting
