#include "saccade/library/insets.h"

#include "saccade/library/match/sift_pool.h"
#include "saccade/library/resources.h"
#include "saccade/library/retrieval.h"

namespace saccade::library {
namespace {

constexpr double kWindowAspect = 1.5;

/// In pixels. Each size is about half the area of the last, and windows of a size overlap by half.
std::vector<Box> windows_in(Size frame) {
  constexpr double kSmallestShare = 0.07;  // of the frame's area
  std::vector<Box> windows;
  for (int size = 0;; ++size) {
    const double width = std::min<double>(frame.width, kWindowAspect * frame.height) * std::pow(0.7, size);
    const double height = width / kWindowAspect;
    if (width * height < kSmallestShare * frame.area()) break;
    const auto steps = [](double room, double side) { return static_cast<int>(std::ceil(2 * room / side - 0.3)); };
    const int across = steps(frame.width - width, width), down = steps(frame.height - height, height);
    for (int row = 0; row <= down; ++row) {
      for (int column = 0; column <= across; ++column) {
        const Point corner{(frame.width - width) * (across > 0 ? 1.0 * column / across : 0.5),
                           (frame.height - height) * (down > 0 ? 1.0 * row / down : 0.5)};
        windows.push_back(Box{0, 0, width, height}.moved(corner));
      }
    }
  }
  return windows;
}

struct Vote {
  Box place;
  double weight = 0;
};

/// Where the stored frame lies in the query, if `warp` lays it on `window`.
Box place_of(const match::Warp& warp, const Box& window) {
  Box inside = Box::around(warp({0, 0.5}), 0, 0);
  for (const Point side : {Point{1, 0.5}, Point{0.5, 0}, Point{0.5, 1}})
    inside = hull(inside, Box::around(warp(side), 0, 0));
  return intersection(inside.stretched(window.width(), window.height()).moved({window.left, window.top}), {0, 0, 1, 1});
}

/// The places on which most votes agree.
std::vector<Box> elected(std::vector<Vote> votes) {
  constexpr size_t kMost = 3;
  constexpr double kSamePlace = 0.7, kLeastWeight = 4, kLeastArea = 0.03;
  std::ranges::stable_sort(votes, std::greater(), &Vote::weight);
  std::vector<Vote> places;
  for (const Vote& vote : votes) {
    const auto same = std::ranges::find_if(places, [&](const Vote& other) {
      return intersection(vote.place, other.place).area() > kSamePlace * hull(vote.place, other.place).area();
    });
    if (same != places.end()) {
      same->weight += vote.weight;
    } else if (vote.place.area() >= kLeastArea) {
      places.push_back(vote);
    }
  }
  std::ranges::stable_sort(places, std::greater(), &Vote::weight);
  std::vector<Box> best;
  for (const Vote& place : places) {
    if (place.weight >= kLeastWeight && best.size() < kMost) best.push_back(place.place);
  }
  return best;
}

}  // namespace

std::vector<Box> find_insets(Library& library, std::span<const Frame> samples, const std::vector<int64_t>* among) {
  constexpr size_t kMostSamples = 3, kNeighbours = 4;
  constexpr int kByChance = 4;  // landmarks
  const Size size{static_cast<int>(std::sqrt(match::kSiftArea * kWindowAspect)),
                  static_cast<int>(std::sqrt(match::kSiftArea / kWindowAspect))};
  std::vector<match::Keyframe> keyframes;
  std::vector<Box> windows;
  // A neural descriptor would take a minute over so many windows.
  if (library.descriptor().traits().colour || library.index_of(Library::kKeyframes) == nullptr) return {};
  for (size_t i = 0, count = std::min(kMostSamples, samples.size()); i < count; ++i) {
    const Frame& frame = samples[(2 * i + 1) * samples.size() / (2 * count)];
    for (const Box& window : windows_in(frame.size)) {
      const auto features = match::sift_features(image::luma_of(image::rendered(frame, size, window)));
      match::Keyframe keyframe{frame.time, match::pool_sift(features), match::landmarks_of(features)};
      if (keyframe.vector.empty()) continue;
      keyframes.push_back(std::move(keyframe));
      windows.push_back(window.stretched(1.0 / frame.size.width, 1.0 / frame.size.height));
    }
  }
  std::vector<Vote> votes;
  library.database().in_snapshot([&] {
    const auto answers = nearest_keyframes(library, keyframes, among);
    for (size_t i = 0; i < answers.size(); ++i) {
      for (const index::Neighbour& neighbour : std::span(answers[i]).first(std::min(answers[i].size(), kNeighbours))) {
        const auto [stored, aspect] = read_landmarks(library.database(), neighbour.id);
        if (const auto fit = warp_by_landmarks(keyframes[i], kWindowAspect, stored, aspect))
          votes.push_back({place_of(fit->warp, windows[i]), std::pow(fit->landmarks - kByChance, 2)});
      }
    }
  });
  return elected(std::move(votes));
}

}  // namespace saccade::library
