#include "saccade/angio/wire.h"

namespace saccade::angio {
namespace {

constexpr double kWidestBow = 0.2;  // of the markers' distance
constexpr int kFlank = 2;           // lanes from a wire to its surroundings
constexpr float kMostSay = 5;       // of one station, in deviations

float noise_of(const Strip& strip) {
  constexpr float kLeastNoise = 0.002F;
  std::vector<float> magnitudes;
  for (size_t i = 0; i < strip.heights.size(); i += 5) magnitudes.push_back(std::abs(strip.heights[i]));
  return std::max(robust_deviation(magnitudes), kLeastNoise);
}

Wire measure(const Strip& strip, float noise, int bow, int twist) {
  Wire wire;
  std::array<float, 4> quarters{};
  for (int station = 0; station < Strip::kStations; ++station) {
    const float along = strip.clear * ((2.0F * station + 1) / Strip::kStations - 1);  // the markers are at -1 and 1
    const float lane = Strip::kSide + 0.5F + (1 - along * along) * (bow + 2.5F * twist * along);
    const float here = strip.heights[station * Strip::kLanes + static_cast<int>(lane)];
    quarters[4 * station / Strip::kStations] += std::clamp(here, -kMostSay * noise, kMostSay * noise);
    wire.height += here / Strip::kStations;
  }
  const float sum = std::reduce(quarters.begin(), quarters.end());
  wire.strength = sum / Strip::kStations / noise * std::sqrt(strip.independent);
  wire.evenness = sum > 0 ? 4 * std::ranges::min(quarters) / sum : 0;
  return wire;
}

}  // namespace

Strip Strip::of(const Field& smoothed, const Couple& couple, const Gauge& gauge) {
  const double distance = couple.distance();
  const double width = std::clamp(kWidestBow * distance / kSide, gauge.blur(), 1.5 * gauge.blur());
  Strip strip;
  strip.clear = 1 - 2 * gauge.ring() / distance;
  strip.independent = std::min<double>(strip.clear * distance / (3.5 * gauge.blur()) + 1, kStations);
  strip.widest_bow = std::min(static_cast<int>(kWidestBow * distance / width) + 1, kSide);
  const Point lane = Point{-couple.axis().y, couple.axis().x} * (width / distance);
  const float share = 1 / couple.height();
  std::array<float, kLanes + 2 * kFlank> levels{};
  for (int station = 0; station < kStations; ++station) {
    const Point first =
        couple.middle() + couple.axis() * (strip.clear * ((station + 0.5) / kStations - 0.5)) - lane * (kSide + kFlank);
    for (size_t i = 0; i < levels.size(); ++i) levels[i] = smoothed.at(first + lane * i);
    for (int i = 0; i < kLanes; ++i)
      strip.heights[station * kLanes + i] = share * (levels[i + kFlank] - (levels[i] + levels[i + 2 * kFlank]) / 2);
  }
  return strip;
}

void Strip::blend(const Strip& later, float weight) {
  for (size_t i = 0; i < heights.size(); ++i) heights[i] += weight * (later.heights[i] - heights[i]);
  clear = later.clear;
  independent = later.independent;
  widest_bow = later.widest_bow;
}

Wire Wire::in(const Strip& strip) {
  const float noise = noise_of(strip);
  Wire best;
  for (int twist = -strip.widest_bow / 5; twist <= strip.widest_bow / 5; ++twist) {
    for (int bow = std::abs(twist) - strip.widest_bow; bow <= strip.widest_bow - std::abs(twist); ++bow) {
      const Wire wire = measure(strip, noise, bow, twist);
      if (wire.strength > best.strength) best = wire;
    }
  }
  return best;
}

}  // namespace saccade::angio
