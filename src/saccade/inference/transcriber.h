#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "saccade/base/stop.h"
#include "saccade/base/time.h"
#include "saccade/inference/catalogue.h"
#include "saccade/inference/service.h"

namespace saccade::inference {

inline constexpr const char* kDefaultTranscriber = "whisper-base";

struct Utterance {
  TimeSpan span;
  std::string text;  ///< Valid UTF-8, and never empty.
  float score = 0;   ///< The geometric mean of its tokens' probabilities.
};

struct SpeechOptions {
  RuntimeOptions runtime;
  std::string language;  ///< A code such as "de". Empty: detect it.
};

/// Throws UsageError unless the code is empty or that of a language that can be transcribed.
void check_language(const std::string& code);

/// Writes down speech, with a model whose head is `whisper` (Radford et al., 2023). The model is loaded when there is
/// first some speech. Safe for several threads at once; each then runs a copy of it.
class Transcriber {
 public:
  static constexpr int kSampleRate = 16000;

  Transcriber(const Model& model, int threads, InferenceClient inference = {}, const SpeechOptions& options = {});

  /// `read` gives the next mono samples, and fewer than asked only at the end. A stop gives what was heard so far.
  std::vector<Utterance> transcribe(const std::function<std::vector<float>(size_t samples)>& read,
                                    const StopFlag* stop = nullptr) const;

 private:
  class WindowTranscriber;
  std::shared_ptr<WindowTranscriber> windows_;
};

}  // namespace saccade::inference
