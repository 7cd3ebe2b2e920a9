#include "saccade/angio/wire.h"

namespace saccade::angio {
namespace {

constexpr double kWidestBow = 0.22;  // of the markers' distance
constexpr int kMostStations = 48;
constexpr int kMostLanes = 40;  // to each side
constexpr int kFlank = 2;       // lanes from a wire to its surroundings
constexpr float kMostSay = 3;   // of one station, in deviations

/// How far each place of a strip along the couple stands over both of its flanks. A row for each station.
struct Strip {
  int stations = 0;
  int side = 0;               ///< Lanes to each side of the straight line.
  std::vector<float> shares;  ///< Of the way from the first marker, at each station.
  std::vector<float> heights;
};

Strip sample_strip(const Field& smoothed, const Couple& couple, const Gauge& gauge) {
  const double distance = couple.distance();
  const double clear = distance - 2 * gauge.ring();
  Strip strip{std::clamp(static_cast<int>(clear / (3 * gauge.blur())), 4, kMostStations) / 2 * 2,
              std::min(static_cast<int>(kWidestBow * distance / gauge.blur()) + 1, kMostLanes)};
  const Point lane = Point{-couple.axis().y, couple.axis().x} * (gauge.blur() / distance);
  std::vector<float> levels(2 * (strip.side + kFlank) + 1);
  for (int station = 0; station < strip.stations; ++station) {
    const float share = strip.shares.emplace_back((gauge.ring() + clear * (station + 0.5) / strip.stations) / distance);
    const Point first = lerp(couple.first.centre, couple.second.centre, share) - lane * (strip.side + kFlank);
    for (size_t i = 0; i < levels.size(); ++i) levels[i] = smoothed.at(first + lane * i);
    for (size_t i = kFlank; i + kFlank < levels.size(); ++i)
      strip.heights.push_back(levels[i] - (levels[i - kFlank] + levels[i + kFlank]) / 2);
  }
  return strip;
}

}  // namespace

Wire trace_wire(const Field& smoothed, const Couple& couple, const Gauge& gauge) {
  const Strip strip = sample_strip(smoothed, couple, gauge);
  std::vector<float> magnitudes;
  for (size_t i = 0; i < strip.heights.size(); i += 4) magnitudes.push_back(std::abs(strip.heights[i]));
  const float noise = std::max(robust_deviation(magnitudes), 0.002F * couple.height());

  Wire best;
  const int lanes = 2 * strip.side + 1;
  for (int twist = -strip.side / 4; twist <= strip.side / 4; ++twist) {
    for (int bow = std::abs(twist) - strip.side; bow <= strip.side - std::abs(twist); ++bow) {
      std::array<float, 2> halves{};
      float height = 0;
      for (int station = 0; station < strip.stations; ++station) {
        const float t = strip.shares[station];
        const float lane = strip.side + 4 * t * (1 - t) * (bow + 2.5F * twist * (2 * t - 1));
        const float here =
            strip.heights[station * lanes + static_cast<int>(lane + 0.5F)];  // NOLINT(bugprone-incorrect-roundings)
        halves[2 * station < strip.stations ? 0 : 1] += std::clamp(here, -kMostSay * noise, kMostSay * noise);
        height += here;
      }
      const float strength = 2 * std::min(halves[0], halves[1]) / noise / std::sqrt(strip.stations);
      if (strength > best.strength) best = {strength, height / strip.stations / couple.height()};
    }
  }
  return best;
}

}  // namespace saccade::angio
