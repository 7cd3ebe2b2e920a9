#include "saccade/analytics/blobs.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace saccade::analytics {
namespace {

constexpr double kThumbnailPixels = 128 * 72;
constexpr float kLeastContrast = 0.09F;
constexpr size_t kLeastArea = 14;   // thumbnail pixels
constexpr double kLeastFill = 0.3;  // of its box
// How long the background takes to follow a still pixel, and one under a blob.
constexpr Seconds kQuickLearning = 1s;
constexpr Seconds kSlowLearning = 6s;

/// The frame with only a few rows for each row of the thumbnail. Fetching pixels is most of the cost of scaling.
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

}  // namespace

std::vector<Detection> BlobFinder::find(const Frame& frame) {
  if (picture_.empty()) {
    size_ = scaled(frame.size, std::min(1.0, std::sqrt(kThumbnailPixels / frame.size.area())));
    picture_.resize(3 * size_.area());
    noise_.resize(size_.area());
    foreground_.resize(size_.area());
  }
  const size_t area = size_.area();
  scaler_.scale(thinned(frame, size_), Box::of(frame.size),
                {size_, {picture_.data(), &picture_[area], &picture_[2 * area]}, static_cast<size_t>(size_.width)});
  if (background_.empty()) background_ = picture_;
  match_exposure();
  mark_foreground(frame.time - std::exchange(time_, frame.time));
  if (std::ranges::count(foreground_, 1) > std::ssize(foreground_) / 2) {  // a cut, or the camera moved
    background_ = picture_;
    return {};
  }
  return outline_blobs(frame.size);
}

// Cameras darken when a white van fills the view. Most pixels are background, so their median ratio is the change.
void BlobFinder::match_exposure() {
  constexpr size_t kSampleStep = 13;
  constexpr float kBlack = 0.05F;
  const size_t area = size_.area();
  std::vector<float> ratios;
  for (size_t start = 0; start < picture_.size(); start += area) {
    ratios.clear();
    for (size_t i = start; i < start + area; i += kSampleStep)
      ratios.push_back((picture_[i] + kBlack) / (background_[i] + kBlack));
    const auto median = ratios.begin() + std::ssize(ratios) / 2;
    std::ranges::nth_element(ratios, median);
    for (size_t i = start; i < start + area; ++i) {
      background_[i] = std::clamp((background_[i] + kBlack) * *median - kBlack, 0.0F, 1.0F);
    }
  }
}

void BlobFinder::mark_foreground(Seconds step) {
  const auto quick = static_cast<float>(1 - std::exp(-step / kQuickLearning));
  const auto slow = static_cast<float>(1 - std::exp(-step / kSlowLearning));
  const size_t area = size_.area();
  for (size_t i = 0; i < area; ++i) {
    float change = 0;
    for (size_t at = i; at < 3 * area; at += area) change = std::max(change, std::abs(picture_[at] - background_[at]));
    const bool moving = change > kLeastContrast + 2 * noise_[i];
    foreground_[i] = moving ? 1 : 0;
    noise_[i] += slow * (std::min(change, kLeastContrast) - noise_[i]);  // leaves and water raise their own threshold
    for (size_t at = i; at < 3 * area; at += area)
      background_[at] += (moving ? slow : quick) * (picture_[at] - background_[at]);
  }
}

// Pixels up to two apart are joined, since a windscreen often matches the road and splits a car.
std::vector<Detection> BlobFinder::outline_blobs(Size frame) {
  constexpr int kReach = 2;
  const auto take = [&](int x, int y) { return std::exchange(foreground_[y * size_.width + x], 0) != 0; };
  const double across = 1.0 * frame.width / size_.width;
  const double down = 1.0 * frame.height / size_.height;
  std::vector<Detection> blobs;
  std::vector<std::pair<int, int>> members;
  for (int seed = 0; seed < std::ssize(foreground_); ++seed) {
    if (std::exchange(foreground_[seed], 0) == 0) continue;
    members.assign(1, {seed % size_.width, seed / size_.width});
    Box box{HUGE_VAL, HUGE_VAL, 0, 0};
    for (size_t next = 0; next < members.size(); ++next) {
      const auto [x, y] = members[next];
      box = hull(box, {x * across, y * down, (x + 1) * across, (y + 1) * down});
      for (int v = std::max(y - kReach, 0); v <= std::min(y + kReach, size_.height - 1); ++v) {
        for (int u = std::max(x - kReach, 0); u <= std::min(x + kReach, size_.width - 1); ++u) {
          if (take(u, v)) members.emplace_back(u, v);
        }
      }
    }
    const bool solid = members.size() * across * down > kLeastFill * box.area();
    if (members.size() >= kLeastArea && solid) blobs.push_back({.box = box});
  }
  return blobs;
}

}  // namespace saccade::analytics
