#include "saccade/count.h"

#include "saccade/base/error.h"
#include "saccade/base/thread_budget.h"
#include "saccade/counting/count.h"
#include "saccade/inference/detector_choice.h"

namespace saccade {

Crossings count_crossings(const std::string& video, const std::vector<CountingLine>& lines,
                          const CountOptions& options) {
  events::SiteText site;
  for (const auto& [x1, y1, x2, y2] : lines) site.lines.push_back(std::format("{},{},{},{}", x1, y1, x2, y2));
  counting::CountOptions counting;
  counting.site = events::parse_site(site);
  counting.video.policy = sampling::Policy::standard(sampling::Task::kCount);

  const int threads = options.threads > 0 ? options.threads : usable_cores();
  const ThreadBudget budget = counting::thread_budget(video, counting.video.policy, threads);
  inference::DetectorOptions detecting{.classes = options.classes, .threads = budget.inference};
  counting.counted = counting::CountedKinds::take_from(detecting.classes);
  const auto models = inference::DetectorChoice::of(inference::DetectorChoice::named(options.model), detecting.classes);
  media::VideoReader reader(video, {.threads = budget.decoding});
  const auto detector = models.load(detecting, {});
  detecting.threads = 1;
  counting.video.make_detector = [&] { return models.load(detecting, {}); };
  const counting::CountResult result = counting::count(reader, *detector, counting, {.threads = threads});

  Crossings crossings{.warnings = result.run.warnings};
  for (const auto& [forward, backward] : result.tally.totals().lines)
    crossings.lines.push_back({events::total(forward), events::total(backward)});
  return crossings;
}

}  // namespace saccade
