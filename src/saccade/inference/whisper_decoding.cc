#include "saccade/inference/whisper_decoding.h"

#include <algorithm>
#include <cmath>

#include "saccade/inference/softmax.h"
#include "saccade/inference/whisper_vocabulary.h"

namespace saccade::inference {
namespace {

constexpr Seconds kTimeStep = 20ms;
constexpr Seconds kSecondHearing = 8s;    // from the start of a window in which speech was overlooked
constexpr Seconds kLeastPhrase = 700ms;   // what follows the last phrase in less is not worth decoding
constexpr int kFirstStarts = 51;          // the first phrase starts within a second, as in OpenAI's decoder
constexpr int kMostTokensInWindow = 224;  // as in training
constexpr int kEndOfLanguages = WhisperToken::kFirstLanguage + WhisperToken::kLanguages;
constexpr float kSurelyNoSpeech = 0.9F;
constexpr float kLikelyNoSpeech = 0.5F;
constexpr float kLeastPhraseScore = 0.35F;
constexpr float kLeastDoubtfulScore = 0.6F;  // where there is likely no speech

int likeliest(std::span<const float> logits, int first, int end) {
  return static_cast<int>(std::max_element(logits.begin() + first, logits.begin() + end) - logits.begin());
}

Seconds time_of_token(int token) { return (token - WhisperToken::kFirstTime) * kTimeStep; }

/// Nothing if it is unsure, as it is of music and noise.
std::optional<int> evident_language(std::span<const float> logits) {
  constexpr float kSure = 0.7F;
  const int best = likeliest(logits, WhisperToken::kFirstLanguage, kEndOfLanguages);
  const float all = log_sum_exp(logits.subspan(WhisperToken::kFirstLanguage, WhisperToken::kLanguages));
  return std::exp(logits[best] - all) >= kSure ? std::optional(best) : std::nullopt;
}

/// Whether the text ends in one run of tokens, said over and over.
bool ends_in_loop(std::span<const int> tokens) {
  constexpr size_t kLeastRepeats = 4, kLeastLength = 16;
  for (size_t period = 1; period * kLeastRepeats <= tokens.size(); ++period) {
    const size_t length = std::max(period * kLeastRepeats, kLeastLength);
    if (length > tokens.size()) break;
    const std::span<const int> tail = tokens.last(length);
    if (std::ranges::equal(tail.subspan(period), tail.first(length - period))) return true;
  }
  return false;
}

/// The tokens are phrases, each a time, text and a later time. A time that no text follows says that the phrase there
/// runs past the window.
class WindowDecoder {
 public:
  WindowDecoder(const DecoderStep& step, const DecodingHints& hints) : step_(step), hints_(hints) {}

  WindowTranscript run() {
    transcript_.settled = hints_.length;
    if (!feed(WhisperToken::kStart)) return transcript_;
    const float no_speech = probability(WhisperToken::kNoSpeech);
    const std::optional<int> evident = evident_language(logits_);
    const int guess = likeliest(logits_, WhisperToken::kFirstLanguage, kEndOfLanguages);
    transcript_.language = hints_.language.value_or(evident.value_or(hints_.earlier_language.value_or(guess)));
    if (no_speech > (evident ? kSurelyNoSpeech : kLikelyNoSpeech)) return transcript_;
    if (!feed(transcript_.language) || !feed(WhisperToken::kTranscribe)) return transcript_;
    while (read_phrase()) {
    }
    leave_cut_phrase();
    const float least = no_speech > kLikelyNoSpeech ? kLeastDoubtfulScore : kLeastPhraseScore;
    std::erase_if(transcript_.phrases,
                  [&](const WindowTranscript::Phrase& phrase) { return !(phrase.score >= least); });
    // After a long noise, the model may remark on that alone, and leave out the speech that it has noticed.
    const bool overlooked = transcript_.phrases.empty() && evident && no_speech < kLikelyNoSpeech;
    if (overlooked && hints_.length > 2 * kSecondHearing) settle_at(std::min(transcript_.settled, kSecondHearing));
    return transcript_;
  }

 private:
  bool feed(int token) {
    logits_ = ++fed_ <= kMostTokensInWindow ? step_(token) : std::span<const float>();
    return !logits_.empty();
  }

  [[nodiscard]] float probability(int token) const { return std::exp(logits_[token] - log_sum_exp(logits_)); }

  /// A time's probability is spread over its neighbours, so all times together compete with the best other token.
  [[nodiscard]] int time_or(int other, int earliest) const {
    if (earliest >= WhisperToken::kCount || log_sum_exp(logits_.subspan(earliest)) <= logits_[other]) return other;
    return likeliest(logits_, earliest, WhisperToken::kCount);
  }

  /// False once the window has no more.
  bool read_phrase() {
    const bool first = text_.empty();
    const int start = first ? likeliest(logits_, WhisperToken::kFirstTime, WhisperToken::kFirstTime + kFirstStarts)
                            : time_or(WhisperToken::kEnd, last_time_);
    if (start == WhisperToken::kEnd || time_of_token(start) >= hints_.length) return false;

    WindowTranscript::Phrase phrase{.span = {time_of_token(start), hints_.length}};
    double log_probability = 0;
    int token = start;
    while (feed(token)) {
      token = likeliest(logits_, 0, WhisperToken::kEnd + 1);
      if (!phrase.tokens.empty()) token = time_or(token, start + 1);
      if (token >= WhisperToken::kEnd) break;
      log_probability += std::log(probability(token));
      phrase.tokens.push_back(token);
      text_.push_back(token);
      if (ends_in_loop(text_)) return leave_loop(phrase);
    }
    const bool closed = !logits_.empty() && token > WhisperToken::kEnd;
    if (!closed && !first) return settle_at(time_of_token(last_time_));
    if (phrase.tokens.empty()) return false;

    if (closed) phrase.span.end = std::min(time_of_token(token), hints_.length);
    phrase.score = static_cast<float>(std::exp(log_probability / phrase.tokens.size()));
    const bool phrase_reaches_end = phrase.span.end > hints_.length - kLeastPhrase;
    transcript_.phrases.push_back(std::move(phrase));
    last_time_ = token;
    if (phrase_reaches_end) return false;
    return closed && (feed(token) || settle_at(time_of_token(token)));
  }

  /// Earlier phrases that are only turns of the loop go too. A fresh window rarely falls into the same one.
  bool leave_loop(const WindowTranscript::Phrase& looping) {
    std::vector<WindowTranscript::Phrase>& phrases = transcript_.phrases;
    if (phrases.empty()) return false;
    const std::vector<int> last = phrases.back().tokens;
    const auto is_turn = [&](const WindowTranscript::Phrase& phrase) { return phrase.tokens == last; };
    if (std::ranges::count_if(phrases, is_turn) > 1) std::erase_if(phrases, is_turn);
    return settle_at(looping.span.start);
  }

  /// A word that the window's end cuts in two is heard whole in the next.
  void leave_cut_phrase() {
    if (!hints_.goes_on || transcript_.phrases.empty() || transcript_.settled < hints_.length) return;
    const TimeSpan last = transcript_.phrases.back().span;
    if (last.end < hints_.length - 1s) {
      settle_at(std::max(last.end, hints_.length / 2));
    } else if (last.start > hints_.length / 2) {
      transcript_.phrases.pop_back();
      settle_at(last.start);
    }
  }

  bool settle_at(Seconds time) {
    constexpr Seconds kLeastAdvance = 2s;
    transcript_.settled = std::min(std::max(time, kLeastAdvance), hints_.length);
    return false;
  }

  const DecoderStep& step_;
  const DecodingHints& hints_;
  WindowTranscript transcript_;
  std::span<const float> logits_;
  std::vector<int> text_;  ///< Of all phrases.
  int last_time_ = WhisperToken::kFirstTime;
  int fed_ = 0;
};

}  // namespace

WindowTranscript decode_window(const DecoderStep& step, const DecodingHints& hints) {
  return WindowDecoder(step, hints).run();
}

}  // namespace saccade::inference
