#include "saccade/cli/inputs.h"

#include <format>
#include <map>

#include "saccade/base/certificates.h"
#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/models/pull.h"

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

std::string download(const models::Model& model) {
  const models::Manifest& manifest = model.manifest;
  const double size = manifest.source ? manifest.source->bytes : 0;
  if (manifest.source) say(std::format("Downloading {} ({:.1f} MB, {})", manifest.name, size / 1e6, manifest.licence));
  const bool quiet = models::hub_switch("HF_HUB_DISABLE_PROGRESS_BARS");
  ProgressBar bar(manifest.name);
  const auto progress = [&](size_t bytes) {
    if (!quiet) bar.show(bytes / size, std::format("{:.1f} MB", bytes / 1e6));
  };
  return models::fetch_weights(model, progress, &interruption());
}

void install_all(std::span<const models::Model> all) {
  std::string weights;
  for (const models::Model& model : all) {
    if (model.installed()) continue;
    const std::optional<models::Source>& source = model.manifest.source;
    if (!source || sha256(weights) != source->sha256) weights = download(model);
    models::install_weights(model, weights, &interruption());
  }
}

void install(const models::Model& model) { install_all({&model, 1}); }

models::RuntimeOptions runtime_for(const ModelArguments& arguments) {
  using enum models::RuntimeOptions::Kind;
  const std::map<std::string, models::RuntimeOptions::Kind> runtimes{
      {"auto", kAuto}, {"native", kNative}, {"openvino", kOpenVino}, {"onnxruntime", kOnnxRuntime}, {"cuda", kCuda}};
  return {runtimes.at(arguments.runtime), arguments.precision == "f32"};
}

ModelChoice::ModelChoice(const ModelArguments& arguments, adapt::Task task)
    : detector_(models::find_model(arguments.detector)) {
  options_ = {.classes = arguments.classes, .confidence = arguments.confidence, .runtime = runtime_for(arguments)};
  if (detector_.manifest.head == models::Head::kMoveNet) {
    throw UsageError("{}: reads poses and is no detector; give it to 'saccade pose --pose-model'", arguments.detector);
  }
  models::require_detector(detector_);
  if (task == adapt::Task::kPose) {
    options_.classes = {"person"};
    pose_model_ = models::find_model(arguments.pose_model);
    const models::Head head = pose_model_->manifest.head;
    if (models::detects_objects(head)) {
      throw UsageError("{}: is a detector and reads no poses; give it to --model", arguments.pose_model);
    }
    if (head != models::Head::kMoveNet) {
      throw UsageError("{}: {} and reads no poses", arguments.pose_model, models::head_purpose(head));
    }
  }
  models::choose_classes(detector_.manifest.classes, options_.classes);  // a typing mistake should not cost a download
}

std::unique_ptr<models::Detector> ModelChoice::load(int threads, const models::Workshop& workshop) const {
  models::DetectorOptions options = options_;
  options.threads = threads;
  options.workshop = workshop;
  return models::load_models(detector_, pose_model_, options, install);
}

std::vector<std::string> ModelChoice::files() const {
  std::vector<std::string> files{detector_.file, detector_.manifest_file};
  if (pose_model_) files.insert(files.end(), {pose_model_->file, pose_model_->manifest_file});
  std::erase(files, "");
  return files;
}

}  // namespace saccade::cli
