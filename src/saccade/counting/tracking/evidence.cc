#include "saccade/counting/tracking/evidence.h"

#include <algorithm>
#include <utility>

namespace saccade::tracking {
namespace {

constexpr Seconds kIndependentStep = 0.15s;
constexpr double kLeastFrameWeight = 0.1;
constexpr double kRealMove = 0.7;        // in box sizes; a false box wanders less
constexpr double kLeastBlobSpeed = 0.5;  // in box sizes a second

// A score halfway from the confidence to 1 counts in full.
constexpr double kBareHit = 0.3, kWeakHit = -0.2, kMovingBlob = 0.6, kMiss = -0.7;
// A car that was faint in the distance must not start far behind, nor a steady false box last for ever.
constexpr double kLeastSum = -0.5, kMostSum = 5;
// To move is itself evidence.
constexpr double kEnoughIfStill = 2, kEnoughIfMoving = 1, kEnoughIfOftenMissed = 0.3;

}  // namespace

void Evidence::add_hit(const Detection& detection, double confidence, Seconds step) {
  const Box& box = detection.box;
  if (first_box_.empty()) {
    first_box_ = last_box_ = box;
    step = std::max(step, kIndependentStep / 2);
  }
  // Where a car stood when the background was begun, there is a blob that does not move.
  const bool moving =
      length(box.centre() - std::exchange(last_box_, box).centre()) > kLeastBlobSpeed * box.scale() * step.count();
  has_moved_ |= length(box.centre() - first_box_.centre()) > kRealMove * std::max(box.scale(), first_box_.scale());
  const double margin = detection.score - confidence;
  if (detection.label == kUnknownLabel) {
    add(has_moved_ && moving ? kMovingBlob : 0, step);
  } else {
    detected_ |= margin >= 0;
    add(margin < 0 ? kWeakHit : std::min(1.0, kBareHit + 2 * margin / std::max(1 - confidence, 1e-9)), step);
  }
}

void Evidence::add_miss(Seconds step) { add(kMiss, step); }

bool Evidence::is_enough(bool dependable) const {
  if (!has_moved_) return sum_ >= kEnoughIfStill;
  return sum_ >= (dependable || !detected_ ? kEnoughIfMoving : kEnoughIfOftenMissed);
}

bool Evidence::is_promising() const { return sum_ >= kEnoughIfStill / 3; }

void Evidence::add(double amount, Seconds step) {
  sum_ = std::clamp(sum_ + amount * std::clamp(step / kIndependentStep, kLeastFrameWeight, 1.0), kLeastSum, kMostSum);
  if (sum_ == kMostSum) proved_box_ = last_box_;
}

}  // namespace saccade::tracking
