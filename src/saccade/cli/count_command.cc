#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/inputs.h"
#include "saccade/watch/count_report.h"

namespace saccade::cli {
namespace {

watch::CountOptions count_options(const CountArguments& arguments) {
  watch::CountOptions options{.site = analytics::parse_site(arguments.site),
                              .interval = parse_duration(arguments.interval),
                              .pipelined = budget_for(arguments.input).pipelined,
                              .events = arguments.events,
                              .mot = arguments.mot,
                              .annotated = arguments.annotate,
                              .survey = arguments.survey};
  if (options.interval < 1s) throw UsageError("--interval must be at least a second");
  if (!arguments.fixed.empty()) options.fixed = watch::Configuration::parse(arguments.fixed);
  if (!arguments.start_time.empty()) options.calendar = Calendar::parse(arguments.start_time);
  if (const std::string ending = lower(options.annotated.extension().string()); !ending.empty() && ending != ".mp4") {
    throw UsageError("{}: the annotated video is an MP4, so its name must end in .mp4", arguments.annotate);
  }
  return options;
}

models::DetectorOptions detector_options(const CountArguments& arguments) {
  using enum models::RuntimeOptions::Kind;
  const std::map<std::string, models::RuntimeOptions::Kind> runtimes{
      {"auto", kAuto}, {"native", kNative}, {"openvino", kOpenVino}, {"onnxruntime", kOnnxRuntime}, {"cuda", kCuda}};
  return {.classes = arguments.classes,
          .confidence = arguments.confidence,
          .runtime = {runtimes.at(arguments.runtime), arguments.precision == "f32"},
          .threads = budget_for(arguments.input).inference};
}

}  // namespace

void count(const CountArguments& arguments, bool json) {
  watch::CountOptions options = count_options(arguments);
  models::DetectorOptions detection = detector_options(arguments);
  options.count_unknown =
      std::erase_if(detection.classes, [](const auto& name) { return lower(trim(name)) == "unknown"; }) > 0;
  options.count_detected = !options.count_unknown || !detection.classes.empty();
  const models::Model model = models::find_model(arguments.model);
  models::choose_classes(model.manifest.classes, detection.classes);  // a typing mistake should not cost a download
  const std::vector outputs{arguments.annotate, arguments.events, arguments.survey, arguments.mot};
  check_outputs({arguments.input.video, model.file.string(), arguments.model}, outputs);

  media::VideoReader reader = open_video(arguments.input, !arguments.annotate.empty());
  install(model);
  const std::unique_ptr<models::Detector> detector = models::load_detector(model, detection);
  const watch::CountResult result = [&] {
    ProgressBar bar(reader.info().live ? "Counting (Ctrl-C ends it)" : "Counting");
    options.progress = [&](Seconds position) { bar.show(position, reader.info().header_duration); };
    return watch::count(reader, *detector, options);
  }();

  std::vector<std::string> written = outputs;
  std::erase(written, "");
  const std::string files = written.empty() ? "" : "\nWrote " + join(written, ", ") + "\n";
  print({watch::count_json(result), watch::count_summary(result) + files, result.warnings}, json);
}

}  // namespace saccade::cli
