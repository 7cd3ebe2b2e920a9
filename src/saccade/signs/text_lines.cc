#include "saccade/signs/text_lines.h"

#include "saccade/kernels/frame_scaler.h"
#include "saccade/signs/blobs.h"

namespace saccade::signs {
namespace {

constexpr int kLevelStep = 20;
constexpr int kLeastLetterHeight = 5;
constexpr int kLeastContrast = 22;

/// Or several letters that have run together.
bool may_be_letter(const Blob& blob) {
  return blob.contrast >= 2 * kLeastContrast * blob.runs && blob.width() <= 12 * blob.height() &&
         blob.area * 10 >= blob.width() * blob.height() && blob.area <= 0.9 * blob.runs * blob.height();
}

struct Chain {
  Blob all;
  Blob last;
  int tallest = 0;
  double strokes = 0;  ///< Each weighted by its contrast and by how well its letter lines up with the one before.
  int rows = 0;
};

/// From 0, if `next` cannot continue the chain, to 1.
double fit_of(const Chain& chain, const Blob& next) {
  const Blob& last = chain.last;
  const double taller = std::max(last.height(), next.height()), shorter = std::min(last.height(), next.height());
  const int gap = next.left - last.right;
  const int shared = std::min(last.bottom, next.bottom) - std::max(last.top, next.top);
  if (taller > 2.1 * shorter || shared < 0.6 * shorter || gap > 1.7 * std::max<double>(chain.tallest, taller) ||
      gap < -0.5 * std::min(last.width(), next.width()))
    return 0;
  const double widths = (1.0 * last.area / last.runs) / (1.0 * next.area / next.runs);
  const int offset = std::min(std::abs(last.bottom - next.bottom), std::abs(last.top - next.top));
  if (widths > 3 || widths < 1.0 / 3 || offset > 0.4 * taller) return 0;
  return std::clamp(1 - 5 * (offset - 0.5) / taller, 0.1, 1.0) * (gap > taller ? 0.5 : 1);
}

std::vector<Chain> chains_of(std::vector<Blob> blobs) {
  std::erase_if(blobs, [](const Blob& blob) { return !may_be_letter(blob); });
  std::ranges::sort(blobs, {}, &Blob::left);
  std::vector<Chain> chains;
  std::vector<size_t> open;
  for (const Blob& blob : blobs) {
    std::erase_if(open, [&](size_t i) { return blob.left - chains[i].last.right > 3 * chains[i].tallest; });
    Chain* best = nullptr;
    double best_fit = 0;
    for (const size_t i : open) {
      const double fit = fit_of(chains[i], blob);
      if (fit > 0 && (best == nullptr || fit * chains[i].strokes > best_fit * best->strokes))
        best = &chains[i], best_fit = fit;
    }
    const double strokes = 0.5 * blob.contrast / blob.height();
    if (best == nullptr) {
      open.push_back(chains.size());
      chains.push_back({blob, blob, blob.height(), 0.5 * strokes, blob.height()});
      continue;
    }
    best->all.absorb(blob);
    best->last = blob;
    best->tallest = std::max(best->tallest, blob.height());
    best->strokes += best_fit * strokes;
    best->rows += blob.height();
  }
  return chains;
}

double promise_of(const Chain& chain) {
  const Blob& all = chain.all;
  if (all.height() < 7 || all.width() < 1.2 * all.height() || all.runs < 3 * all.height()) return 0;
  // The posts of a fence have one run to a row; most letters have two.
  const double intricacy = std::clamp((1.0 * all.runs / chain.rows - 1) / 0.4, 0.0, 1.0);
  const double straightness = 1.0 * chain.tallest / all.height();
  return chain.strokes * intricacy * straightness;
}

}  // namespace

Channels channels_of(const Frame& frame, Size size) {
  Raster<uint32_t> pixels(size.height, size.width);
  kernels::FrameScaler().render(frame, size, {pixels.data(), size.area()});
  Channels channels;
  for (Bytes& channel : channels) channel.resize(size.height, size.width);
  uint8_t *luma = channels[0].data(), *redness = channels[1].data(), *blueness = channels[2].data();
  for (const uint32_t pixel : std::span(pixels.data(), size.area())) {
    const uint32_t red = pixel >> 16 & 255, green = pixel >> 8 & 255, blue = pixel & 255;
    *luma++ = (77 * red + 150 * green + 29 * blue) >> 8;
    *redness++ = (260 + red - green - 4) >> 1;
    *blueness++ = (512 + 2 * blue - red - green) >> 2;
  }
  return channels;
}

std::vector<TextLine> find_lines(const Channels& channels) {
  constexpr double kLeastPromise = 200;
  std::vector<TextLine> lines;
  for (int channel = 0; channel < std::ssize(channels); ++channel) {
    for (Slice& slice : slices_of(channels[channel], kLevelStep, kLeastLetterHeight)) {
      for (const Chain& chain : chains_of(std::move(slice.blobs))) {
        const double promise = promise_of(chain);
        if (promise >= kLeastPromise)
          lines.push_back({chain.all.box(), channel, slice.level, slice.light, 2 * std::log2(promise / 600)});
      }
    }
  }
  std::ranges::stable_sort(lines, std::greater{}, &TextLine::promise);
  return lines;
}

}  // namespace saccade::signs
