#include "saccade/api/pushed_frames.h"

#include <hwy/highway.h>

#include <cstring>

#include "saccade/base/error.h"

namespace saccade::api {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Format = FrameView::Format;

constexpr int kLongestFrameSide = 16384;
constexpr int kRun = 32;             // compilers vectorise a loop of known length
constexpr size_t kPlaneSlack = 128;  // vector code reads past a plane's end

int channels_of(Format format) {
  return format == Format::kGrey ? 1 : format == Format::kBgr || format == Format::kRgb ? 3 : 4;
}

/// One row's channels, each on its own, and padded to whole pairs of runs.
using Channels = std::array<uint8_t*, 3>;

/// Gives how many pixels it did, which leaves at least the last. So no byte after that is read.
int split_packed(const uint8_t* row, int width, ptrdiff_t pixel_stride, Channels out) {
  const hn::ScalableTag<uint8_t> bytes;
  const auto lanes = static_cast<int>(hn::Lanes(bytes));
  int x = 0;
  for (; x + lanes < width; x += lanes) {
    hn::Vec<decltype(bytes)> first, second, third, unused;
    if (pixel_stride == 3) {
      hn::LoadInterleaved3(bytes, row + 3 * x, first, second, third);
    } else {
      hn::LoadInterleaved4(bytes, row + 4 * x, first, second, third, unused);
    }
    hn::StoreU(first, bytes, out[0] + x);
    hn::StoreU(second, bytes, out[1] + x);
    hn::StoreU(third, bytes, out[2] + x);
  }
  return x;
}

/// Into red, green and blue.
void split_row(const FrameView& view, int y, Channels out) {
  const ptrdiff_t step = view.pixel_stride.value_or(channels_of(view.format));
  ptrdiff_t apart = view.format == Format::kGrey ? 0 : view.channel_stride;
  const uint8_t* row = view.data + y * view.row_stride.value_or(step * view.width);
  if (view.format == Format::kBgr || view.format == Format::kBgra) std::swap(out[0], out[2]);
  if (apart < 0) {
    row += 2 * apart;
    apart = -apart;
    std::swap(out[0], out[2]);
  }
  const int done = apart == 1 && (step == 3 || step == 4) ? split_packed(row, view.width, step, out) : 0;
  for (int c = 0; c < 3; ++c) {
    const uint8_t* channel = row + c * apart;
    uint8_t* own = out[c];
    if (step == 1) {
      std::memcpy(own, channel, view.width);
    } else {
      for (int x = done, width = view.width; x < width; ++x) own[x] = channel[x * step];
    }
    own[view.width] = own[view.width - 1];  // the partner of an odd row's last
  }
}

// BT.601 at full range, in 256ths. Every sum fits 16 bits.
void luma_run(const uint8_t* __restrict red, const uint8_t* __restrict green, const uint8_t* __restrict blue,
              uint8_t* __restrict out) {
  for (int x = 0; x < kRun; ++x) out[x] = static_cast<uint16_t>(77 * red[x] + 150 * green[x] + 29 * blue[x] + 128) >> 8;
}

void chroma_run(Channels upper, Channels lower, int from, uint8_t* __restrict cb, uint8_t* __restrict cr) {
  constexpr int kMiddle = 128 * 256 + 127;
  std::array<std::array<uint16_t, kRun>, 3> means;
  for (int c = 0; c < 3; ++c) {
    std::array<uint16_t, kRun> above, below;  // a pair of pixels in each
    std::memcpy(above.data(), upper[c] + from, sizeof above);
    std::memcpy(below.data(), lower[c] + from, sizeof below);
    for (int x = 0; x < kRun; ++x)
      means[c][x] =
          static_cast<uint16_t>((above[x] & 255) + (above[x] >> 8) + (below[x] & 255) + (below[x] >> 8) + 2) >> 2;
  }
  const auto& [red, green, blue] = means;
  for (int x = 0; x < kRun; ++x) {
    cb[x] = static_cast<uint16_t>(kMiddle - 43 * red[x] - 85 * green[x] + 128 * blue[x]) >> 8;
    cr[x] = static_cast<uint16_t>(kMiddle + 128 * red[x] - 107 * green[x] - 21 * blue[x]) >> 8;
  }
}

}  // namespace

Size checked_size(int width, int height) {
  if (std::min(width, height) < 1 || std::max(width, height) > kLongestFrameSide)
    throw UsageError("a frame is {}x{}, but each side must be from 1 to {} pixels", width, height, kLongestFrameSide);
  return {width, height};
}

Size checked_size(const FrameView& view) {
  const Size size = checked_size(view.width, view.height);
  if (view.data == nullptr) throw UsageError("a frame has no data");
  return size;
}

Frame import_frame(const FrameView& view, int row_step) {
  const Size whole = checked_size(view);
  const Size size{whole.width, whole.height / row_step}, half{(size.width + 1) / 2, (size.height + 1) / 2};
  const int stride = (size.width / (2 * kRun) + 1) * 2 * kRun;
  const size_t chroma_bytes = size_t{1} * stride / 2 * half.height, luma_bytes = 4 * chroma_bytes;
  const auto planes = std::make_shared_for_overwrite<uint8_t[]>(luma_bytes + 2 * chroma_bytes + kPlaneSlack);
  uint8_t *luma = planes.get(), *cb = luma + luma_bytes, *cr = cb + chroma_bytes;
  std::fill_n(cr + chroma_bytes, kPlaneSlack, 0);
  Frame frame{.planes = {Plane{luma, stride, size}, {cb, stride / 2, half, 0.5, 0.5}, {cr, stride / 2, half, 0.5, 0.5}},
              .colour = {.matrix = ColourSpace::Matrix::kBt601},
              .size = whole,
              .pixels = planes};

  std::vector<uint8_t> scratch(size_t{6} * stride);
  const auto channels = [&](size_t at) {
    return Channels{&scratch[at * stride], &scratch[(at + 1) * stride], &scratch[(at + 2) * stride]};
  };
  const std::array rows{channels(0), channels(3)};
  for (int pair = 0; pair < half.height; ++pair, cb += stride / 2, cr += stride / 2) {
    for (int i = 0; i < 2; ++i, luma += stride) {
      const int y = std::min(2 * pair + i, size.height - 1);
      split_row(view, (2 * y + 1) * whole.height / (2 * size.height), rows[i]);
      for (int x = 0; x < stride; x += kRun) luma_run(rows[i][0] + x, rows[i][1] + x, rows[i][2] + x, luma + x);
    }
    for (int x = 0; x < stride; x += 2 * kRun) chroma_run(rows[0], rows[1], x, cb + x / 2, cr + x / 2);
  }
  return frame;
}

}  // namespace saccade::api
