#include "saccade/enhance/wire.h"

namespace saccade::enhance {
namespace {

constexpr int kFlank = 2;  // lanes from a wire to its surroundings

float noise_of(const WireMap& wire_map) {
  constexpr float kLeastNoise = 0.002F;
  std::vector<float> magnitudes;
  for (size_t i = 0; i < wire_map.heights.size(); i += 5) magnitudes.push_back(std::abs(wire_map.heights[i]));
  return std::max(robust_deviation(magnitudes), kLeastNoise);
}

using Profile = std::array<float, WireMap::kStations>;

Profile profile_of(const WireMap& wire_map, int bow, int twist) {
  Profile profile;
  for (int station = 0; station < WireMap::kStations; ++station) {
    const float along =
        wire_map.clear * ((2.0F * station + 1) / WireMap::kStations - 1);  // the markers are at -1 and 1
    const float lane = WireMap::kSide + 0.5F + (1 - along * along) * (bow + 2.5F * twist * along);
    profile[station] = wire_map.heights[station * WireMap::kLanes + static_cast<int>(lane)];
  }
  return profile;
}

}  // namespace

WireMap WireMap::of(const RegionImage& smoothed, const MarkerPair& pair, const MarkerGeometry& geometry,
                    const WireOptions& options) {
  const double distance = pair.distance();
  const double width = std::clamp(options.max_bow * distance / kSide, geometry.blur(), 1.5 * geometry.blur());
  WireMap wire_map;
  wire_map.clear = 1 - 2 * geometry.ring() / distance;
  wire_map.independent = std::min<double>(wire_map.clear * distance / (3.5 * geometry.blur()) + 1, kStations);
  wire_map.widest_bow = std::min(static_cast<int>(options.max_bow * distance / width) + 1, kSide);
  const Point lane = Point{-pair.axis().y, pair.axis().x} * (width / distance);
  const float share = 1 / pair.height();
  std::array<float, kLanes + 2 * kFlank> levels{};
  for (int station = 0; station < kStations; ++station) {
    const Point first =
        pair.middle() + pair.axis() * (wire_map.clear * ((station + 0.5) / kStations - 0.5)) - lane * (kSide + kFlank);
    for (size_t i = 0; i < levels.size(); ++i) levels[i] = smoothed.at(first + lane * i);
    for (int i = 0; i < kLanes; ++i)
      wire_map.heights[station * kLanes + i] = share * (levels[i + kFlank] - (levels[i] + levels[i + 2 * kFlank]) / 2);
  }
  return wire_map;
}

void WireMap::blend(const WireMap& later, float weight) {
  for (size_t i = 0; i < heights.size(); ++i) heights[i] += weight * (later.heights[i] - heights[i]);
  clear = later.clear;
  independent = later.independent;
  widest_bow = later.widest_bow;
}

Wire Wire::in(const WireMap& wire_map, const WireOptions& options) {
  const float noise = noise_of(wire_map), limit = options.max_station_strength * noise;
  Wire wire;
  float highest = 0;
  for (int twist = -wire_map.widest_bow / 5; twist <= wire_map.widest_bow / 5; ++twist) {
    for (int bow = std::abs(twist) - wire_map.widest_bow; bow <= wire_map.widest_bow - std::abs(twist); ++bow) {
      const Profile profile = profile_of(wire_map, bow, twist);
      float sum = 0;
      for (const float height : profile) sum += std::clamp(height, -limit, limit);
      if (sum > highest) wire = {bow, twist};
      highest = std::max(highest, sum);
    }
  }
  constexpr int kStretch = 4;
  const Profile best = profile_of(wire_map, wire.bow, wire.twist);
  std::array<float, WireMap::kStations / kStretch> stretches{};
  for (int station = 0; station < WireMap::kStations; ++station)
    stretches[station / kStretch] += best[station] / kStretch;
  std::ranges::sort(stretches);
  wire.height = stretches[stretches.size() / 2];
  wire.strength = highest / WireMap::kStations / noise * std::sqrt(wire_map.independent);
  const float margin = options.stretch_tolerance * noise * std::sqrt(stretches.size() / wire_map.independent);
  wire.unbroken = stretches[0] + margin >= options.min_stretch_share * wire.height;
  return wire;
}

bool Wire::is_missing_from(const WireMap& wire_map) const {
  const Profile profile = profile_of(wire_map, bow, twist);
  const float doubt = noise_of(wire_map) / std::sqrt(wire_map.independent);
  return std::reduce(profile.begin(), profile.end()) / WireMap::kStations + doubt < height / 2;
}

}  // namespace saccade::enhance
