#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "saccade/base/files.h"

namespace saccade::inference {

struct Word {
  std::string_view text;
  bool is_punctuation = false;
};

/// As BERT splits text: at spaces, and around each punctuation mark and ideograph. Bytes that are not UTF-8 count as
/// spaces.
std::vector<Word> split_words(std::string_view line);

/// A WordPiece vocabulary (Wu et al., 2016), in which common words come first.
class WordPieces {
 public:
  /// Reads a vocab.txt.
  explicit WordPieces(const Path& file);

  [[nodiscard]] std::optional<int64_t> find(const std::string& piece) const;
  /// The longest pieces that fit, from the left; or the unknown token.
  [[nodiscard]] std::vector<int64_t> encode(const std::string& word) const;

  [[nodiscard]] int64_t opening() const { return tokens_.at("[CLS]"); }
  [[nodiscard]] int64_t closing() const { return tokens_.at("[SEP]"); }

 private:
  std::unordered_map<std::string, int64_t> tokens_;
};

}  // namespace saccade::inference
