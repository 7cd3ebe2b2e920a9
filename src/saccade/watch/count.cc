#include "saccade/watch/count.h"

#include <cmath>
#include <format>

#include "saccade/adapt/menu.h"
#include "saccade/watch/event_log.h"
#include "saccade/watch/survey.h"

namespace saccade::watch {
namespace {

using adapt::Configuration;

class Sum final : public Operator {
 public:
  explicit Sum(analytics::Tally& tally) : tally_(tally) {}
  [[nodiscard]] std::string_view name() const override { return "count"; }
  void process(Step& step) override {
    for (const analytics::Event& event : step.events) tally_.add(event);
  }

 private:
  analytics::Tally& tally_;
};

void warn_of_undetected(CountResult& result, const Counting& counting) {
  const char* hint = counting.lookout.detected().objects.empty()
                         ? ". Nothing at all was recognised: if the model is your own, check its manifest"
                         : "";
  for (const std::string& finding : counting.unrecognised()) {
    result.run.warnings.push_back(std::format(
        "{}, so the count is probably low. The detector misses vehicles "
        "seen from above, and small or dark objects. Add 'unknown' to --classes to count such motion, or try a higher "
        "resolution (--fixed) or a larger model (--model yolox-s){}",
        finding, hint));
  }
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

// They hide each other and the cars behind them. No check sees that, since even a closer look finds one box for two.
void warn_of_motorcycles(CountResult& result, const adapt::Policy& policy) {
  const analytics::Counts& objects = result.tally.totals().objects;
  int64_t motorcycles = 0;
  for (const auto& [label, count] : objects) motorcycles += result.legend.class_name(label) == "motorcycle" ? count : 0;
  const bool dense =
      std::ranges::any_of(result.run.timeline.bins(), [](const Timeline::Bin& bin) { return bin.most_objects >= 8; });
  const bool thrifty = policy.mode == adapt::Policy::Mode::kPredict && policy.accuracy <= adapt::kHighestThriftyTarget;
  if (thrifty && dense && motorcycles >= 8 && 4 * motorcycles >= analytics::total(objects))
    result.run.warnings.emplace_back(
        "dense traffic with many motorcycles is often undercounted by a quarter. Try --accuracy 1");
}

void warn_of_fast_objects(CountResult& result, const CheckPace& pace) {
  if (!pace.is_worrying()) return;
  Configuration faster = result.run.timeline.usual();
  faster.frames_per_second = std::ceil(std::min({3 * faster.frames_per_second, result.run.video.header_rate, 240.0}));
  const bool frames_to_spare = result.run.analysed_frames < result.run.read.frames;
  result.run.warnings.push_back(std::format(
      "{:.0f}% of the objects seen could not be followed surely from frame to frame, so the count is probably low. {}",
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
  engine::Graph<Step>& graph = watcher.graph();
  const Counting counting(graph, site, video.size, detector, watcher.gaze(), options.counted);
  graph.add<Sum>(result.tally);
  if (!options.events.empty()) graph.add<EventLog>(options.events, legend, video.live ? 0s : 10min);
  std::optional<AtomicFile> survey;
  if (!options.survey.empty()) survey.emplace(options.survey);

  result.run = watcher.run();

  result.undetected = counting.lookout.missed();
  if (result.run.read.frames == 1)
    result.run.warnings.push_back(
        video.name +
        ": is a single picture, in which nothing can move or be tracked, so all counts and occupancies are 0");
  warn_of_undetected(result, counting);
  warn_of_small_objects(result, counting.closer.findings());
  warn_of_fast_objects(result, counting.pace);
  warn_of_motorcycles(result, options.watch.policy);
  if (survey) {
    survey->write(survey_csv(result.quarters(), legend));
    survey->commit();
  }
  return result;
}

}  // namespace saccade::watch
