#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "saccade/base/files.h"
#include "saccade/image/image.h"
#include "saccade/library/signs/text_reader.h"

namespace saccade::signs {

/// Tesseract's line recogniser, on the calling thread and silent. Several threads may use it at once.
class Tesseract {
 public:
  /// Loads the library, but no model yet. Throws if it or a language is missing.
  explicit Tesseract(std::string languages);

  /// The words of one line, dark on light.
  std::vector<RecognisedText> words_in(const Image<uint8_t>& line);
  static std::string version();

 private:
  using Engine = std::shared_ptr<void>;
  Engine take_engine();

  std::string languages_;
  Path models_;
  std::mutex mutex_;
  std::vector<Engine> idle_;
};

}  // namespace saccade::signs
