#include "saccade/cli/inputs.h"

#include <format>
#include <map>

#include "saccade/base/certificates.h"
#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/inference/pull.h"

namespace saccade::cli {

int threads_for(const InputArguments& input) { return input.threads > 0 ? input.threads : default_threads(); }

int all_threads_for(const InputArguments& input) { return input.threads > 0 ? input.threads : usable_cores(); }

std::optional<double> to_share(std::string_view text) {
  std::string_view typed = trim(text);
  const bool percent = typed.ends_with('%');
  typed.remove_suffix(percent ? 1 : 0);
  const double share = to_number(typed).value_or(-1) / (percent ? 100 : 1);
  return share >= 0 && share <= 1 ? std::optional(share) : std::nullopt;
}

media::ReaderOptions reader_options(const InputArguments& input, int threads) {
  media::SourceOptions source;
  std::ranges::transform(input.fingerprints, std::back_inserter(source.fingerprints), parse_fingerprint);
  if (!input.capture_format.empty()) source.format = media::parse_capture_format(input.capture_format);
  if (!input.capture_size.empty()) source.size = parse_size(input.capture_size);
  return {.threads = threads, .hwaccel = input.hwaccel, .rate = input.fps, .stop = &interruption(), .source = source};
}

media::VideoReader open_video(const InputArguments& input) {
  return media::VideoReader(input.video, reader_options(input, ThreadBudget::in_turn(threads_for(input)).decoding));
}

TimeSpan parse_range(const std::string& start, const std::string& end) {
  const TimeSpan range{start.empty() ? 0s : parse_duration(start), end.empty() ? Seconds::max() : parse_duration(end)};
  if (range.end <= range.start) throw UsageError("--end must come after --start");
  constexpr Seconds kRounding = 0.5ms;  // of the times that are printed, and then typed
  return {range.start - kRounding, range.end - kRounding};
}

std::string download(const inference::Model& model) { return fetch_weights(model, ProgressBar().context(1)); }

void install_all(std::span<const inference::Model> all) { pull_if_missing(all, ProgressBar().context(1)); }

void install(const inference::Model& model) { install_all({&model, 1}); }

inference::RuntimeOptions runtime_for(const ModelArguments& arguments) {
  using enum inference::RuntimeOptions::Kind;
  const std::map<std::string, inference::RuntimeOptions::Kind> runtimes{
      {"auto", kAuto}, {"native", kNative}, {"openvino", kOpenVino}, {"onnxruntime", kOnnxRuntime}, {"cuda", kCuda}};
  return {.kind = runtimes.at(arguments.runtime),
          .full_precision = arguments.precision == "f32",
          .early_exit = arguments.early_exit};
}

ModelChoice::ModelChoice(const ModelArguments& arguments, sampling::Task task) {
  options_ = {.classes = arguments.classes, .confidence = arguments.confidence, .runtime = runtime_for(arguments)};
  const std::optional<inference::Model> named = inference::DetectorChoice::named(arguments.detector);
  if (named && named->manifest.head == inference::Head::kMoveNet) {
    throw UsageError("{}: reads poses and is no detector; give it to 'saccade pose --pose-model'", arguments.detector);
  }
  std::optional<inference::Model> pose_model;
  if (task == sampling::Task::kPose) {
    pose_model = inference::find_model(arguments.pose_model);
    const inference::Head head = pose_model->manifest.head;
    if (inference::detects_objects(head)) {
      throw UsageError("{}: is a detector and reads no poses; give it to --model", arguments.pose_model);
    }
    if (head != inference::Head::kMoveNet) {
      throw UsageError("{}: {} and reads no poses", arguments.pose_model, inference::head_purpose(head));
    }
  }
  choice_ = inference::DetectorChoice::of(named, options_.classes, pose_model);
}

std::unique_ptr<inference::Detector> ModelChoice::load(int threads, const inference::InferenceClient& inference) const {
  inference::DetectorOptions options = options_;
  options.threads = threads;
  options.inference = inference;
  return choice_.load(options, ProgressBar().context(threads));
}

std::vector<std::string> ModelChoice::files() const {
  std::vector<std::string> files;
  for (const inference::Model& model : models()) files.insert(files.end(), {model.file, model.manifest_file});
  std::erase(files, "");
  return files;
}

}  // namespace saccade::cli
