#include "saccade/shots/frame_signature.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

// Loops here have fixed counts and small integers, which is what compilers vectorise unasked.
namespace saccade::shots {
namespace {

constexpr int kWidth = FrameSignature::kWidth;
constexpr int kHeight = FrameSignature::kHeight;

/// The darkest and brightest of each row, or of each column.
template <size_t kCount>
struct Lines {
  std::array<uint8_t, kCount> least, most;

  /// The first, and one past the last, that are not border: flat and like the outermost, which must match if both are.
  [[nodiscard]] std::pair<int, int> inside_border() const {
    constexpr int kLast = kCount - 1;
    const int flat = (std::ranges::max(most) - std::ranges::min(least)) / 40;
    const auto alike = [&](int a, int b) { return std::max(most[a], most[b]) - std::min(least[a], least[b]) <= flat; };
    int first = 0;
    int last = kLast;
    while (first <= kLast && alike(0, first)) ++first;
    while (last >= 0 && alike(kLast, last)) --last;
    if (4 * (last - first) < kLast || (first > 0 && last < kLast && !alike(0, kLast))) return {0, kCount};
    // The line beside a border is half border.
    return {first > 0 ? first + 1 : 0, last < kLast ? last : kCount};
  }
};

FrameSignature::Window inside_borders(const FrameSignature::Luma& luma) {
  Lines<kWidth> columns{};
  Lines<kHeight> rows{};
  columns.least.fill(255);
  for (int y = 0; y < kHeight; ++y) {
    uint8_t least = 255;
    uint8_t most = 0;
    for (int x = 0; x < kWidth; ++x) {
      const uint8_t value = luma(y, x);
      columns.least[x] = columns.least[x] < value ? columns.least[x] : value;
      columns.most[x] = columns.most[x] > value ? columns.most[x] : value;
      least = least < value ? least : value;
      most = most > value ? most : value;
    }
    rows.least[y] = least;
    rows.most[y] = most;
  }
  const auto [left, right] = columns.inside_border();
  const auto [top, bottom] = rows.inside_border();
  return {left, top, right, bottom};
}

struct Exposure {
  float mean, deviation;
};

Exposure exposure_of(const FrameSignature& signature, const FrameSignature::Window& window) {
  std::array<int32_t, kWidth> sums{};
  std::array<int32_t, kWidth> squares{};
  for (int y = window.top; y < window.bottom; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      const uint16_t value = signature.luma(y, x);
      sums[x] += value;
      squares[x] += static_cast<uint16_t>(value * value);
    }
  }
  double sum = 0;
  double square = 0;
  for (int x = window.left; x < window.right; ++x) {
    sum += sums[x];
    square += squares[x];
  }
  const int area = window.area();
  const double mean = sum / area;
  return {static_cast<float>(mean), static_cast<float>(std::sqrt(std::max(square / area - mean * mean, 0.0)))};
}

template <size_t kCount>
int differences(const uint8_t* a, const uint8_t* b) {
  int sum = 0;
#pragma GCC unroll 12
  for (size_t i = 0; i < kCount; ++i) sum += std::abs(a[i] - b[i]);
  return sum;
}

constexpr int kReachX = 8;
constexpr int kReachY = 5;
constexpr int kPaddedWidth = kWidth + 2 * kReachX;
constexpr float kUnit = 32;  // one standard deviation, once levelled
using Padded = std::array<uint8_t, kPaddedWidth*(kHeight + 2 * kReachY)>;

/// The window stretched over the whole signature, at a standard exposure, with its edges repeated outward.
Padded levelled(const FrameSignature& signature, const FrameSignature::Window& window) {
  constexpr float kNoise = 3;
  const auto [mean, deviation] = exposure_of(signature, window);
  std::array<uint8_t, 256> levels{};
  for (int value = 0; value < 256; ++value)
    levels[value] = static_cast<uint8_t>(std::clamp(128 + (value - mean) * kUnit / (deviation + kNoise), 0.0F, 255.0F));
  std::array<int, kPaddedWidth> columns{};
  for (int x = 0; x < kPaddedWidth; ++x)
    columns[x] = window.left + std::clamp(x - kReachX, 0, kWidth - 1) * (window.right - window.left) / kWidth;
  Padded padded{};
  for (int y = 0; y < kHeight + 2 * kReachY; ++y) {
    const int row = window.top + std::clamp(y - kReachY, 0, kHeight - 1) * (window.bottom - window.top) / kHeight;
    for (int x = 0; x < kPaddedWidth; ++x) padded[y * kPaddedWidth + x] = levels[signature.luma(row, columns[x])];
  }
  return padded;
}

/// The mean difference of each block of `from` from its best match in `in`.
float unmatched(const Padded& from, const Padded& in) {
  constexpr int kBlockWidth = 16;
  constexpr int kBlockHeight = 12;
  constexpr int kBlockArea = kBlockWidth * kBlockHeight;
  constexpr int kRows = kHeight + 2 * kReachY;
  // In a strip as wide as a block, any block is one run of bytes.
  const auto strip = [](const Padded& padded, int left) {
    std::array<uint8_t, kRows * kBlockWidth> rows;
    for (int y = 0; y < kRows; ++y) std::memcpy(&rows[y * kBlockWidth], &padded[y * kPaddedWidth + left], kBlockWidth);
    return rows;
  };
  int total = 0;
  for (int left = 0; left < kWidth; left += kBlockWidth) {
    const auto blocks = strip(from, left + kReachX);
    std::array<int, kHeight / kBlockHeight> least;
    least.fill(INT32_MAX);
    for (int x = left; x <= left + 2 * kReachX; ++x) {
      const auto others = strip(in, x);
      for (int top = 0; top < kHeight; top += kBlockHeight) {
        int& best = least[top / kBlockHeight];
        for (int y = top; y <= top + 2 * kReachY; ++y)
          best =
              std::min(best, differences<kBlockArea>(&blocks[(top + kReachY) * kBlockWidth], &others[y * kBlockWidth]));
      }
    }
    for (const int best : least) total += best;
  }
  return total / (kUnit * FrameSignature::kArea);
}

}  // namespace

FrameSignature FrameSignature::of(std::span<const uint32_t> pixels) {
  FrameSignature signature;
  std::array<uint32_t, kArea> own;  // so that the compiler need not fear an overlap
  std::ranges::copy(pixels, own.begin());
  for (int i = 0; i < kArea; ++i)
    signature.luma(i) = ((own[i] & 255U) + 5 * (own[i] >> 8U & 255U) + 2 * (own[i] >> 16U & 255U)) / 8;
  uint8_t* cell = signature.layout.data();
  for (int top = 0; top < kHeight; top += kCell) {
    std::array<uint32_t, kWidth> blue_and_red{};
    std::array<uint32_t, kWidth> green{};
    for (int y = top; y < top + kCell; ++y) {
      for (int x = 0; x < kWidth; ++x) {
        blue_and_red[x] += own[y * kWidth + x] & 0xFF00FFU;
        green[x] += own[y * kWidth + x] & 0xFF00U;
      }
    }
    for (int x = 0; x < kWidth; x += kCell) {
      const uint32_t both = blue_and_red[x] + blue_and_red[x + 1] + blue_and_red[x + 2] + blue_and_red[x + 3];
      *cell++ = both >> 4U;
      *cell++ = (green[x] + green[x + 1] + green[x + 2] + green[x + 3]) >> 12U;
      *cell++ = both >> 20U;
    }
  }
  signature.picture = inside_borders(signature.luma);
  const Exposure exposure = exposure_of(signature, signature.picture);
  signature.brightness = exposure.mean;
  signature.contrast = exposure.deviation;
  int steps = 0;
  for (int i = 0; i < kArea - kWidth; ++i) {
    const auto across = static_cast<int16_t>(signature.luma(i) - signature.luma(i + 1));
    const auto down = static_cast<int16_t>(signature.luma(i) - signature.luma(i + kWidth));
    steps += across * across + down * down;
  }
  signature.detail = static_cast<float>(steps) / kArea;
  return signature;
}

FrameSignature FrameSignature::within(const Window& window) const {
  FrameSignature part = *this;
  part.picture = window;
  const Exposure exposure = exposure_of(part, window);
  part.brightness = exposure.mean;
  part.contrast = exposure.deviation;
  return part;
}

FrameSignature::Window common_window(const FrameSignature& a, const FrameSignature& b) {
  return {std::min(a.picture.left, b.picture.left), std::min(a.picture.top, b.picture.top),
          std::max(a.picture.right, b.picture.right), std::max(a.picture.bottom, b.picture.bottom)};
}

float change(const FrameSignature& a, const FrameSignature& b) {
  constexpr size_t kLayout = sizeof a.layout;
  const FrameSignature::Window window = common_window(a, b);
  const int most =
      std::max(differences<FrameSignature::kArea>(a.luma.data(), b.luma.data()),
               differences<kLayout>(a.layout.data(), b.layout.data()) * FrameSignature::kArea / int{kLayout});
  return 1.0F * most / window.area();
}

std::array<Ridge, 2> ridges(const FrameSignature& a, const FrameSignature& b) {
  std::array<uint16_t, kWidth> columns{};
  std::array<uint16_t, kHeight> rows{};
  for (int y = 0; y < kHeight; ++y) {
    const uint8_t *first = &a.luma(y, 0), *second = &b.luma(y, 0);
    for (int x = 0; x < kWidth; ++x) {
      const uint8_t one = first[x], other = second[x];
      const uint8_t most = one > other ? one : other, least = one < other ? one : other;
      columns[x] += static_cast<uint8_t>(most - least);
    }
    rows[y] = differences<kWidth>(first, second);
  }
  const auto ridge_of = [](const auto& sums) {
    constexpr float kNoise = FrameSignature::kArea / 2.0F;
    const auto most = std::ranges::max_element(sums);
    return Ridge{(most - sums.begin() + 0.5F) / sums.size(),
                 *most * sums.size() / std::accumulate(sums.begin(), sums.end(), kNoise)};
  };
  return {ridge_of(columns), ridge_of(rows)};
}

float mismatch(const FrameSignature& a, const FrameSignature& b) {
  constexpr float kOtherColour = 24;
  if (a.blank() && b.blank()) return std::min(change(a, b) / kOtherColour, 1.0F);
  const FrameSignature::Window window = common_window(a, b);
  const Padded first = levelled(a, window);
  const Padded second = levelled(b, window);
  return (unmatched(first, second) + unmatched(second, first)) / 2;
}

float static_share(const FrameSignature& a, const FrameSignature& b) {
  constexpr int kSide = 6;
  constexpr int kPatterned = 8 * kSide * kSide;
  constexpr double kSameCorrelation = 0.8;
  const FrameSignature::Window window = common_window(a, b);
  int patterned = 0;
  int unchanged = 0;
  for (int top = window.top; top + kSide <= window.bottom; top += kSide) {
    for (int left = window.left; left + kSide <= window.right; left += kSide) {
      int first = 0, second = 0, both = 0;
      for (int y = top; y < top + kSide - 1; ++y) {
        for (int at = y * kWidth + left; at < y * kWidth + left + kSide - 1; ++at) {
          for (const int next : {at + 1, at + kWidth}) {
            const int own = a.luma(next) - a.luma(at);
            const int other = b.luma(next) - b.luma(at);
            first += own * own;
            second += other * other;
            both += own * other;
          }
        }
      }
      if (std::max(first, second) < kPatterned) continue;
      ++patterned;
      unchanged += both > kSameCorrelation * std::sqrt(1.0 * first * second) ? 1 : 0;
    }
  }
  return static_cast<float>(unchanged) / (patterned + 2);
}

}  // namespace saccade::shots
