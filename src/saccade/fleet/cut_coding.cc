#include "saccade/fleet/cut_coding.h"

#include <algorithm>

namespace saccade::fleet {
namespace {

using inference::CutCode;

/// The chance of a 1, which follows the bits quickly at first and then steadily.
class BitOdds {
 public:
  /// Where to divide the range: 1 takes all up to this.
  [[nodiscard]] uint32_t middle(uint32_t low, uint32_t high) const {
    return low + static_cast<uint32_t>(uint64_t{high - low} * chance_ >> 16U);
  }
  void learn(bool bit) {
    constexpr int kLongestMemory = 200;  // bits; a picture's parts differ
    constexpr int kSurest = 65'400, kLeastSure = 136;
    chance_ += ((bit ? kSurest : kLeastSure) - chance_) / seen_;
    seen_ = std::min(seen_ + 1, kLongestMemory);
  }

 private:
  int chance_ = 32'768;  ///< Of 65,536.
  int seen_ = 2;
};

/// Both ends narrow the same range, and move a byte whenever its bounds agree on the first.
class RangeCoder {
 public:
  RangeCoder() = default;
  explicit RangeCoder(std::string_view bytes) : decoding_(true), rest_(bytes) {
    for (int byte = 0; byte < 4; ++byte) take_byte();
  }

  /// Writes `bit`, or reads one in its place.
  bool code(BitOdds& odds, bool bit) {
    const uint32_t middle = odds.middle(low_, high_);
    if (decoding_) bit = read_ <= middle;
    (bit ? high_ : low_) = bit ? middle : middle + 1;
    odds.learn(bit);
    while ((low_ ^ high_) >> 24U == 0) {
      decoding_ ? take_byte() : written_.push_back(static_cast<char>(low_ >> 24U));
      low_ <<= 8U;
      high_ = high_ << 8U | 0xFFU;
    }
    return bit;
  }

  /// A reader takes zeros for what follows.
  std::string finish() { return std::move(written_) + static_cast<char>(high_ >> 24U); }

 private:
  void take_byte() {
    read_ = read_ << 8U | (rest_.empty() ? 0U : static_cast<uint8_t>(rest_.front()));
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
  }

  bool decoding_ = false;
  uint32_t low_ = 0, high_ = ~0U, read_ = 0;
  std::string written_;
  std::string_view rest_;
};

/// Each cell says whether it has anything. Each of its values is then a flag for zero, a sign, and a count in unary.
void code_cells(RangeCoder& coder, CutCode& code) {
  constexpr int kLeanings = 5, kSteps = 3;
  struct ValueOdds {
    BitOdds nonzero, negative;
    std::array<BitOdds, kSteps> larger;
  };
  std::array<BitOdds, 3> cell_odds;
  std::array<std::array<ValueOdds, kLeanings>, CutCode::kChannels> value_odds;
  using Cell = std::span<const int8_t, CutCode::kChannels>;
  constexpr std::array<int8_t, CutCode::kChannels> kBlank{};
  const auto has_any = [&](Cell cell) { return !std::ranges::equal(cell, kBlank); };

  const size_t row = static_cast<size_t>(code.size.width) / inference::kCutShrink * CutCode::kChannels;
  for (size_t at = 0; at < code.values.size(); at += CutCode::kChannels) {
    const auto cell = std::span(code.values).subspan(at).first<CutCode::kChannels>();
    const Cell left(at % row > 0 ? &code.values[at - CutCode::kChannels] : kBlank.data(), CutCode::kChannels);
    const Cell above(at >= row ? &code.values[at - row] : kBlank.data(), CutCode::kChannels);
    if (!coder.code(cell_odds[(has_any(left) ? 1 : 0) + (has_any(above) ? 1 : 0)], has_any(cell))) continue;
    for (size_t channel = 0; int8_t& value : cell) {
      const int leaning = std::clamp(left[channel] + above[channel], -kLeanings / 2, kLeanings / 2);
      ValueOdds& odds = value_odds[channel++][leaning + kLeanings / 2];
      if (!coder.code(odds.nonzero, value != 0)) continue;
      const bool negative = coder.code(odds.negative, value < 0);
      int size = 1;
      while (size < CutCode::kLargest && coder.code(odds.larger[std::min(size, kSteps) - 1], std::abs(value) > size))
        ++size;
      value = static_cast<int8_t>(negative ? -size : size);
    }
  }
}

}  // namespace

std::string encode_cut(CutCode code) {
  RangeCoder coder;
  code_cells(coder, code);
  return coder.finish();
}

CutCode decode_cut(std::string_view bytes, Size size) {
  CutCode code{size,
               std::vector<int8_t>(size.area() / inference::kCutShrink / inference::kCutShrink * CutCode::kChannels)};
  RangeCoder coder(bytes);
  code_cells(coder, code);
  return code;
}

}  // namespace saccade::fleet
