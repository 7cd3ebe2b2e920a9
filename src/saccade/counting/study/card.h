#pragma once

#include "saccade/counting/study/analysis.h"
#include "saccade/counting/study/file_recording.h"
#include "saccade/counting/study/results.h"

// From a camera's card of files to a recording with its tracks.
namespace saccade::study {

/// How the tracks of a store are made. One store has one way.
struct Method {
  std::string model, configuration;  ///< As typed; empty for the default.
  std::optional<double> accuracy, confidence, frames_per_second;

  bool operator==(const Method&) const = default;
};

struct CardOptions {
  std::vector<std::string> paths;  ///< None: the files that the store was last given, which need not be there.
  std::string start_time;          ///< Like `in_order`, it is remembered for as long as the files stay the same.
  bool in_order = false;
  Method method;  ///< If it is all defaults, the store's.
  media::ReaderOptions reading;
  /// Called only if something is to be analysed.
  std::function<AnalysisOptions(const Method&)> prepare;
  /// Gets the model's classes before any analysis, and may throw.
  std::function<void(const std::vector<std::string>&)> check_classes;
};

struct OpenedCard {
  std::shared_ptr<const FileRecording> recording;
  AnalysisWork work;
};

/// Makes one recording of the files, and analyses what the store lacks of it.
OpenedCard open_card(const Path& tracks, const CardOptions& options, const Context& context);

/// Adds what only files have to a study's JSON and warnings.
void describe_card(const OpenedCard& card, const Results& results, output::Json& report,
                   std::vector<std::string>& warnings);

}  // namespace saccade::study
