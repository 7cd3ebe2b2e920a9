#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/watch_command.h"
#include "saccade/watch/count_report.h"

namespace saccade::cli {

void count(const CountArguments& arguments, bool json) {
  watch::CountOptions options{.events = arguments.events, .survey = arguments.survey};
  // Not in the braces: GCC 15 destroys a deeply nested member twice when a later initialiser throws.
  options.site = analytics::parse_site(arguments.site);
  options.interval = parse_duration(arguments.interval);
  if (options.interval < 1s) throw UsageError("--interval must be at least a second");
  if (!arguments.start_time.empty()) options.calendar = Calendar::parse(arguments.start_time);
  WatchArguments watching = arguments.watch;
  std::vector<std::string>& classes = watching.models.classes;
  options.count_unknown = std::erase_if(classes, [](const auto& name) { return lower(trim(name)) == "unknown"; }) > 0;
  options.count_detected = !options.count_unknown || !classes.empty();

  WatchCommand command(watching, adapt::Task::kCount, {arguments.events, arguments.survey});
  options.watch = command.options();
  const watch::CountResult result = watch::count(command.reader(), command.detector(), options);
  command.report(result.run, result.legend, watch::count_json(result), watch::count_summary(result), json);
}

}  // namespace saccade::cli
