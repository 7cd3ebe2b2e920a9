#include "saccade/library/signs/text_lines.h"

#include <cstring>
#include <functional>

#include "saccade/image/frame_scaler.h"
#include "saccade/library/signs/blobs.h"

namespace saccade::signs {
namespace {

constexpr int kLevelStep = 20;
constexpr int kLeastLetterHeight = 5;
constexpr int kLeastContrast = 22;
constexpr double kLeastPromise = -2;

/// Or several letters that have run together.
bool may_be_letter(const Blob& blob, Size frame) {
  const int width = blob.width(), height = blob.height();
  return blob.contrast >= 2 * kLeastContrast * blob.runs && width <= 12 * height && blob.area * 10 >= width * height &&
         blob.area <= 0.9 * blob.runs * height && blob.runs <= 2 * height + 4 * width && height <= 0.7 * frame.height;
}

struct Chain {
  Blob all;
  Blob last;
  int tallest = 0;
  int letters = 1;
  int rows = 0;        ///< The letters' heights, summed.
  double strokes = 0;  ///< Each weighted by its contrast and by how well its letter lines up with the one before.
  double fits = 0.5;   ///< Summed over the letters; the first counts a half.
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

bool may_be_line(const Chain& chain) {
  const Blob& all = chain.all;
  // The posts of a fence have one run to a row; most letters have two.
  const double intricacy = std::clamp((1.0 * all.runs / chain.rows - 1) / 0.4, 0.0, 1.0);
  return all.height() >= 7 && all.width() >= 1.2 * all.height() && all.runs >= 3 * all.height() &&
         chain.strokes * intricacy * chain.tallest >= 40 * all.height();
}

std::vector<Chain> chains_of(std::vector<Blob> blobs, Size frame) {
  std::erase_if(blobs, [&](const Blob& blob) { return !may_be_letter(blob, frame); });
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
      chains.push_back({blob, blob, blob.height(), 1, blob.height(), 0.5 * strokes});
      continue;
    }
    best->all.absorb(blob);
    best->fits += best_fit;
    ++best->letters;
    best->last = blob;
    best->tallest = std::max(best->tallest, blob.height());
    best->strokes += best_fit * strokes;
    best->rows += blob.height();
  }
  std::erase_if(chains, std::not_fn(may_be_line));
  return chains;
}

/// From 0 to 1: how nearly one of `others` has the same place and area. Print keeps its shape from level to level.
double steadiness_of(const Blob& line, std::span<const Chain> others) {
  double best = 0;
  for (const Chain& other : others) {
    const auto [less, more] = std::minmax(line.area, other.all.area);
    best = std::max(best, overlap(line.box(), other.all.box()) * less / more);
  }
  return best;
}

/// The weights are from a logistic regression on captions drawn over real frames.
double promise_of(const Chain& chain, double steadiness, bool in_colour) {
  return 1.45 * std::log(chain.strokes) + 0.9 * std::log(1.0 * chain.all.contrast / chain.all.runs) +
         5.5 * chain.fits / chain.letters + 1.9 * steadiness + (in_colour ? 4.3 : 0) - 20.4;
}

}  // namespace

Channels channels_of(const Frame& frame, Size size) {
  const size_t area = size.area();
  std::vector<uint32_t> pixels(area + kBlock);
  image::FrameScaler().render(frame, size, {pixels.data(), area});
  Channels channels;
  for (Image<uint8_t>& channel : channels) channel.resize(size.height, size.width);
  for (size_t first = 0; first < area; first += kBlock) {
    std::array<std::array<uint8_t, kBlock>, 3> blocks;
    for (size_t i = 0; i < kBlock; ++i) {
      const uint32_t pixel = pixels[first + i];
      const uint16_t red = pixel >> 16 & 255, green = pixel >> 8 & 255, blue = pixel & 255;
      blocks[0][i] = static_cast<uint16_t>(77 * red + 150 * green + 29 * blue) >> 8;
      blocks[1][i] = static_cast<uint16_t>(256 + red - green) >> 1;
      blocks[2][i] = static_cast<uint16_t>(512 + 2 * blue - red - green) >> 2;
    }
    for (size_t i = 0; i < blocks.size(); ++i) {
      if (first + kBlock <= area) {
        std::memcpy(channels[i].data() + first, blocks[i].data(), kBlock);
      } else {
        std::copy_n(blocks[i].begin(), area - first, channels[i].data() + first);
      }
    }
  }
  return channels;
}

std::vector<TextLine> find_lines(const Channels& channels) {
  std::vector<TextLine> lines;
  for (int channel = 0; channel < std::ssize(channels); ++channel) {
    std::vector<Slice> slices = slices_of(channels[channel], kLevelStep, kLeastLetterHeight);
    std::vector<std::vector<Chain>> chains(slices.size());
    for (size_t i = 0; i < slices.size(); ++i)
      chains[i] = chains_of(std::move(slices[i].blobs), size_of(channels[channel]));
    for (size_t i = 0; i < slices.size(); ++i) {
      for (const Chain& chain : chains[i]) {
        // Dark and light slices alternate.
        const double steadiness = std::max(i >= 2 ? steadiness_of(chain.all, chains[i - 2]) : 0,
                                           i + 2 < slices.size() ? steadiness_of(chain.all, chains[i + 2]) : 0);
        const double promise = promise_of(chain, steadiness, channel > 0);
        if (promise >= kLeastPromise)
          lines.push_back({chain.all.box(), channel, slices[i].level, slices[i].light, promise});
      }
    }
  }
  std::ranges::stable_sort(lines, std::greater{}, &TextLine::promise);
  return lines;
}

}  // namespace saccade::signs
