#include "saccade/watch/count.h"

#include <cmath>
#include <format>

#include "saccade/watch/event_log.h"
#include "saccade/watch/operators.h"
#include "saccade/watch/survey.h"

namespace saccade::watch {
namespace {

using adapt::Configuration;
using analytics::total;

/// A stray blob or two is normal in a busy scene. More than a small share of the traffic is not.
bool is_worrying(int64_t undetected, int64_t detected) {
  constexpr double kShare = 0.12;
  return undetected > kShare * (undetected + detected);
}

void warn_of_undetected(CountResult& result, const analytics::Totals& detected, const models::ClassChoice& classes) {
  // With only trucks wanted, a missed car still matters no more than one among all vehicles.
  const auto total_of_kin = [&](const analytics::Counts& counts) {
    int64_t sum = 0;
    for (const auto& [label, count] : counts) sum += classes.is_kin_of_wanted(label) ? count : 0;
    return sum;
  };
  const char* hint =
      detected.objects.empty() ? ". Nothing at all was recognised: if the model is your own, check its manifest" : "";
  const auto warn = [&](int64_t missed, int64_t found, const std::string& what) {
    if (!is_worrying(missed, found)) return;
    result.run.warnings.push_back(std::format(
        "about {} moving {} {} without being recognised, so the count is probably low. The detector misses vehicles "
        "seen from above, and small or dark objects. Add 'unknown' to --classes to count such motion, or try a higher "
        "resolution (--fixed) or a larger model (--model yolox-s){}",
        missed, missed == 1 ? "thing" : "things", what, hint));
  };
  for (size_t i = 0; i < detected.lines.size(); ++i) {
    warn(result.undetected.lines[i].both_ways(),
         total_of_kin(detected.lines[i].forward) + total_of_kin(detected.lines[i].backward),
         "crossed " + result.legend.site.lines[i].name);
  }
  if (detected.lines.empty()) warn(total(result.undetected.objects), total_of_kin(detected.objects), "passed");
}

void warn_of_small_objects(CountResult& result, const analytics::SpotCheck::Findings& check) {
  if (!check.is_worrying()) return;
  Configuration finer = result.run.timeline.usual();
  finer.shorter_side = std::min(2 * finer.shorter_side, result.run.video.size.shorter());
  result.run.warnings.push_back(std::format(
      "objects are too small for {}p, so the count is probably low: closer looks at the line found {} of which {} had "
      "been missed. Try --fixed {}, or move the line nearer to the camera",
      result.run.timeline.usual().shorter_side, check.found, check.missed, finer.text()));
}

void warn_of_fast_objects(CountResult& result, const CheckPace& pace) {
  if (!pace.is_worrying()) return;
  Configuration faster = result.run.timeline.usual();
  faster.frames_per_second = std::min(std::ceil(3 * faster.frames_per_second), 240.0);
  const bool frames_to_spare = result.run.analysed_frames < result.run.read.frames;
  result.run.warnings.push_back(std::format(
      "{:.0f}% of the objects seen could not be followed from frame to frame, so the count is probably low. {}",
      100 * pace.unfollowed_share(),
      frames_to_spare ? "Try --fixed " + faster.text() : "The video may have too few frames a second"));
}

}  // namespace

CountResult count(media::VideoReader& reader, models::Detector& detector, const CountOptions& options) {
  const media::VideoInfo& video = reader.info();
  const models::Detector::Traits& traits = detector.traits();
  const analytics::Site& site = options.site;
  const Legend legend{site, traits.classes.names,
                      !options.calendar && video.live ? Calendar::starting_now() : options.calendar};
  CountResult result{legend, {site, options.interval, legend.calendar}, analytics::Totals(site)};

  Watcher watcher(reader, detector, adapt::Task::kCount, legend, options.watch);
  engine::Chain<Step>& chain = watcher.chain();
  chain.add<Analyse>(site, video.size);
  const LookOut& lookout = chain.add<LookOut>(site, video.size);
  const LookCloser& closer = chain.add<LookCloser>(site, video.size, detector, watcher.gaze());
  const CheckPace& pace = chain.add<CheckPace>(site, video.size, traits);
  chain.add<Count>(options.count_detected ? traits.classes.wanted : std::vector<bool>(traits.classes.wanted.size()),
                   options.count_unknown, result.tally);
  if (!options.events.empty()) chain.add<EventLog>(options.events, legend, video.live ? 0s : 10min);
  std::optional<AtomicFile> survey;
  if (!options.survey.empty()) survey.emplace(options.survey);

  result.run = watcher.run();

  result.undetected = lookout.missed();
  if (result.run.read.frames == 1)
    result.run.warnings.push_back(video.name + ": is a single picture, in which nothing can move");
  if (!options.count_unknown) warn_of_undetected(result, lookout.detected(), traits.classes);
  warn_of_small_objects(result, closer.findings());
  warn_of_fast_objects(result, pace);
  if (survey) {
    survey->write(survey_csv(result.quarters(), legend));
    survey->commit();
  }
  return result;
}

}  // namespace saccade::watch
