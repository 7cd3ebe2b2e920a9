#include "saccade/library/signs/ink.h"

#include <numeric>

#include "saccade/image/frame_scaler.h"

namespace saccade::signs {
namespace {

/// Light letters, which are the pixels at or above `level`.
struct Cutting {
  Bytes pixels;
  int level = 0;
};

Bytes cut(const Bytes& channel, const Box& box) {
  return channel.block(std::lround(box.top), std::lround(box.left), box.size().height, box.size().width);
}

Cutting by_level(const Channels& channels, const TextLine& line, const Box& box) {
  Cutting cutting{cut(channels[line.channel], box), line.light ? line.level : 256 - line.level};
  if (!line.light)
    for (uint8_t& pixel : samples_of(cutting.pixels)) pixel = 255 - pixel;
  return cutting;
}

/// Marks with 1 the pixels at or above the level that are not connected to the border.
Bytes letters_of(const Cutting& cutting) {
  const auto [width, height] = size_of(cutting.pixels);
  Bytes letters = cutting.pixels;
  for (uint8_t& pixel : samples_of(letters)) pixel = pixel >= cutting.level ? 1 : 0;
  std::vector<std::array<int, 2>> pending;
  const auto wipe = [&](int x, int y) {
    if (x < 0 || y < 0 || x >= width || y >= height || letters(y, x) == 0) return;
    letters(y, x) = 0;
    pending.push_back({x, y});
  };
  for (int x = 0; x < width; ++x) wipe(x, 0), wipe(x, height - 1);
  for (int y = 0; y < height; ++y) wipe(0, y), wipe(width - 1, y);
  while (!pending.empty()) {
    const auto [x, y] = pending.back();
    pending.pop_back();
    wipe(x - 1, y), wipe(x + 1, y), wipe(x, y - 1), wipe(x, y + 1);
  }
  return letters;
}

/// The value that `share` of the chosen pixels are at or below.
template <class Choice>
int quantile_of(const Bytes& pixels, double share, const Choice& chosen) {
  std::array<int, 256> counts{};
  for (ptrdiff_t i = 0; i < pixels.size(); ++i) counts[pixels(i)] += chosen(i) ? 1 : 0;
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return static_cast<int>(std::ranges::lower_bound(counts, share * counts.back()) - counts.begin());
}

Cutting by_colour(const Channels& channels, const TextLine& line, const Box& box) {
  const Cutting rough = by_level(channels, line, box);
  const Bytes letters = letters_of(rough);
  const int core = quantile_of(rough.pixels, 0.4, [&](ptrdiff_t i) { return letters(i) != 0; });
  Bytes likeness = Bytes::Constant(letters.rows(), letters.cols(), 255);
  for (const Bytes& channel : channels) {
    const Bytes pixels = cut(channel, box);
    const int own = quantile_of(pixels, 0.5, [&](ptrdiff_t i) { return letters(i) != 0 && rough.pixels(i) >= core; });
    for (ptrdiff_t i = 0; i < pixels.size(); ++i) likeness(i) = std::max(likeness(i) - std::abs(pixels(i) - own), 0);
  }
  const int level = quantile_of(likeness, 0.3, [&](ptrdiff_t i) { return letters(i) != 0; });
  return {std::move(likeness), std::min(level, 255 - 12)};
}

}  // namespace

Bytes ink_of(const Channels& channels, const TextLine& line, Key key) {
  const double above = std::ceil(0.25 * line.box.height());
  const double beside = std::ceil((key == Key::kLevel ? 0.6 : 1.5) * line.box.height());
  const Box box =
      intersection({line.box.left - beside, line.box.top - above, line.box.right + beside, line.box.bottom + above},
                   Box::of(size_of(channels[0])));
  const Cutting cutting = key == Key::kLevel ? by_level(channels, line, box) : by_colour(channels, line, box);
  const auto& [pixels, level] = cutting;
  const Bytes letters = letters_of(cutting);
  const float full = std::max(quantile_of(pixels, 0.7, [&](ptrdiff_t i) { return letters(i) != 0; }), level + 1);
  const float paper = quantile_of(pixels, 0.5, [&](ptrdiff_t i) { return pixels(i) < level; });
  const float none = std::max(paper, level - 1.5F * (full - level));
  std::array<uint8_t, 256> shades{};
  for (int value = 0; value < 256; ++value) shades[value] = 255 * std::clamp((full - value) / (full - none), 0.F, 1.F);

  // The letters' soft rims are kept: Tesseract reads small print far better with them.
  const auto [width, height] = size_of(pixels);
  Bytes ink = Bytes::Constant(height, width, 255);
  for (int y = 1; y + 1 < height; ++y) {
    for (int x = 1; x + 1 < width; ++x) {
      if (letters(y, x) == 0) continue;
      for (int row = y - 1; row <= y + 1; ++row)
        for (int column = x - 1; column <= x + 1; ++column) ink(row, column) = shades[pixels(row, column)];
    }
  }
  return ink;
}

Bytes typeset(const Bytes& ink) {
  constexpr int kHeight = 36, kMargin = 6;
  const Plane plane{ink.data(), ink.cols(), size_of(ink)};
  const Size size = scaled(plane.size, 1.0 * kHeight / plane.size.height);
  std::vector<uint32_t> pixels(size.area());
  image::FrameScaler().render({.planes = {plane, plane, plane}, .size = plane.size}, size, pixels);
  Bytes page = Bytes::Constant(size.height + 2 * kMargin, size.width + 2 * kMargin, 255);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) page(kMargin + y, kMargin + x) = pixels[y * size.width + x] & 255;
  return page;
}

bool looks_the_same(const Bytes& a, const Bytes& b) {
  if (size_of(a) != size_of(b)) return false;
  ptrdiff_t changed = 0;
  for (ptrdiff_t i = 0; i < a.size(); ++i) changed += std::abs(a(i) - b(i)) > 110 ? 1 : 0;
  return changed <= a.rows() * a.rows() / 400;
}

}  // namespace saccade::signs
