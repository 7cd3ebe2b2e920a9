#include "saccade/enhance/registration.h"

namespace saccade::enhance {
namespace {

Appearance appearance_of(const RegionImage& smoothed, const MarkerPair& pair, const MarkerGeometry& geometry) {
  constexpr int kLanes = 7;
  constexpr int kStations = Appearance().size() / kLanes;
  const Point lane = Point{-pair.axis().y, pair.axis().x} * (geometry.diameter / 2 / pair.distance());

  Appearance appearance{};
  for (int station = 0; station < kStations; ++station) {
    const Point first =
        lerp(pair.first.centre, pair.second.centre, station / (kStations - 1.0)) - lane * (kLanes / 2.0 - 0.5);
    const std::span<float> across = std::span(appearance).subspan(station * kLanes, kLanes);
    for (int i = 0; i < kLanes; ++i) across[i] = smoothed.at(first + lane * i);
    const float near = across.front(), far = across.back();  // the anatomy behind, which slides past
    for (int i = 0; i < kLanes; ++i) across[i] -= near + (far - near) * i / (kLanes - 1);
  }
  const float norm = std::sqrt(std::transform_reduce(appearance.begin(), appearance.end(), appearance.begin(), 1e-6F));
  for (float& value : appearance) value /= norm;
  return appearance;
}

/// Nothing if it cannot be the same pair.
std::optional<double> change_from(const PairTrack& track, const MarkerPair& pair, const MarkerGeometry& geometry,
                                  const PairOptions& options) {
  const Point shift = (pair.middle() - track.pair.middle()) / (track.missed + 1);
  const double moved = std::min(length(shift), length(shift - track.step)) / geometry.longest_step;
  const double faded = std::abs(std::log(pair.height() / track.pair.height()));
  if (moved > 1 || faded > 1 || !has_shape_of(pair, track.pair, options.between_frames)) return std::nullopt;
  const MarkerPair facing = pair.facing(track.pair);
  return moved + faded + length(facing.axis() - track.pair.axis()) / geometry.diameter / 2 +
         (is_pinned(track.pair, facing, geometry, options) ? options.pinned_cost : 0);
}

}  // namespace

std::vector<Match> register_pairs(const RegionImage& smoothed, std::span<const MarkerPair> pairs,
                                  std::span<const PairTrack> tracks, const MarkerGeometry& geometry,
                                  const PairOptions& options) {
  std::vector<std::tuple<double, size_t, size_t>> pairings;
  std::vector<Match> matches;
  for (const MarkerPair& pair : pairs) {
    for (size_t track = 0; track < tracks.size(); ++track) {
      if (const auto change = change_from(tracks[track], pair, geometry, options))
        pairings.emplace_back(*change, matches.size(), track);
    }
    matches.push_back({pair});
  }
  std::ranges::sort(pairings);
  std::vector<bool> taken(tracks.size());
  for (const auto& [change, pair, track] : pairings) {
    if (taken[track] || matches[pair].track) continue;
    taken[track] = true;
    matches[pair] = {.pair = pairs[pair].facing(tracks[track].pair),
                     .track = track,
                     .turned = dot(pairs[pair].axis(), tracks[track].pair.axis()) < 0};
  }
  for (Match& match : matches) {
    match.appearance = appearance_of(smoothed, match.pair, geometry);
    if (match.track)
      match.difference = 1 - std::transform_reduce(match.appearance.begin(), match.appearance.end(),
                                                   tracks[*match.track].appearance.begin(), 0.0F);
  }
  return matches;
}

}  // namespace saccade::enhance
