#include "saccade/count.h"

#include "saccade/api/controlled_work.h"
#include "saccade/api/conversions.h"
#include "saccade/base/output_guard.h"
#include "saccade/base/text.h"

namespace saccade {
namespace {

void claim_count_outputs(const std::string& video, const api::CountPlan& plan, const CountOutputs& outputs) {
  if (!outputs.annotated.empty() && lower(outputs.annotated.extension().string()) != ".mp4")
    throw UsageError("{}: the annotated video is an MP4, so its name must end in .mp4", outputs.annotated.string());
  OutputGuard guard;
  guard.add_input(video);
  for (const inference::Model& model : plan.models.models()) {
    guard.add_input(model.file);
    guard.add_input(model.manifest_file);
  }
  guard.claim({outputs.annotated, FileKind::kVideo});
  guard.claim({outputs.mot, FileKind::kText});
}

}  // namespace

VideoCount count_video(const std::string& video, const CountSettings& settings, const Control& control,
                       const CountOutputs& outputs) {
  return ControlledWork::run(control, [&](const Context& context) {
    api::CountPlan plan(settings);
    claim_count_outputs(video, plan, outputs);
    counting::CountOptions& options = plan.options;
    const ThreadBudget budget = counting::thread_budget(video, options.video.policy, context.threads);
    options.video.pipelined = budget.pipelined;
    options.video.annotated = outputs.annotated;
    options.video.mot = outputs.mot;
    media::VideoReader reader(video,
                              {.threads = budget.decoding, .replay = !outputs.annotated.empty(), .stop = context.stop});
    plan.detecting.threads = budget.inference;
    const auto detector = plan.models.load(plan.detecting, context);
    plan.detecting.threads = 1;
    options.video.make_detector = [&] { return plan.models.load(plan.detecting, context); };

    VideoCount found;
    const counting::Legend legend{options.site, detector->traits().classes.names};
    options.on_result = [&](const counting::FrameResult& result) {
      api::add_public_events(found.events, result.events, legend);
      if (!outputs.tracks) return;
      for (const tracking::Observation& seen : result.tracks.observations)
        found.tracks.push_back(api::public_object(seen, legend));
    };
    static_cast<CountReport&>(found) = api::public_report(counting::count(reader, *detector, options, context));
    std::ranges::stable_sort(found.events, {}, &SiteEvent::time);
    std::ranges::stable_sort(found.tracks, {}, &TrackedObject::time);
    found.cancelled = context.stopped();
    return found;
  });
}

Crossings count_crossings(const std::string& video, const std::vector<CountingLine>& lines,
                          const CountOptions& options) {
  CountSettings settings;
  for (const CountingLine& line : lines) settings.site.lines.push_back({"", line});
  settings.classes = options.classes;
  settings.detection.model = options.model;
  const VideoCount counted = count_video(video, settings, {.threads = std::max(options.threads, 0)});
  Crossings crossings{.warnings = counted.warnings};
  for (const LineTotal& line : counted.lines) crossings.lines.push_back({line.forward, line.backward});
  return crossings;
}

}  // namespace saccade
