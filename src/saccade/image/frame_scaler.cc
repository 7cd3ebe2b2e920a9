#include "saccade/image/frame_scaler.h"

#include <algorithm>
#include <cmath>

#include "saccade/image/colour.h"

namespace saccade::image {
namespace {

InputRows reading(OutputRows rows) { return {rows[0], rows[1], rows[2]}; }

}  // namespace

void FrameScaler::scale(const Frame& frame, const Box& region, const RgbTarget& target) {
  scale_displayed(frame, region, target.size, [&](int y, OutputRows rows, ColourMix mix) {
    mix.gain = target.gain;
    mix.bias = target.bias;
    OutputRows out = target.planes;
    for (float*& plane : out) plane += y * target.stride;
    kernels_.mix_colours(reading(rows), mix, target.size.width, out);
  });
}

void FrameScaler::render(const Frame& frame, Size size, std::span<uint32_t> pixels, const std::optional<Box>& region) {
  scale_displayed(frame, region.value_or(Box::of(frame.size)), size, [&](int y, OutputRows rows, ColourMix mix) {
    mix.gain.fill(255);
    kernels_.mix_colours(reading(rows), mix, size.width, rows);
    kernels_.pack_pixels(reading(rows), size.width, &pixels[static_cast<size_t>(y) * size.width]);
  });
  if (frame.profile) (*frame.profile)(pixels.first(size.area()));
}

// Scaling comes before turning, so that only the small picture is turned.
void FrameScaler::scale_displayed(const Frame& frame, const Box& region, Size size, const RowSink& sink) {
  const Orientation& turn = frame.orientation;
  const Size stored = turn.swaps_sides() ? Size{frame.size.height, frame.size.width} : frame.size;
  const auto stored_share = [&](Point displayed) {
    const Point offset = displayed - Box::of(frame.size).centre();
    return Point{0.5 + dot({turn.xx, turn.xy}, offset) / stored.width,
                 0.5 + dot({turn.yx, turn.yy}, offset) / stored.height};
  };
  Box share{1, 1, 0, 0};
  for (const double x : {region.left, region.right}) {
    for (const double y : {region.top, region.bottom}) share = hull(share, Box::around(stored_share({x, y}), 0, 0));
  }
  share = intersection(share, {0, 0, 1, 1});
  if (turn == Orientation{}) return scale_stored(frame, share, size, sink);
  if (share.empty()) share = {0, 0, 1, 1};  // a corner that a slanted picture leaves blank

  const Size small = turn.swaps_sides() ? Size{size.height, size.width} : size;
  const size_t row_length = size.width + kRowSlack;
  sideways_.resize(3 * (small.area() + row_length));
  const auto plane = [&](size_t c) { return &sideways_[c * (small.area() + row_length)]; };
  scale_stored(frame, share, small, [&](int y, OutputRows rows, const ColourMix& mix) {
    const size_t at = static_cast<size_t>(y) * small.width;
    kernels_.mix_colours(reading(rows), mix, small.width, {plane(0) + at, plane(1) + at, plane(2) + at});
  });

  const auto source = [&](int x, int y) {
    const Point at = stored_share({region.left + (x + 0.5) * region.width() / size.width,
                                   region.top + (y + 0.5) * region.height() / size.height});
    return Point{(at.x - share.left) / share.width() * small.width, (at.y - share.top) / share.height() * small.height};
  };
  const Point step = source(1, 0) - source(0, 0);
  const OutputRows rows{plane(0) + small.area(), plane(1) + small.area(), plane(2) + small.area()};
  for (int y = 0; y < size.height; ++y) {
    Point at = source(0, y);
    for (int x = 0; x < size.width; ++x, at = at + step) {
      const bool inside = at.x >= 0 && at.y >= 0 && at.x < small.width && at.y < small.height;
      const size_t index = inside ? static_cast<size_t>(at.y) * small.width + static_cast<size_t>(at.x) : 0;
      for (size_t c = 0; c < 3; ++c) rows[c][x] = inside ? plane(c)[index] : 0;
    }
    sink(y, rows, {});
  }
}

void FrameScaler::scale_stored(const Frame& frame, const Box& share, Size size, const RowSink& sink) {
  const Plane& first = frame.planes[0];
  for (size_t c = 0; c < 3; ++c) {
    const Plane& plane = frame.planes[c];
    const double width = first.size.width * plane.density_x;
    const double height = first.size.height * plane.density_y;
    prepare(plans_[c], {plane.size.width, share.left * width, share.right * width, size.width},
            {plane.size.height, share.top * height, share.bottom * height, size.height});
  }
  const ColourMix mix = to_rgb(frame.colour);
  const OutputRows rows{plans_[0].row.data(), plans_[1].row.data(), plans_[2].row.data()};
  for (int y = 0; y < size.height; ++y) {
    for (size_t c = 0; c < 3; ++c) {
      PlanePlan& plan = plans_[c];
      kernels_.blend_rows(frame.planes[c], frame.colour.bit_depth > 8, plan.row_taps[y], plan.first_column,
                          plan.end_column, plan.blended.data());
      kernels_.resample_row(plan.blended.data(), plan.shuffles, rows[c]);
    }
    if (needs_tone_map(frame.colour)) {
      kernels_.mix_colours(reading(rows), mix, size.width, rows);
      tone_map(frame.colour, rows, size.width);
      sink(y, rows, {});
    } else {
      sink(y, rows, mix);
    }
  }
}

void FrameScaler::prepare(PlanePlan& plan, const Stretch& across, const Stretch& down) const {
  if (plan.across != across) {
    const std::vector<Taps> taps = plan_taps(across);
    plan.across = across;
    plan.shuffles = plan_shuffles(taps, kernels_.lane_count);
    plan.first_column = taps.front().first;
    plan.end_column = taps.back().first + static_cast<int>(taps.back().weights.size());
    plan.blended.assign(across.source_length + kRowSlack, 0);
    plan.row.assign(across.count + kRowSlack, 0);
  }
  if (plan.down != down) {
    plan.down = down;
    plan.row_taps = plan_taps(down);
  }
}

Frame thinned(Frame frame, Size thumbnail) {
  const int rows = frame.orientation.swaps_sides() ? thumbnail.width : thumbnail.height;

  for (Plane& plane : frame.planes) {
    const int step = std::max(1, plane.size.height / (&plane == frame.planes.data() ? 3 * rows : rows));
    plane.stride_bytes *= step;
    plane.size.height /= step;
    plane.density_y = 1.0 * plane.size.height / frame.planes[0].size.height;
  }
  return frame;
}

}  // namespace saccade::image
