#include "saccade/enhance/wire.h"

namespace saccade::enhance {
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

using Profile = std::array<float, Strip::kStations>;

Profile profile_of(const Strip& strip, int bow, int twist) {
  Profile profile;
  for (int station = 0; station < Strip::kStations; ++station) {
    const float along = strip.clear * ((2.0F * station + 1) / Strip::kStations - 1);  // the markers are at -1 and 1
    const float lane = Strip::kSide + 0.5F + (1 - along * along) * (bow + 2.5F * twist * along);
    profile[station] = strip.heights[station * Strip::kLanes + static_cast<int>(lane)];
  }
  return profile;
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
  Wire wire;
  float highest = 0;
  for (int twist = -strip.widest_bow / 5; twist <= strip.widest_bow / 5; ++twist) {
    for (int bow = std::abs(twist) - strip.widest_bow; bow <= strip.widest_bow - std::abs(twist); ++bow) {
      const Profile profile = profile_of(strip, bow, twist);
      float sum = 0;
      for (const float height : profile) sum += std::clamp(height, -kMostSay * noise, kMostSay * noise);
      if (sum > highest) wire = {bow, twist};
      highest = std::max(highest, sum);
    }
  }
  constexpr int kStretch = 4;
  const Profile best = profile_of(strip, wire.bow, wire.twist);
  std::array<float, Strip::kStations / kStretch> stretches{};
  for (int station = 0; station < Strip::kStations; ++station)
    stretches[station / kStretch] += best[station] / kStretch;
  std::ranges::sort(stretches);
  wire.height = stretches[stretches.size() / 2];
  wire.strength = highest / Strip::kStations / noise * std::sqrt(strip.independent);
  wire.unbroken = stretches[0] + 1.5F * noise * std::sqrt(stretches.size() / strip.independent) >= 0.6F * wire.height;
  return wire;
}

bool Wire::is_missing_from(const Strip& strip) const {
  const Profile profile = profile_of(strip, bow, twist);
  const float doubt = noise_of(strip) / std::sqrt(strip.independent);
  return std::reduce(profile.begin(), profile.end()) / Strip::kStations + doubt < height / 2;
}

}  // namespace saccade::enhance
