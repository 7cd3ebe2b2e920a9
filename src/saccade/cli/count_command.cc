#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/inputs.h"
#include "saccade/cli/many.h"
#include "saccade/cli/outputs.h"
#include "saccade/cli/watch_command.h"
#include "saccade/engine/task_engine.h"
#include "saccade/watch/count_report.h"

namespace saccade::cli {
namespace {

Result count_one(const CountArguments& arguments, const std::optional<models::Workshop>& shared) {
  watch::CountOptions options{.events = arguments.events, .survey = arguments.survey};
  // Not in the braces: GCC 15 destroys a deeply nested member twice when a later initialiser throws.
  options.site = analytics::parse_site(arguments.site);
  options.interval = parse_duration(arguments.interval);
  if (options.interval < 1s) throw UsageError("--interval must be at least a second");
  if (!arguments.start_time.empty()) options.calendar = Calendar::parse(arguments.start_time);
  WatchArguments watching = arguments.watch;
  options.counted = watch::Counted::take_from(watching.models.classes);

  WatchCommand command(watching, adapt::Task::kCount, {arguments.events, arguments.survey}, shared);
  options.watch = command.options();
  const watch::CountResult result = watch::count(command.reader(), command.detector(), options);
  return command.report(result.run, result.legend, watch::count_json(result), watch::count_summary(result));
}

/// The arguments for each video, with outputs of its own.
std::vector<CountArguments> split_up(const CountArguments& arguments, const std::vector<std::string>& videos) {
  const bool many = videos.size() > 1;
  if (many && !arguments.start_time.empty()) throw UsageError("--start-time dates one recording, not several");
  CountArguments common = arguments;
  common.more_videos.clear();
  std::vector<CountArguments> jobs;
  WatchArguments models = arguments.watch;
  (void)watch::Counted::take_from(models.models.classes);  // which leaves those that the model must know
  add_watch_inputs(models, adapt::Task::kCount);
  add_inputs(videos);
  const OutputNames names(videos);
  for (const std::string& video : videos) {
    CountArguments& job = jobs.emplace_back(common);
    WatchArguments& watch = job.watch;
    watch.input.video = video;
    if (many) watch.input.threads = 1;
    const auto claim = [&](std::string& name, FileKind kind) { names.claim(name, video, kind); };
    claim(job.events, lower(job.events).ends_with(".csv") ? FileKind::kText : FileKind::kJson);
    claim(job.survey, FileKind::kText);
    claim_watch_outputs(watch, claim);
  }
  return jobs;
}

}  // namespace

void count(const CountArguments& arguments, bool json) {
  std::vector<std::string> videos{arguments.watch.input.video};
  videos.insert(videos.end(), arguments.more_videos.begin(), arguments.more_videos.end());
  const std::vector<CountArguments> jobs = split_up(arguments, videos);
  if (jobs.size() == 1) return print(count_one(jobs.front(), std::nullopt), json);

  const models::Model detector = models::find_model(arguments.watch.models.detector);
  models::require_detector(detector);
  install(detector);
  const int threads = threads_for(arguments.watch.input);
  engine::TaskEngine engine({.workers = threads}, real_clock());
  const auto pool = std::make_shared<models::ModelPool>(8 * threads);
  const auto work = [&](size_t i) {
    engine::TaskEngine::Lane lane(engine);
    return count_one(jobs[i], models::Workshop{pool, std::bind_front(&engine::TaskEngine::Lane::run, &lane)});
  };
  run_many(videos, threads, work, "Counting", "counted", json);
}

}  // namespace saccade::cli
