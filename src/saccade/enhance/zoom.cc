#include "saccade/enhance/zoom.h"

#include <numeric>

namespace saccade::enhance {
namespace {

constexpr int kCells = kBackdropCells;
constexpr double kBackdropBlur = 1.6;  // mm
using Cells = std::array<std::array<float, kCells>, kCells>;

/// Blurs along the rows, and transposes. Beyond the edges a slope carries on, so that it is taken out whole.
Cells blurred_across(const Cells& cells, double blur) {
  const int reach = std::min(static_cast<int>(2.5 * blur) + 1, kCells - 1);
  std::vector<float> weights;
  for (int k = -reach; k <= reach; ++k) weights.push_back(std::exp(-k * k / (2 * blur * blur)));
  const float sum = std::reduce(weights.begin(), weights.end());
  Cells result;
  std::vector<float> line(kCells + 2 * reach);
  for (int y = 0; y < kCells; ++y) {
    std::ranges::copy(cells[y], line.begin() + reach);
    for (int k = 1; k <= reach; ++k) {
      line[reach - k] = 2 * cells[y].front() - cells[y][k];
      line[reach + kCells - 1 + k] = 2 * cells[y].back() - cells[y][kCells - 1 - k];
    }
    for (int x = 0; x < kCells; ++x)
      result[x][y] = std::transform_reduce(weights.begin(), weights.end(), &line[x], 0.0F) / sum;
  }
  return result;
}

/// The cell before a pixel, and the pixel's share of the way to the next.
std::pair<int, float> between_cells(float pixel, int cell_side) {
  const float place = (pixel + 0.5F) / cell_side - 0.5F;
  const int before = std::clamp(static_cast<int>(place), 0, kCells - 2);
  return {before, place - before};
}

/// A full-width row for each row of cells.
RegionImage backdrop_of(const RegionImage& canvas, double millimetre, const XrayKernels& kernels) {
  const int side = canvas.region().size.width, cell = side / kCells;
  constexpr std::array kQuarters{0.25F, 0.25F, 0.25F, 0.25F};
  RegionImage backdrop({side, kCells});
  Cells cells;
  for (int y = 0; y < kCells; ++y) {
    std::array<const float*, 4> rows{};
    for (int k = 0; k < 4; ++k) rows[k] = canvas.row(y * cell + (2 * k + 1) * cell / 8);
    kernels.mix_rows(rows, kQuarters.data(), side, backdrop.row(y));
    for (int x = 0; x < kCells; ++x)
      cells[y][x] = std::reduce(backdrop.row(y) + x * cell, backdrop.row(y) + (x + 1) * cell) / cell;
  }
  const double blur = kBackdropBlur * millimetre / cell;
  cells = blurred_across(blurred_across(cells, blur), blur);
  for (int x = 0; x < side; ++x) {
    const auto [before, share] = between_cells(x, cell);
    for (int y = 0; y < kCells; ++y)
      backdrop.row(y)[x] = cells[y][before] + share * (cells[y][before + 1] - cells[y][before]);
  }
  return backdrop;
}

/// What a tenth of the canvas's middle stands out by. It falls as the noise does, so the contrast grows.
float spread_of(const RegionImage& canvas, const RegionImage& backdrop) {
  const int side = canvas.region().size.width, cell = side / kCells;
  std::vector<float> magnitudes;
  for (int y = kCells / 4; y < 3 * kCells / 4; ++y) {
    for (int x = side / 4; x < 3 * side / 4; x += std::max(side / 128, 1))
      magnitudes.push_back(std::abs(canvas.row(y * cell + cell / 2)[x] - backdrop.row(y)[x]));
  }
  const auto tenth = magnitudes.begin() + std::ssize(magnitudes) * 9 / 10;
  std::ranges::nth_element(magnitudes, tenth);
  return std::max(*tenth, 0.5F);
}

}  // namespace

void zoom(const RegionImage& canvas, double millimetre, const XrayKernels& kernels, graph::Stripes& stripes,
          Image<uint16_t>& picture) {
  constexpr int kPadding = kXrayBlock;
  constexpr float kContrast = 0.45F;  // where the spread falls on the tone curve
  const int side = canvas.region().size.width;
  const RegionImage backdrop = backdrop_of(canvas, millimetre, kernels);
  const float gain = -kContrast / spread_of(canvas, backdrop);
  stripes.over(2 * side, [&](int top, int end) {
    std::vector<float> padded(side + 2 * kPadding);
    float* line = padded.data() + kPadding;
    for (int y = top; y < end; ++y) {
      const auto cubic = cubic_weights(y % 2 == 0 ? 0.75F : 0.25F);
      const auto [cell, share] = between_cells(y / 2.0F - 0.25F, side / kCells);
      std::array<const float*, 6> rows{backdrop.row(cell), backdrop.row(cell + 1)};
      std::array<float, 6> weights{-gain * (1 - share), -gain * share};
      for (int k = 0; k < 4; ++k) {
        rows[2 + k] = canvas.row(std::clamp(y / 2 + y % 2 - 2 + k, 0, side - 1));
        weights[2 + k] = gain * cubic[k];
      }
      kernels.mix_rows(rows, weights.data(), side, line);
      line[-2] = line[-1] = line[0];
      line[side] = line[side + 1] = line[side - 1];
      kernels.zoom_row(line, side, &picture(y, 0));
    }
  });
}

}  // namespace saccade::enhance
