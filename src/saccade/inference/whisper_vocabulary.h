#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "saccade/base/files.h"

namespace saccade::inference {

/// The tokens of the multilingual Whispers before large-v3. Those below kEnd are text.
struct WhisperToken {
  static constexpr int kEnd = 50257;
  static constexpr int kStart = 50258;
  static constexpr int kFirstLanguage = 50259;
  static constexpr int kLanguages = 99;
  static constexpr int kTranscribe = 50359;
  static constexpr int kNoSpeech = 50362;
  static constexpr int kFirstTime = 50364;  ///< The window's start. Each further token is 20 ms later.
  static constexpr int kCount = 51865;
};

/// Nothing for an empty code. Throws UsageError for an unknown one.
std::optional<int> language_token(const std::string& code);

class WhisperVocabulary {
 public:
  /// Reads a vocab.json.
  explicit WhisperVocabulary(const Path& file);

  /// The bytes that text tokens stand for, which need not be whole characters.
  [[nodiscard]] std::string spell(std::span<const int> tokens) const;

 private:
  std::vector<std::string> pieces_;
};

/// Valid UTF-8 with single spaces, and without remarks such as "[Music]". Empty if no word is left.
std::string spoken_words(const std::string& bytes);

}  // namespace saccade::inference
