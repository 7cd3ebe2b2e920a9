#include "saccade/inference/text_embedder.h"

#include <nlohmann/json.hpp>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/inference/siglip_export.h"

namespace saccade::inference {

UnigramPieces::UnigramPieces(std::string_view json) try {
  const nlohmann::json file = nlohmann::json::parse(json);
  for (int64_t token = 0; const nlohmann::json& entry : file.at("model").at("vocab"))
    pieces_[entry.at(0)] = {token++, entry.at(1)};
} catch (const nlohmann::json::exception& error) {
  throw Error("its tokenizer.json holds no unigram vocabulary: {}", error.what());
}

std::vector<int64_t> UnigramPieces::encode(std::string_view text) const {
  constexpr size_t kLongestPiece = 48;
  constexpr double kLeftOut = -100;  // far less likely than any piece
  std::string plain = lower(text);
  std::erase_if(plain, [](unsigned char letter) { return std::ispunct(letter) != 0; });
  std::vector<int64_t> tokens;
  for (const std::string_view bare : split(plain, " \t\r\n")) {
    if (bare.empty()) continue;
    const std::string word = "▁" + std::string(bare);
    struct Step {
      double total = -HUGE_VAL;
      size_t end = 0;
      std::optional<int64_t> token;
    };
    std::vector<Step> best(word.size() + 1, {0});  // for the rest of the word from each byte
    for (size_t start = word.size(); start-- > 0;) {
      best[start] = {best[start + 1].total + kLeftOut, start + 1};
      for (size_t end = start + 1; end <= std::min(word.size(), start + kLongestPiece); ++end) {
        const auto piece = pieces_.find(word.substr(start, end - start));
        if (piece != pieces_.end() && piece->second.log_probability + best[end].total > best[start].total)
          best[start] = {piece->second.log_probability + best[end].total, end, piece->second.token};
      }
    }
    for (size_t at = 0; at < word.size(); at = best[at].end) {
      if (const std::optional<int64_t> token = best[at].token) tokens.push_back(*token);
    }
  }
  return tokens;
}

TextEmbedder::TextEmbedder(const Model& model, int threads)
    : pieces_(read_file(model.vocabulary_file(), size_t{64} << 20U)),
      tower_(model.file.parent_path() / kSiglipTextFile, for_byte_weights({RuntimeOptions::Kind::kOnnxRuntime}),
             threads, {}) {}

std::vector<float> TextEmbedder::embed(std::string_view text) const {
  constexpr int64_t kEndOfText = 1;  // it pads too
  std::vector<int64_t> tokens = pieces_.encode(text);
  tokens.resize(kSiglipTokens, kEndOfText);
  tokens.back() = kEndOfText;
  std::vector<float> vector;
  tower_.use([&](Session& session) {
    const std::vector<TensorInput> inputs{{{1, kSiglipTokens}, tokens}};
    const std::span<const float> values = session.run(inputs).at(0).values;
    vector.assign(values.begin(), values.end());
  });
  const float length = std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 1e-12F));
  for (float& value : vector) value /= length;
  return vector;
}

}  // namespace saccade::inference
