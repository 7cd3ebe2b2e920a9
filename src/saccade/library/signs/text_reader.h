#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "saccade/base/frame.h"
#include "saccade/base/stop.h"

namespace saccade::signs {

/// A line of text.
struct RecognisedText {
  std::string text;  ///< In UTF-8, with one space between words.
  Box box;
  float score = 0;  ///< From 0 to 1.
};

struct TextOptions {
  std::string languages = "eng";  ///< Tesseract's, such as "eng+deu".
  int lines = 720;                ///< Frames are looked at with at most this shorter side.
  double confidence = 0.6;        ///< The least score of a word.
};

class Tesseract;

/// Reads upright text: finds the lines, cleans them of their background, and gives only those to Tesseract.
class TextReader {
 public:
  /// Throws if an option is out of range, or if Tesseract or a language is missing.
  explicit TextReader(const TextOptions& options);

  /// For each frame of one video, its lines in reading order. After a stop, the remaining frames have none.
  /// A frame that is `unchanged` is passed over if the one before had no text. Several threads may call it at once.
  [[nodiscard]] std::vector<std::vector<RecognisedText>> read(std::span<const Frame> frames,
                                                              const StopFlag* stop = nullptr,
                                                              const std::function<bool(size_t)>& unchanged = {}) const;

  /// Tesseract's, such as "5.5.1".
  [[nodiscard]] std::string version() const;

 private:
  TextOptions options_;
  std::shared_ptr<Tesseract> tesseract_;
};

}  // namespace saccade::signs
