#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "saccade/base/time.h"

namespace saccade::inference {

/// The speech in one window of sound. Times count from its start.
struct WindowTranscript {
  struct Phrase {
    TimeSpan span;
    std::vector<int> tokens;
    float score = 0;  ///< The geometric mean of their probabilities.
  };
  std::vector<Phrase> phrases;
  int language = 0;   ///< Its token.
  Seconds settled{};  ///< Where the next window should start: what follows was cut off.
};

struct DecodingHints {
  Seconds length{};                     ///< Of the window, without its padding.
  bool goes_on = false;                 ///< Whether its end cuts through sound.
  std::optional<int> language;          ///< None: detect it.
  std::optional<int> earlier_language;  ///< Taken when detection is unsure.
};

/// Gives the decoder one more token, and returns the logits for the next. Nothing asks for a stop.
using DecoderStep = std::function<std::span<const float>(int token)>;

/// Decodes greedily, with timestamps. Phrases that loop or are improbable are left out.
WindowTranscript decode_window(const DecoderStep& step, const DecodingHints& hints);

}  // namespace saccade::inference
