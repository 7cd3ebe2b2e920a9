#include "saccade/counting/count.h"

#include <cmath>
#include <format>

#include "saccade/counting/event_log.h"
#include "saccade/counting/survey.h"

namespace saccade::counting {
namespace {

using sampling::Configuration;

void warn_of_undetected(CountResult& result, const CountDiagnosis& diagnosis) {
  const char* hint =
      diagnosis.nothing_detected ? ". Nothing at all was recognised: if the model is your own, check its manifest" : "";
  for (const std::string& finding : diagnosis.unrecognised) {
    result.run.warnings.push_back(std::format(
        "{}, so the count may be low. Check with --annotate. Add 'unknown' to --classes to count such motion, or try "
        "--accuracy 1{}",
        finding, hint));
  }
}

void warn_of_small_objects(CountResult& result, const events::SpotCheck::Findings& check) {
  Configuration finer = result.run.timeline.usual();
  finer.shorter_side = std::min(2 * finer.shorter_side, result.run.video.size.shorter());
  result.run.warnings.push_back(std::format(
      "objects are too small for {}p, so the count is probably low: closer looks at the line found {} of which {} had "
      "been missed. Try --fixed {}, or move the line nearer to the camera",
      result.run.timeline.usual().shorter_side, check.found, check.missed, finer.text()));
}

void warn_of_fast_objects(CountResult& result, double unfollowed_share) {
  Configuration faster = result.run.timeline.usual();
  faster.frames_per_second = std::ceil(std::min({3 * faster.frames_per_second, result.run.video.header_rate, 240.0}));
  const bool frames_to_spare = result.run.analysed_frames < result.run.read.frames;
  result.run.warnings.push_back(std::format(
      "{:.0f}% of the objects seen could not be followed surely from frame to frame, so the count is probably low. {}",
      100 * unfollowed_share,
      frames_to_spare ? "Try --fixed " + faster.text() : "The video may have too few frames a second"));
}

}  // namespace

void add_findings(CountResult& result) {
  const CountDiagnosis& diagnosis = result.run.diagnosis.value();
  result.undetected = diagnosis.undetected;
  if (result.run.read.frames == 1)
    result.run.warnings.push_back(
        result.run.video.name +
        ": is a single picture, in which nothing can move or be tracked, so all counts and occupancies are 0");
  warn_of_undetected(result, diagnosis);
  if (diagnosis.small_objects) warn_of_small_objects(result, *diagnosis.small_objects);
  if (diagnosis.unfollowed_share) warn_of_fast_objects(result, *diagnosis.unfollowed_share);
}

CountResult count(media::VideoReader& reader, inference::Detector& detector, const CountOptions& options,
                  const Context& context) {
  const media::VideoInfo& video = reader.info();
  const inference::Detector::Traits& traits = detector.traits();
  const events::Site& site = options.site;
  const Legend legend{site, traits.classes.names,
                      !options.calendar && video.live ? Calendar::starting_now() : options.calendar};
  CountResult result{legend, {site, options.interval, legend.calendar}, events::Totals(site)};

  std::optional<EventLog> log;
  if (!options.events.empty()) log.emplace(options.events, legend, video.live ? 0s : 10min);
  std::optional<AtomicFile> survey;
  if (!options.survey.empty()) survey.emplace(options.survey);

  const auto tally = [&](const FrameResult& frame) {
    for (const events::Event& event : frame.events) result.tally.add(event);
    if (log) log->add(frame);
    if (options.on_result) options.on_result(frame);
  };
  result.run =
      run_video(reader, detector, {sampling::Task::kCount, legend, options.counted, tally}, options.video, context);

  add_findings(result);
  if (survey) {
    survey->write(survey_csv(result.quarters(), legend));
    survey->commit();
  }
  return result;
}

}  // namespace saccade::counting
