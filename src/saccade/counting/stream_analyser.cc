#include "saccade/counting/stream_analyser.h"

#include "saccade/base/text.h"

namespace saccade::counting {
namespace {

using Action = sampling::FramePlan::Action;

std::unique_ptr<sampling::MotionSensor> thumbnail_sensor(sampling::Task task, const sampling::Policy& policy) {
  return std::make_unique<sampling::ThumbnailSensor>(sampling::ThumbnailSensor::Options{
      .changes = policy.mode == sampling::Policy::Mode::kPredict, .blobs = task == sampling::Task::kCount});
}

}  // namespace

CountedKinds CountedKinds::take_from(std::vector<std::string>& classes) {
  const bool unknown = std::erase_if(classes, [](const auto& name) { return lower(trim(name)) == "unknown"; }) > 0;
  return {unknown, !unknown || !classes.empty()};
}

StreamAnalyser::StreamAnalyser(AnalyserOptions options, const sampling::Policy& policy, inference::Detector& detector,
                               std::unique_ptr<sampling::MotionSensor> sensor)
    : options_(std::move(options)),
      detector_(detector),
      times_(options_.name),
      sensor_(sensor ? std::move(sensor) : thumbnail_sensor(options_.stream.task, policy)),
      sampler_(make_sampler(policy, options_.stream, detector, *sensor_)),
      tracker_(options_.stream.frame, detector.traits().confidence),
      event_detector_(options_.stream.site, options_.stream.frame),
      gflops_so_far_(detector.gflops()) {
  const sampling::StreamSpec& stream = options_.stream;
  if (stream.task != sampling::Task::kCount) return;
  if (options_.warnings || policy.mode == sampling::Policy::Mode::kPredict)
    resolution_check_.emplace(stream.site, stream.frame);
  if (options_.warnings || options_.counted.unknown) missed_motion_check_.emplace(stream.site, stream.frame);
  if (options_.warnings) frame_rate_check_.emplace(stream.site, stream.frame, detector.traits());
}

FrameResult StreamAnalyser::push(const Frame& frame, double most_effort) {
  sampling::SensorReading sensed = times_.run(Stage::kSense, [&] { return sensor_->read(frame); });
  FrameResult result{.frame = frame, .thumbnail = std::move(sensed.thumbnail), .blobs = std::move(sensed.blobs)};
  most_effort_ = most_effort;
  detect_and_track(frame, {.time = frame.time, .cut = sensed.cut, .most_effort = most_effort}, result);
  skipped_frame_ = result.view ? std::nullopt : result.frame;
  count_and_check(result);
  return result;
}

FrameResult StreamAnalyser::finish() {
  FrameResult result;
  // Something may have crossed since the last detection.
  if (const std::optional<Frame> frame = std::exchange(skipped_frame_, std::nullopt))
    detect_and_track(*frame, {.time = frame->time, .last = true, .most_effort = most_effort_}, result);
  const tracking::TrackUpdate rest = tracker_.finish();
  result.tracks.at = rest.at;
  result.tracks.ended.insert(result.tracks.ended.end(), rest.ended.begin(), rest.ended.end());
  count_and_check(result);
  return result;
}

void StreamAnalyser::detect_and_track(const Frame& frame, const sampling::FrameSampler::Situation& situation,
                                      FrameResult& result) {
  result.tracks.at = {frame.time, frame.index};
  const sampling::FramePlan plan = times_.run(Stage::kPlan, [&] { return sampler_->plan(situation); });

  std::vector<std::vector<Detection>> detections;
  if (plan.action == Action::kDetect) {
    detections = times_.run(Stage::kDetect, [&] { return detector_.detect(frame, plan.views); });
    last_view_ = plan.views.front();
    last_detections_ = detections.front();
    result.analysed = true;
  }

  if (situation.cut) tracker_.cut();
  if (plan.action != Action::kSkip) {
    result.view = last_view_;
    result.detections = last_detections_;
    result.tracks =
        times_.run(Stage::kTrack, [&] { return tracker_.update(result.tracks.at, last_detections_, last_view_.box); });
    times_.run(Stage::kPlan, [&] { sampler_->observe({plan, detections, result.tracks}); });
  }
  result.configuration = sampler_->configuration();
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

  keep_wanted(result);
  result.gflops = detector_.gflops() - gflops_so_far_;
  gflops_so_far_ = detector_.gflops();
  result.next_demand = demand();
}

// Other classes are tracked too, since a car's box would otherwise be taken for a truck's, or for missed motion.
void StreamAnalyser::keep_wanted(FrameResult& result) const {
  const auto unwanted = [&](const auto& labelled) {
    if (labelled.label == events::kUnknownLabel) return !options_.counted.unknown;
    return !options_.counted.detected || !detector_.traits().classes.wanted[labelled.label];
  };
  std::erase_if(result.tracks.observations, unwanted);
  std::erase_if(result.events, unwanted);
}

media::Demand StreamAnalyser::demand() const {
  // Poses are read from the frame at its full size.
  const int side = sampler_->configuration().shorter_side;
  return {sampler_->offered_rate(),
          options_.stream.task == sampling::Task::kCount ? std::optional(side) : std::nullopt};
}

CountDiagnosis StreamAnalyser::diagnosis() const {
  CountDiagnosis diagnosis{.undetected = events::Totals(options_.stream.site)};
  if (missed_motion_check_) {
    diagnosis.undetected = missed_motion_check_->missed();
    diagnosis.nothing_detected = missed_motion_check_->detected().objects.empty();
    if (!options_.counted.unknown) diagnosis.unrecognised = missed_motion_check_->findings(detector_.traits().classes);
  }
  if (resolution_check_ && resolution_check_->findings().is_worrying())
    diagnosis.small_objects = resolution_check_->findings();
  if (frame_rate_check_) diagnosis.unfollowed_share = frame_rate_check_->worrying_share();
  return diagnosis;
}

}  // namespace saccade::counting
