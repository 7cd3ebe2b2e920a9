#include "saccade/library/match/warp.h"

#include <bit>
#include <complex>

namespace saccade::match {
namespace {

/// A place from the picture's centre, in units that are alike both ways and make its area 1.
using Position = std::complex<double>;

struct Link {
  Position query, candidate;
  int difference;
};

Position position_of(UnitPoint place, double aspect) {
  return {(place.x - 0.5) * std::sqrt(aspect), (place.y - 0.5) / std::sqrt(aspect)};
}

/// Each of the candidate's landmarks with the most alike of the query's, the best first.
std::vector<Link> link_landmarks(const Keyframe& query, double query_aspect, const Keyframe& candidate,
                                 double candidate_aspect, bool mirrored) {
  constexpr int kMostDifference = 9;
  constexpr size_t kMostLinks = 20;
  std::vector<Link> links;
  for (const Landmark& stored : candidate.landmarks) {
    const uint32_t signs = stored.signs ^ (mirrored ? Landmark::kHanded : 0);
    const auto difference = [&](const Landmark& seen) { return std::popcount(seen.signs ^ signs); };
    const auto best = std::ranges::min_element(query.landmarks, {}, difference);
    if (best == query.landmarks.end() || difference(*best) > kMostDifference) continue;
    const Position from = position_of(stored.place, candidate_aspect);
    links.push_back({position_of(best->place, query_aspect), mirrored ? -std::conj(from) : from, difference(*best)});
  }
  std::ranges::stable_sort(links, {}, &Link::difference);
  links.resize(std::min(links.size(), kMostLinks));
  return links;
}

/// The most links that any two of them predict.
std::vector<Link> consensus(const std::vector<Link>& links) {
  constexpr double kTolerance = 0.035, kShortestBase = 0.12, kMostZoom = 3.2, kSteepest = 0.5;
  std::vector<Link> best, agreeing;
  for (size_t a = 0; a < links.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      const Position base = links[a].candidate - links[b].candidate;
      if (std::norm(base) < kShortestBase * kShortestBase) continue;
      const Position factor = (links[a].query - links[b].query) * std::conj(base) / std::norm(base);
      if (factor.real() < 1 / kMostZoom || factor.real() > kMostZoom ||
          std::abs(factor.imag()) > kSteepest * factor.real())
        continue;
      agreeing.clear();
      std::ranges::copy_if(links, std::back_inserter(agreeing), [&](const Link& link) {
        return std::norm(links[a].query + factor * (link.candidate - links[a].candidate) - link.query) <
               kTolerance * kTolerance;
      });
      if (agreeing.size() > best.size()) best = agreeing;
    }
  }
  return best;
}

}  // namespace

Warp Warp::zoom(double factor, bool mirrored) {
  const double across = mirrored ? -factor : factor;
  return {{0.5 - across / 2, 0.5 - factor / 2}, {across, 0}, {0, factor}};
}

Warp Warp::after(const Warp& first) const {
  return {(*this)(first.origin), (*this)(first.across) - origin, (*this)(first.down) - origin};
}

Warp Warp::inverse() const {
  const double area = cross(across, down);
  const Warp linear{{}, Point{down.y, -across.y} / area, Point{-down.x, across.x} / area};
  return {linear(origin) * -1, linear.across, linear.down};
}

Box Warp::overlap() const {
  const Warp back = inverse();
  const double left = back({0, 0.5}).x, right = back({1, 0.5}).x;
  return intersection({std::min(left, right), back({0.5, 0}).y, std::max(left, right), back({0.5, 1}).y}, {0, 0, 1, 1});
}

double Warp::shared_area() const { return overlap().area() * std::min(1.0, std::abs(cross(across, down))); }

double distance(const Warp& a, const Warp& b) {
  double most = 0;
  for (const Point corner : {Point{0, 0}, Point{1, 0}, Point{0, 1}, Point{1, 1}})
    most = std::max(most, length(a(corner) - b(corner)));
  return most;
}

std::optional<LandmarkFit> warp_by_landmarks(const Keyframe& query, double query_aspect, const Keyframe& candidate,
                                             double candidate_aspect) {
  constexpr size_t kFewestLinks = 4;
  const auto agreed = [&](bool mirrored) {
    return consensus(link_landmarks(query, query_aspect, candidate, candidate_aspect, mirrored));
  };
  const std::vector<Link> plain = agreed(false), flipped = agreed(true);
  const bool mirrored = flipped.size() > plain.size();
  const std::vector<Link>& links = mirrored ? flipped : plain;
  if (links.size() < kFewestLinks) return std::nullopt;

  Position query_mean, candidate_mean, product;
  double spread = 0;
  for (const Link& link : links) {
    query_mean += link.query / (1.0 * links.size());
    candidate_mean += link.candidate / (1.0 * links.size());
  }
  for (const Link& link : links) {
    product += (link.query - query_mean) * std::conj(link.candidate - candidate_mean);
    spread += std::norm(link.candidate - candidate_mean);
  }
  const auto in_query = [&](UnitPoint place) -> Point {
    const Position from = position_of(place, candidate_aspect);
    const Position to = query_mean + product / spread * ((mirrored ? -std::conj(from) : from) - candidate_mean);
    return {to.real() / std::sqrt(query_aspect) + 0.5, to.imag() * std::sqrt(query_aspect) + 0.5};
  };
  const Point origin = in_query({0, 0});
  return LandmarkFit{{origin, in_query({1, 0}) - origin, in_query({0, 1}) - origin}, static_cast<int>(links.size())};
}

}  // namespace saccade::match
