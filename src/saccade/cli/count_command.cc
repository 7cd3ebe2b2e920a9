#include <mutex>
#include <set>

#include "saccade/base/error.h"
#include "saccade/base/parallel.h"
#include "saccade/base/text.h"
#include "saccade/cli/inputs.h"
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
std::vector<CountArguments> split_up(const CountArguments& arguments) {
  constexpr std::string_view kName = "{name}";
  std::vector<std::string> videos{arguments.watch.input.video};
  videos.insert(videos.end(), arguments.more_videos.begin(), arguments.more_videos.end());
  const bool many = videos.size() > 1;
  if (many && !arguments.start_time.empty()) throw UsageError("--start-time dates one recording, not several");
  CountArguments common = arguments;
  common.more_videos.clear();
  std::vector<CountArguments> jobs;
  std::set<Path> taken;
  for (const std::string& video : videos) {
    std::error_code is_a_url;
    taken.insert(weakly_canonical(Path(video), is_a_url));
  }
  for (const std::string& video : videos) {
    CountArguments& job = jobs.emplace_back(common);
    WatchArguments& watch = job.watch;
    watch.input.video = video;
    if (many) watch.input.threads = 1;
    for (std::string* output :
         {&job.events, &job.survey, &watch.annotate, &watch.mot, &watch.timeline, &watch.report}) {
      const size_t at = output->find(kName);
      if (at != std::string::npos) output->replace(at, kName.size(), Path(without_secrets(video)).stem().string());
      if (many && !output->empty() && !taken.insert(weakly_canonical(absolute(Path(*output)))).second) {
        throw UsageError("{}: would replace an input or another video's output; {} in its name stands for each video's",
                         *output, kName);
      }
    }
  }
  return jobs;
}

/// One bad video does not stop the others.
void count_many(const std::vector<CountArguments>& jobs, int threads, bool json) {
  install(models::find_model(jobs.front().watch.models.detector));
  engine::TaskEngine engine({.workers = threads}, real_clock());
  const auto pool = std::make_shared<models::ModelPool>(8 * threads);
  ProgressBar bar("Counting");
  std::mutex bar_mutex;
  size_t done = 0;
  const std::vector<Result> results = in_parallel(jobs.size(), threads, [&](size_t i) -> Result {
    engine::TaskEngine::Lane lane(engine);
    Result result;
    try {
      result = count_one(jobs[i], models::Workshop{pool, std::bind_front(&engine::TaskEngine::Lane::run, &lane)});
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      result = {{{"video", without_secrets(jobs[i].watch.input.video)}, {"error", error.what()}}, "", {error.what()}};
    }
    const std::scoped_lock lock(bar_mutex);
    ++done;
    bar.show(1.0 * done / jobs.size(), std::format("{} of {}", done, jobs.size()));
    return result;
  });
  bar.clear();

  Result all{{{"videos", output::Json::array()}}};
  size_t failed = 0;
  for (const Result& result : results) {
    const std::string video = result.json.at("video");
    all.json["videos"].push_back(result.json);
    all.json["videos"].back()["warnings"] = result.warnings;
    all.summary += (all.summary.empty() || result.summary.empty() ? "" : "\n") + result.summary;
    for (const std::string& warning : result.warnings)
      all.warnings.push_back(warning.starts_with(video) ? warning : video + ": " + warning);
    failed += result.json.contains("error") ? 1 : 0;
  }
  print(std::move(all), json);
  if (failed > 0) throw Error("{} of {} videos could not be counted", failed, jobs.size());
}

}  // namespace

void count(const CountArguments& arguments, bool json) {
  const std::vector<CountArguments> jobs = split_up(arguments);
  if (jobs.size() > 1) return count_many(jobs, threads_for(arguments.watch.input), json);
  print(count_one(jobs.front(), std::nullopt), json);
}

}  // namespace saccade::cli
