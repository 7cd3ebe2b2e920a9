#include "saccade/inference/transcriber.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/inference/log_mel.h"
#include "saccade/inference/speech_gate.h"
#include "saccade/inference/tensor_model.h"
#include "saccade/inference/whisper_decoding.h"
#include "saccade/inference/whisper_export.h"
#include "saccade/inference/whisper_vocabulary.h"

namespace saccade::inference {
namespace {

constexpr int kWindowFrames = 3000;
constexpr size_t kWindowSamples = size_t{kWindowFrames} * kMelHop;

Seconds duration_of_samples(size_t samples) { return Seconds(1.0 * samples / Transcriber::kSampleRate); }

/// A phrase's times may take in the silence around it.
TimeSpan without_silence(TimeSpan span, std::span<const float> sound) {
  const auto sample_at = [&](Seconds time) {
    return std::min<size_t>(time.count() * Transcriber::kSampleRate, sound.size());
  };
  const auto heard = possible_speech(sound.first(sample_at(span.end)).subspan(sample_at(span.start)));
  if (!heard) return span;
  return {span.start + duration_of_samples(heard->begin), span.start + duration_of_samples(heard->end)};
}

/// Whisper was trained on sound padded to a whole window, but does as well with a few seconds of silence.
int frames_for(size_t samples) {
  constexpr int kPadding = 300, kLeast = 1000, kStep = 64;
  const int frames = std::max(static_cast<int>(samples / kMelHop) + kPadding, kLeast);
  return std::min((frames + kStep - 1) / kStep * kStep, kWindowFrames);
}

}  // namespace

/// Runs the decoder on one window, and keeps the keys and values of the tokens that it has been given.
class TokenFeeder {
 public:
  TokenFeeder(Session& decoder, std::vector<TensorView> sound)
      : decoder_(decoder), sound_(std::move(sound)), pasts_(sound_.size()) {
    if (sound_.empty() || sound_[0].shape.size() != 4) throw Error("the model is not Saccade's export of Whisper");
    width_ = sound_[0].shape[1] * sound_[0].shape[2];
    for (std::vector<float>& past : pasts_) past.reserve(width_);  // even an empty tensor needs an address
  }

  std::span<const float> feed(int64_t token) {
    std::vector<TensorInput> inputs{{{1, 1}, std::span<const int64_t>(&token, 1)},
                                    {{1, 1}, std::span<const int64_t>(&position_, 1)}};
    for (const TensorView& sound : sound_) inputs.push_back({sound.shape, sound.values});
    for (const std::vector<float>& past : pasts_) inputs.push_back({{1, position_, width_}, past});
    const std::vector<TensorView> outputs = decoder_.run(inputs);
    if (outputs.size() != pasts_.size() + 1 || outputs.back().values.size() != WhisperToken::kCount) {
      throw Error("{} is not Saccade's export of Whisper", kWhisperDecoderFile);
    }
    for (size_t i = 0; i < pasts_.size(); ++i)
      pasts_[i].insert(pasts_[i].end(), outputs[i].values.begin(), outputs[i].values.end());
    ++position_;
    return outputs.back().values;
  }

 private:
  Session& decoder_;
  std::vector<TensorView> sound_;
  std::vector<std::vector<float>> pasts_;
  int64_t width_ = 0;
  int64_t position_ = 0;
};

class Transcriber::WindowTranscriber {
 public:
  WindowTranscriber(const Model& model, int threads, InferenceClient inference, const SpeechOptions& options)
      : encoder_(model.file, options.runtime, threads, inference),
        decoder_(model.file.parent_path() / kWhisperDecoderFile, for_byte_weights(options.runtime), threads,
                 std::move(inference)),
        vocabulary_file_(model.vocabulary_file()),
        language_(language_token(options.language)) {}

  WindowTranscript decode(std::span<const float> sound, DecodingHints hints, const StopFlag* stop) const {
    hints.language = language_;
    const int frames = frames_for(sound.size());
    const std::vector<float> spectrogram = log_mel(sound, frames);
    std::vector<int64_t> positions(frames / 2);
    std::iota(positions.begin(), positions.end(), 0);
    const std::vector<TensorInput> inputs{{{1, kMelBands, frames}, spectrogram}, {{1, frames / 2}, positions}};
    WindowTranscript transcript;
    encoder_.use([&](Session& encoder) {
      decoder_.use([&](Session& decoder) {
        TokenFeeder feeder(decoder, encoder.run(inputs));
        const auto step = [&](int token) {
          return stop != nullptr && stop->requested() ? std::span<const float>() : feeder.feed(token);
        };
        transcript = decode_window(step, hints);
      });
    });
    return transcript;
  }

  const WhisperVocabulary& vocabulary() {
    const std::scoped_lock lock(reading_);
    if (!vocabulary_) vocabulary_.emplace(vocabulary_file_);
    return *vocabulary_;
  }

 private:
  TensorModel encoder_;
  TensorModel decoder_;
  Path vocabulary_file_;
  std::optional<int> language_;
  std::mutex reading_;
  std::optional<WhisperVocabulary> vocabulary_;
};

void check_language(const std::string& code) { language_token(code); }

Transcriber::Transcriber(const Model& model, int threads, InferenceClient inference, const SpeechOptions& options) {
  require_head(model, Head::kWhisper);
  windows_ = std::make_shared<WindowTranscriber>(model, threads, std::move(inference), options);
}

std::vector<Utterance> Transcriber::transcribe(const std::function<std::vector<float>(size_t)>& read,
                                               const StopFlag* stop) const {
  std::vector<Utterance> utterances;
  std::vector<float> window;
  std::optional<int> language;
  size_t passed = 0;
  bool ended = false;
  while (stop == nullptr || !stop->requested()) {
    if (!ended) {
      const std::vector<float> more = read(kWindowSamples - window.size());
      window.insert(window.end(), more.begin(), more.end());
      ended = window.size() < kWindowSamples;
    }
    if (window.empty()) break;

    const std::optional<SampleRange> range = possible_speech(window);
    size_t advance = window.size();
    if (range && range->begin > 0 && !ended) {
      advance = range->begin;  // so that the model gets a full window
    } else if (range) {
      const std::span<const float> sound = std::span(window).subspan(range->begin, range->end - range->begin);
      const DecodingHints hints{.length = duration_of_samples(sound.size()),
                                .goes_on = !ended && range->end == window.size(),
                                .earlier_language = language};
      const WindowTranscript transcript = windows_->decode(sound, hints, stop);
      const Seconds start = duration_of_samples(passed + range->begin);
      for (const auto& [loose_span, tokens, score] : transcript.phrases) {
        std::string text = spoken_words(windows_->vocabulary().spell(tokens));
        if (text.empty()) continue;
        const TimeSpan span = without_silence(loose_span, sound);
        utterances.push_back({{start + span.start, start + span.end}, std::move(text), score});
        language = transcript.language;
      }
      if (transcript.settled < hints.length)
        advance = range->begin + std::lround(transcript.settled.count() * kSampleRate);
    }
    window.erase(window.begin(), window.begin() + advance);
    passed += advance;
  }
  return utterances;
}

}  // namespace saccade::inference
