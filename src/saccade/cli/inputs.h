#pragma once

#include "saccade/base/thread_budget.h"
#include "saccade/cli/commands.h"
#include "saccade/counting/sampling/stream_spec.h"
#include "saccade/inference/detector.h"
#include "saccade/inference/detector_choice.h"
#include "saccade/media/video_reader.h"

namespace saccade::cli {

int threads_for(const InputArguments& input);
/// For commands that take every core.
int all_threads_for(const InputArguments& input);

/// "0.8" or "80%". Nothing unless it is from 0 to 1.
std::optional<double> to_share(std::string_view text);

/// `threads` are for decoding.
media::ReaderOptions reader_options(const InputArguments& input, int threads);
media::VideoReader open_video(const InputArguments& input);

/// From --start and --end, either of which may be empty.
TimeSpan parse_range(const std::string& start, const std::string& end);

/// Downloads the model, with progress, unless it is there already.
void install(const inference::Model& model);
/// Neighbours that are made from one download share it.
void install_all(std::span<const inference::Model> all);
/// What a catalogue model is made from.
std::string download(const inference::Model& model);

inference::RuntimeOptions runtime_for(const ModelArguments& arguments);

/// The models that a command needs, checked before any is downloaded.
class ModelChoice {
 public:
  ModelChoice(const ModelArguments& arguments, sampling::Task task);

  /// Downloads what is missing.
  [[nodiscard]] std::unique_ptr<inference::Detector> load(int threads,
                                                          const inference::InferenceClient& inference = {}) const;
  [[nodiscard]] std::vector<inference::Model> models() const { return choice_.models(); }
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  inference::DetectorChoice choice_;
  inference::DetectorOptions options_;
};

}  // namespace saccade::cli
