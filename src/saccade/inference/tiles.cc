#include "saccade/inference/tiles.h"

#include <algorithm>

#include "saccade/image/components.h"
#include "saccade/inference/model_input.h"

namespace saccade::inference {
namespace {

constexpr int kChangeCell = 4;
constexpr float kNoiseFactor = 2, kMostNoise = 4;  // of 255; more is traffic, not noise
constexpr size_t kFewestCells = 3;
constexpr double kSolidShare = 0.45;  // of a row of cells, for it to be more of the same object
constexpr double kSurroundings = 6;   // in pixels, beside the share; about a cell of the detector
constexpr int kTileStep = 8;          // the detector's finest stride, so that its cells lie on a tile as on the whole
constexpr int kInputMultiple = 32;
constexpr size_t kMostAreas = 64;  // more are rain or a flicker, and would save nothing

int rounded_up(double length, int multiple) { return static_cast<int>(std::ceil(length / multiple)) * multiple; }

Tile tile_around(const Box& core, Size input, const Tiling& tiling) {
  const Box wide = core.grown(kSurroundings + tiling.surrounding_share * core.scale());
  const auto snap = [](double at) { return std::round(at / kTileStep) * kTileStep; };
  return {core, intersection({snap(wide.left), snap(wide.top), snap(wide.right), snap(wide.bottom)}, Box::of(input))};
}

/// Joins those whose cores touch, and those that take less room as one.
void join_tiles(std::vector<Tile>& tiles, Size input, const Tiling& tiling) {
  for (bool joined = true; std::exchange(joined, false);) {
    for (size_t i = 0; i < tiles.size(); ++i) {
      for (size_t other = tiles.size() - 1; other > i; --other) {
        const Tile both = tile_around(hull(tiles[i].core, tiles[other].core), input, tiling);
        if (intersection(tiles[i].core, tiles[other].core).empty() &&
            both.box.area() > tiling.joining_cost * (tiles[i].box.area() + tiles[other].box.area()))
          continue;
        tiles[i] = both;
        tiles.erase(tiles.begin() + other);
        joined = true;
      }
    }
  }
}

/// Puts each tile in turn as high as it will go.
Mosaic laid_out(std::vector<Tile> tiles, int width) {
  std::vector<double> depths(width / kTileStep);
  for (Tile& tile : tiles) {
    const auto columns = static_cast<size_t>(tile.box.width()) / kTileStep;
    tile.to.y = HUGE_VAL;
    for (size_t first = 0; first + columns <= depths.size(); ++first) {
      const double top = std::ranges::max(std::span(depths).subspan(first, columns));
      if (top < tile.to.y) tile.to = {1.0 * first * kTileStep, top};
    }
    std::fill_n(depths.begin() + static_cast<ptrdiff_t>(tile.to.x / kTileStep), columns, tile.to.y + tile.box.height());
  }
  return {{width, rounded_up(std::ranges::max(depths), kInputMultiple)}, std::move(tiles)};
}

/// The smallest of all widths.
Mosaic best_layout(std::vector<Tile> tiles, Size input) {
  std::ranges::stable_sort(tiles, std::greater(), [](const Tile& tile) { return tile.box.height(); });
  double widest = 0;
  for (const Tile& tile : tiles) widest = std::max(widest, tile.box.width());
  Mosaic best = laid_out(tiles, input.width);
  for (int width = rounded_up(widest, kInputMultiple); width < input.width; width += kInputMultiple) {
    Mosaic mosaic = laid_out(tiles, width);
    if (mosaic.size.area() < best.size.area()) best = std::move(mosaic);
  }
  return best;
}

/// All of them as they lie, which keeps their real surroundings.
Mosaic one_crop(std::span<const Tile> tiles, Size input) {
  Tile all = tiles.front();
  for (const Tile& tile : tiles) all = {hull(all.core, tile.core), hull(all.box, tile.box)};
  const Size size{rounded_up(all.box.width(), kInputMultiple), rounded_up(all.box.height(), kInputMultiple)};
  const auto start = [](double middle, int length, int limit) {
    return std::clamp(std::floor((middle - length / 2.0) / kTileStep) * kTileStep, 0.0, 1.0 * limit - length);
  };
  all.box = Box::of(size).moved(
      {start(all.box.centre().x, size.width, input.width), start(all.box.centre().y, size.height, input.height)});
  return {size, {all}};
}

/// Moves each side outward for as long as the cells beyond it have mostly changed.
Box completed(Box area, const Image<uint8_t>& changed) {
  const auto takes = [&](const Box& strip) {
    if (coverage(strip, Box::of(size_of(changed))) < 1) return false;
    const auto [width, height] = strip.size();
    const auto cells = changed.block(std::lround(strip.top), std::lround(strip.left), height, width);
    if (cells.count() < kSolidShare * strip.area()) return false;
    area = hull(area, strip);
    return true;
  };
  while (takes({area.left, area.top - 1, area.right, area.top}) ||
         takes({area.left, area.bottom, area.right, area.bottom + 1}) ||
         takes({area.left - 1, area.top, area.left, area.bottom}) ||
         takes({area.right, area.top, area.right + 1, area.bottom})) {
  }
  return area;
}

}  // namespace

std::vector<Box> changed_areas(const ImageView<float>& difference, const Box& focus, const Tiling& tiling) {
  const Eigen::Index rows = difference.rows() / kChangeCell, columns = difference.cols() / kChangeCell;
  Image<float> levels(rows, columns);
  Image<float, 1> band;
  for (Eigen::Index y = 0; y < rows; ++y) {
    band = difference.row(kChangeCell * y);
    for (int row = 1; row < kChangeCell; ++row) band += difference.row(kChangeCell * y + row);
    levels.row(y) =
        Eigen::Map<const Image<float, Eigen::Dynamic, kChangeCell>>(band.data(), columns, kChangeCell).rowwise().sum();
  }
  levels = (levels / (kChangeCell * kChangeCell) - kDifferenceBase) / kDifferenceGain;

  constexpr Eigen::Index kSampleStep = 7;
  std::vector<float> sample;
  for (Eigen::Index i = 0; i < levels.size(); i += kSampleStep) sample.push_back(levels(i));
  const auto noise = sample.begin() + std::ssize(sample) / 3;  // traffic may hide half of the background
  std::ranges::nth_element(sample, noise);
  const float least = tiling.least_change + kNoiseFactor * std::min(*noise, kMostNoise);
  const Image<uint8_t> changed = (levels > least).cast<uint8_t>();
  const Box cells = intersection(focus.stretched(1.0 / kChangeCell, 1.0 / kChangeCell), Box::of(size_of(changed)));
  std::vector<Box> areas;
  if (cells.empty()) return areas;
  const Point corner{std::floor(cells.left), std::floor(cells.top)};
  const auto [width, height] = Box{corner.x, corner.y, std::ceil(cells.right), std::ceil(cells.bottom)}.size();
  for (const image::Component& area :
       image::connected_components(changed.block(std::lround(corner.y), std::lround(corner.x), height, width), 1)) {
    if (area.pixels >= kFewestCells)
      areas.push_back(completed(area.box.moved(corner), changed).stretched(kChangeCell, kChangeCell));
  }
  return areas;
}

std::optional<Mosaic> Mosaic::of(std::span<const Box> areas, std::span<const Box> standing, Size input,
                                 const Tiling& tiling) {
  if (areas.empty()) return Mosaic();
  if (areas.size() > kMostAreas) return std::nullopt;
  std::vector<Tile> tiles;
  for (const Box& area : areas) tiles.push_back(tile_around(area, input, tiling));
  join_tiles(tiles, input, tiling);
  for (Tile& tile : tiles) {
    const Box core = tile.core;
    for (const Box& object : standing) {
      if (!intersection(object, core).empty()) tile = tile_around(hull(tile.core, object), input, tiling);
    }
  }
  join_tiles(tiles, input, tiling);
  Mosaic mosaic = best_layout(tiles, input);
  if (Mosaic crop = one_crop(tiles, input); crop.size.area() <= tiling.joining_cost * mosaic.size.area())
    mosaic = std::move(crop);
  return mosaic.size.area() < tiling.worth_packing * input.area() ? std::optional(std::move(mosaic)) : std::nullopt;
}

void Mosaic::pack(const Tensor& input, std::span<const float> blank, Tensor& packed) const {
  const int64_t planes = input.shape[1], height = input.shape[2], width = input.shape[3];
  packed.shape = {1, planes, size.height, size.width};
  packed.values.clear();
  packed.values.reserve(planes * size.area());
  for (int64_t plane = 0; plane < planes; ++plane) {
    const auto start = packed.values.insert(packed.values.end(), size.area(), blank[plane]);
    for (const Tile& tile : tiles) {
      const auto [columns, rows] = tile.box.size();
      const auto from =
          input.values.begin() + (plane * height + std::lround(tile.box.top)) * width + std::lround(tile.box.left);
      const auto to = start + std::lround(tile.to.y * size.width + tile.to.x);
      for (int64_t row = 0; row < rows; ++row) std::copy_n(from + row * width, columns, to + row * size.width);
    }
  }
}

std::optional<Box> Mosaic::unpack(const Box& found) const {
  const auto tile =
      std::ranges::find_if(tiles, [&](const Tile& one) { return one.box.moved(one.shift()).contains(found.centre()); });
  if (tile == tiles.end()) return std::nullopt;
  const Box box = intersection(found.moved(tile->shift() * -1), tile->box);
  const auto has_it = [&](const Tile& one) { return one.core.contains(box.centre()); };
  if (intersection(box, tile->core).empty() || (!has_it(*tile) && std::ranges::any_of(tiles, has_it)))
    return std::nullopt;
  return box;
}

bool Mosaic::shows(const Box& box) const {
  return std::ranges::any_of(tiles, [&](const Tile& tile) { return !intersection(box, tile.core).empty(); });
}

}  // namespace saccade::inference
