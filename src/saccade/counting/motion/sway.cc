#include "saccade/counting/motion/sway.h"

#include <algorithm>
#include <cmath>

namespace saccade::motion {
namespace {

// In a thumbnail's pixels, and in brightness from 0 to 1.
constexpr int kCell = 5;                // one edge is taken from each, so that no part of the picture outvotes the rest
constexpr int kReach = 3;               // of the search, from frame to frame
constexpr float kLeastSlope = 0.015F;   // less may be noise
constexpr float kHiddenLevel = 0.07F;   // an edge that differs by more is behind something
constexpr size_t kFewestEdges = 24;     // with fewer, one object could pass for sway
constexpr float kClearlyBetter = 0.8F;  // of the misfit, before a camera is believed to have moved
constexpr float kGoodFit = 0.012F;      // a misfit under which no search is needed
constexpr float kCloseFit = 0.005F;     // and one that a shift could hardly improve

/// Smoothed a little, so that slopes hold for a pixel each way.
Image<float> smooth_grey(const Thumbnail& picture) {
  Image<float> grey = (picture.plane(0) + 2 * picture.plane(1) + picture.plane(2)) / 4;
  const auto smooth = [](auto&& image) {
    const Eigen::Index inner = image.rows() - 2;
    if (inner > 0)
      image.middleRows(1, inner) =
          ((image.topRows(inner) + 4 * image.middleRows(1, inner) + image.bottomRows(inner)) / 6).eval();
  };
  smooth(grey);
  smooth(grey.transpose());
  return grey;
}

/// Between pixels; beyond the border, the border's.
float grey_at(const Image<float>& grey, Point place) {
  const auto x = static_cast<float>(std::clamp(place.x, 0.0, grey.cols() - 1.001));
  const auto y = static_cast<float>(std::clamp(place.y, 0.0, grey.rows() - 1.001));
  const auto left = static_cast<int>(x), top = static_cast<int>(y);
  const auto along = [&](int row) { return grey(row, left) + (x - left) * (grey(row, left + 1) - grey(row, left)); };
  return along(top) + (y - top) * (along(top + 1) - along(top));
}

}  // namespace

void SwayEstimator::set_background(const Thumbnail& background) {
  const Image<float> grey = smooth_grey(background);
  edges_.clear();
  for (int top = kReach; top + kCell + kReach <= grey.rows(); top += kCell) {
    for (int left = kReach; left + kCell + kReach <= grey.cols(); left += kCell) {
      Edge best{};
      const auto steepness = [](const Edge& edge) { return std::abs(edge.slope_x) + std::abs(edge.slope_y); };
      for (int y = top; y < top + kCell; ++y) {
        for (int x = left; x < left + kCell; ++x) {
          const Edge edge{x, y, grey(y, x), (grey(y, x + 1) - grey(y, x - 1)) / 2,
                          (grey(y + 1, x) - grey(y - 1, x)) / 2};
          if (steepness(edge) > steepness(best)) best = edge;
        }
      }
      if (steepness(best) > kLeastSlope) edges_.push_back(best);
    }
  }
}

float SwayEstimator::misfit(const Image<float>& grey, Point shift, float gain) const {
  float sum = 0;
  for (const Edge& edge : edges_)
    sum += std::min(std::abs(grey_at(grey, {edge.x + shift.x, edge.y + shift.y}) - gain * edge.value), kHiddenLevel);
  return sum / edges_.size();
}

// Lucas and Kanade's method, with Cauchy's weights against edges that are hidden.
Point SwayEstimator::refined(const Image<float>& grey, Point shift, float gain) const {
  constexpr int kSteps = 4;
  constexpr double kDamping = 4 * kLeastSlope * kLeastSlope;  // holds it still along a road's parallel lines
  for (int step = 0; step < kSteps; ++step) {
    double xx = kDamping, xy = 0, yy = kDamping;
    Point pull;
    for (const Edge& edge : edges_) {
      const double error = gain * edge.value - grey_at(grey, {edge.x + shift.x, edge.y + shift.y});
      const double weight = 1 / (1 + 9 * error * error / (kHiddenLevel * kHiddenLevel));
      const Point slope = Point{edge.slope_x, edge.slope_y} * gain;
      xx += weight * slope.x * slope.x;
      xy += weight * slope.x * slope.y;
      yy += weight * slope.y * slope.y;
      pull = pull + slope * (weight * error);
    }
    shift = shift + Point{yy * pull.x - xy * pull.y, xx * pull.y - xy * pull.x} / (xx * yy - xy * xy);
  }
  return shift;
}

SwayEstimator::Fit SwayEstimator::estimate(const Thumbnail& picture, Point before, float gain) const {
  if (edges_.size() < kFewestEdges) return {before};
  const Image<float> grey = smooth_grey(picture);
  const double pixel = 1.0 * picture.frame.width / picture.size.width;
  const Point last = before / pixel;
  Point best = last;
  float least = misfit(grey, last, gain);
  if (least > kGoodFit) {
    least *= kClearlyBetter;
    for (int y = -kReach; y <= kReach; ++y) {
      for (int x = -kReach; x <= kReach; ++x) {
        const Point shift{last.x + x, last.y + y};
        if (const float there = misfit(grey, shift, gain); there < least)
          std::tie(best, least) = std::pair(shift, there);
      }
    }
  }
  // Most cameras stand quite still, and should then get no sway at all.
  if (best != Point() || least > kCloseFit) {
    best = refined(grey, best, gain);
    if (misfit(grey, best, gain) > kClearlyBetter * misfit(grey, {}, gain) && length(last) < 1) best = {};
  }

  const auto is_seen = [&](const Edge& edge) {
    const float slack = std::min(std::abs(edge.slope_x) + std::abs(edge.slope_y), kHiddenLevel);
    return std::abs(grey_at(grey, {edge.x + best.x, edge.y + best.y}) - gain * edge.value) < slack;
  };
  return {best * pixel, 1.0 * std::ranges::count_if(edges_, is_seen) / edges_.size()};
}

}  // namespace saccade::motion
