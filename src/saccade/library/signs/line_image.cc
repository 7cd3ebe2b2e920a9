#include "saccade/library/signs/line_image.h"

#include <numeric>

#include "saccade/image/components.h"
#include "saccade/image/image_ops.h"

namespace saccade::signs {
namespace {

/// Light letters, which are the pixels at or above `level`.
struct LineCrop {
  Image<uint8_t> pixels;
  int level = 0;
};

Image<uint8_t> cut(const Image<uint8_t>& channel, const Box& box) {
  return channel.block(std::lround(box.top), std::lround(box.left), box.size().height, box.size().width);
}

LineCrop by_level(const Channels& channels, const TextLine& line, const Box& box) {
  LineCrop crop{cut(channels[line.channel], box), line.light ? line.level : 256 - line.level};
  if (!line.light)
    for (uint8_t& pixel : pixels_of(crop.pixels)) pixel = 255 - pixel;
  return crop;
}

/// Marks with 1 the pixels at or above the level that are not connected to the border.
Image<uint8_t> letters_of(const LineCrop& crop) {
  Image<uint8_t> letters = crop.pixels;
  for (uint8_t& pixel : pixels_of(letters)) pixel = pixel >= crop.level ? 1 : 0;
  image::clear_border(letters);
  return letters;
}

/// The value that `share` of the chosen pixels are at or below.
template <class Choice>
int quantile_of(const Image<uint8_t>& pixels, double share, const Choice& chosen) {
  std::array<int, 256> counts{};
  for (ptrdiff_t i = 0; i < pixels.size(); ++i) counts[pixels(i)] += chosen(i) ? 1 : 0;
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return static_cast<int>(std::ranges::lower_bound(counts, share * counts.back()) - counts.begin());
}

LineCrop by_colour(const Channels& channels, const TextLine& line, const Box& box) {
  const LineCrop rough = by_level(channels, line, box);
  const Image<uint8_t> letters = letters_of(rough);
  const int core = quantile_of(rough.pixels, 0.4, [&](ptrdiff_t i) { return letters(i) != 0; });
  Image<uint8_t> likeness = Image<uint8_t>::Constant(letters.rows(), letters.cols(), 255);
  for (const Image<uint8_t>& channel : channels) {
    const Image<uint8_t> pixels = cut(channel, box);
    const int own = quantile_of(pixels, 0.5, [&](ptrdiff_t i) { return letters(i) != 0 && rough.pixels(i) >= core; });
    for (ptrdiff_t i = 0; i < pixels.size(); ++i) likeness(i) = std::max(likeness(i) - std::abs(pixels(i) - own), 0);
  }
  const int level = quantile_of(likeness, 0.3, [&](ptrdiff_t i) { return letters(i) != 0; });
  return {std::move(likeness), std::min(level, 255 - 12)};
}

}  // namespace

Image<uint8_t> cleaned_line(const Channels& channels, const TextLine& line, Segmentation segmentation) {
  const double above = std::ceil(0.25 * line.box.height());
  const double beside = std::ceil((segmentation == Segmentation::kLevel ? 0.6 : 1.5) * line.box.height());
  const Box box =
      intersection({line.box.left - beside, line.box.top - above, line.box.right + beside, line.box.bottom + above},
                   Box::of(size_of(channels[0])));
  const LineCrop crop =
      segmentation == Segmentation::kLevel ? by_level(channels, line, box) : by_colour(channels, line, box);
  const auto& [pixels, level] = crop;
  const Image<uint8_t> letters = letters_of(crop);
  const float full = std::max(quantile_of(pixels, 0.7, [&](ptrdiff_t i) { return letters(i) != 0; }), level + 1);
  const float background = quantile_of(pixels, 0.5, [&](ptrdiff_t i) { return pixels(i) < level; });
  const float none = std::max(background, level - 1.5F * (full - level));
  std::array<uint8_t, 256> shades{};
  for (int value = 0; value < 256; ++value) shades[value] = 255 * std::clamp((full - value) / (full - none), 0.F, 1.F);

  // The letters' soft rims are kept: Tesseract reads small print far better with them.
  const auto [width, height] = size_of(pixels);
  Image<uint8_t> cleaned = Image<uint8_t>::Constant(height, width, 255);
  for (int y = 1; y + 1 < height; ++y) {
    for (int x = 1; x + 1 < width; ++x) {
      if (letters(y, x) == 0) continue;
      for (int row = y - 1; row <= y + 1; ++row)
        for (int column = x - 1; column <= x + 1; ++column) cleaned(row, column) = shades[pixels(row, column)];
    }
  }
  return cleaned;
}

Image<uint8_t> scaled_for_ocr(const Image<uint8_t>& cleaned) {
  constexpr int kHeight = 36, kMargin = 6;
  const Plane plane{cleaned.data(), cleaned.cols(), size_of(cleaned)};
  const Size size = scaled(plane.size, 1.0 * kHeight / plane.size.height);
  const Image<uint32_t> pixels = image::rendered({.planes = {plane, plane, plane}, .size = plane.size}, size);
  Image<uint8_t> page = filled<uint8_t>({size.width + 2 * kMargin, size.height + 2 * kMargin}, 255);
  page.block(kMargin, kMargin, size.height, size.width) = image::luma_of(pixels);
  return page;
}

bool looks_the_same(const Image<uint8_t>& a, const Image<uint8_t>& b) {
  if (size_of(a) != size_of(b)) return false;
  ptrdiff_t changed = 0;
  for (ptrdiff_t i = 0; i < a.size(); ++i) changed += std::abs(a(i) - b(i)) > 110 ? 1 : 0;
  return changed <= a.rows() * a.rows() / 400;
}

}  // namespace saccade::signs
