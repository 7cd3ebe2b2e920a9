#include "saccade/counting/tracking/flow_field.h"

#include <cmath>

namespace saccade::tracking {
namespace {

constexpr int kCellsPerSide = 16;
constexpr size_t kSamplesPerCell = 6;
constexpr double kReach = 1.6;  // in box sizes
constexpr double kLeastWeight = 0.3;
constexpr double kLeastError = 0.2;  // of the speed, and in box sizes a second

int cell_of(double share) { return static_cast<int>(std::clamp(share * kCellsPerSide, 0.0, kCellsPerSide - 1.0)); }

}  // namespace

FlowField::FlowField(Size frame) : frame_(frame), cells_(kCellsPerSide * kCellsPerSide) {}

int FlowField::column_of(double x) const { return cell_of(x / frame_.width); }
int FlowField::row_of(double y) const { return cell_of(y / frame_.height); }

void FlowField::learn(const Detection& detection, const Motion& motion) {
  const Point centre = detection.box.centre();
  std::deque<Sample>& cell = cells_[row_of(centre.y) * kCellsPerSide + column_of(centre.x)];
  cell.push_back({detection.box, detection.label, detection.family, motion});
  if (cell.size() > kSamplesPerCell) cell.pop_front();
}

void FlowField::visit_near(const Box& box, const std::function<void(const Sample&, double)>& visit) const {
  const double reach = kReach * box.scale();
  const Box area = Box::around(box.centre(), 2 * reach, 2 * reach);
  for (int row = row_of(area.top); row <= row_of(area.bottom); ++row) {
    for (int column = column_of(area.left); column <= column_of(area.right); ++column) {
      for (const Sample& sample : cells_[row * kCellsPerSide + column]) {
        if (const double distance = length(sample.box.centre() - box.centre()) / reach; distance < 1)
          visit(sample, distance);
      }
    }
  }
}

std::vector<FlowField::Sample> FlowField::like(const Box& box, Point velocity) const {
  constexpr double kLikeVelocity = 0.5;  // of the speed: lanes differ by less, and a cycle track by more
  constexpr double kLikeSize = 2;        // a truck to a car
  std::vector<Sample> found;
  visit_near(box, [&](const Sample& sample, double /*distance*/) {
    if (length(sample.motion.velocity - velocity) < kLikeVelocity * length(velocity) &&
        std::abs(std::log(sample.box.scale() / box.scale())) < std::log(kLikeSize))
      found.push_back(sample);
  });
  return found;
}

std::optional<Motion> FlowField::expect(const Box& box, int family) const {
  double total = 0;
  double squares = 0;
  Motion mean;
  visit_near(box, [&](const Sample& sample, double distance) {
    if (sample.family != family && family != kAnyFamily) return;
    const double weight = std::exp(-4 * distance * distance);
    total += weight;
    squares += weight * dot(sample.motion.velocity, sample.motion.velocity);
    mean.velocity = mean.velocity + sample.motion.velocity * weight;
    mean.growth += sample.motion.growth * weight;
  });
  if (total < kLeastWeight) return std::nullopt;
  mean.velocity = mean.velocity / total;
  mean.growth /= total;
  const double speed = length(mean.velocity);
  const double scatter = std::sqrt(std::max(squares / total - speed * speed, 0.0) / 2);
  mean.velocity_error = std::hypot(scatter, kLeastError * speed, kLeastError * box.scale());
  return mean;
}

}  // namespace saccade::tracking
