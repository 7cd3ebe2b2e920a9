#include "saccade/counting/sampling/features.h"

#include <algorithm>
#include <cmath>

namespace saccade::sampling {
namespace {

constexpr size_t kNeighbours = 16;  // each point is paired with so many: all of one person's joints
constexpr double kSlowRate = 0.2;

double squashed(double rate) { return std::log1p(std::abs(rate) / kSlowRate); }

}  // namespace

double top_speed(const Features& features) {
  return kSlowRate * std::expm1(features[kPositionChange * kStatistics + 1]);
}

void FeatureWindow::Summary::add(double value) {
  least = count == 0 ? value : std::min(least, value);
  greatest = count == 0 ? value : std::max(greatest, value);
  ++count;
  sum += value;
  sum_of_squares += value * value;
}

void FeatureWindow::add(std::span<const ObjectMotion> motions, size_t untracked) {
  tracked_ += motions.size();
  untracked_ += untracked;
  slot_[kObjectCount].add(std::log1p(motions.size()));
  std::vector<MovingPoint> points;
  for (const ObjectMotion& motion : motions) {
    slot_[kSmallness].add(std::log1p(frame_.shorter() / motion.box.scale()));
    slot_[kSizeChange].add(squashed(motion.growth));
    slot_[kAspectChange].add(squashed(motion.reshaping));
    points.insert(points.end(), motion.points.begin(), motion.points.end());
  }
  std::ranges::stable_sort(points, {}, [](const MovingPoint& point) { return point.place.x; });
  for (size_t a = 0; a < points.size(); ++a) {
    slot_[kPositionChange].add(squashed(length(points[a].velocity) / points[a].scale));
    for (size_t b = a + 1; b < std::min(points.size(), a + 1 + kNeighbours); ++b) {
      const double scale = (points[a].scale + points[b].scale) / 2;
      slot_[kPairDistance].add(std::log1p(length(points[a].place - points[b].place) / scale));
      slot_[kRelativeVelocity].add(squashed(length(points[a].velocity - points[b].velocity) / scale));
    }
  }
}

const Features& FeatureWindow::close(const Configuration& used) {
  std::shift_right(features_.begin(), features_.end(), kSlotFeatures);
  size_t next = 0;
  const auto put = [&](double value) { features_[next++] = static_cast<float>(value); };
  for (const Summary& summary : slot_) {
    const double count = std::max(summary.count, 1.0);
    const double mean = summary.sum / count;
    put(summary.least);
    put(summary.greatest);
    put(mean);
    put(std::sqrt(std::max(summary.sum_of_squares / count - mean * mean, 0.0)));
  }
  put(std::log(used.shorter_side / 240.0));
  put(std::log1p(used.frames_per_second));
  put(untracked_ / std::max(tracked_ + untracked_, 1.0));
  slot_ = {};
  tracked_ = untracked_ = 0;
  return features_;
}

}  // namespace saccade::sampling
