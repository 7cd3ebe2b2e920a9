#include "saccade/library/signs/outline.h"

#include <numbers>

#include "saccade/library/signs/edges.h"
#include "saccade/library/signs/tensor.h"

namespace saccade::signs {
namespace {

/// Takes each next edge as far as can be from those before, in place and direction.
std::vector<Edge> spread(const std::vector<Edge>& edges, size_t count, float turn_pixels) {
  std::vector<Edge> chosen;
  std::vector<float> room(edges.size(), 1e9);
  while (chosen.size() < std::min(count, edges.size())) {
    const Edge& last = chosen.emplace_back(edges[std::ranges::max_element(room) - room.begin()]);
    for (size_t i = 0; i < edges.size(); ++i) {
      const float x = edges[i].x - last.x, y = edges[i].y - last.y;
      const float turn = 1 - edges[i].cosine * last.cosine - edges[i].sine * last.sine;
      room[i] = std::min(room[i], x * x + y * y + turn_pixels * turn_pixels * turn);
    }
  }
  return chosen;
}

/// Halves the edges along their longer extent, again and again.
void divide(std::span<Edge*> edges, int first_part, int parts) {
  if (parts == 1 || edges.empty()) {
    for (Edge* edge : edges) edge->part = first_part;
    return;
  }
  const auto [left, right] = std::ranges::minmax(edges, {}, &Edge::x);
  const auto [top, bottom] = std::ranges::minmax(edges, {}, &Edge::y);
  std::ranges::stable_sort(edges, {}, right->x - left->x > bottom->y - top->y ? &Edge::x : &Edge::y);
  divide(edges.first(edges.size() / 2), first_part, parts / 2);
  divide(edges.subspan(edges.size() / 2), first_part + parts / 2, parts / 2);
}

}  // namespace

Outline outline_of(std::span<const Frame> layers, const Box& content, double side, size_t most_edges) {
  const double zoom = side / content.scale();
  Outline outline{content.width() * zoom, content.height() * zoom};
  const Size size{2 * static_cast<int>(outline.width / 2) + 5, 2 * static_cast<int>(outline.height / 2) + 5};
  const Tensor tensor = tensor_of(layers, Box::around(content.centre(), size.width / zoom, size.height / zoom), size);
  const Image<float> strength = (tensor.cosine.square() + tensor.sine.square()).sqrt();
  const float least = 0.05F * strength.maxCoeff();
  for (int y = 1; y + 1 < size.height; ++y) {
    for (int x = 1; x + 1 < size.width; ++x) {
      const float here = strength(y, x);
      if (here <= least) continue;
      const double angle = std::atan2(tensor.sine(y, x), tensor.cosine(y, x));
      const int dx = std::lround(std::cos(angle / 2)), dy = std::lround(std::sin(angle / 2));
      if (here < 0.8F * std::max(strength(y + dy, x + dx), strength(y - dy, x - dx))) continue;
      const int direction = (std::lround(angle * kDirections / (2 * std::numbers::pi)) + kDirections) % kDirections;
      const Point normal{std::cos(angle / 2), std::sin(angle / 2)};
      const auto plain = [&](double by) {
        const long column = std::lround(x + by * normal.x), row = std::lround(y + by * normal.y);
        return column < 0 || row < 0 || column >= size.width || row >= size.height ||
               strength(row, column) < 0.03 * here;
      };
      outline.edges.push_back({.x = x - (size.width - 1) / 2.0F,
                               .y = y - (size.height - 1) / 2.0F,
                               .cosine = tensor.cosine(y, x) / here,
                               .sine = tensor.sine(y, x) / here,
                               .direction = direction,
                               .normal = normal,
                               .plain = {plain(-kAside), plain(kAside)}});
    }
  }
  outline.edges = spread(outline.edges, most_edges, side / 3);
  std::vector<Edge*> all;
  all.reserve(outline.edges.size());
  for (Edge& edge : outline.edges) all.push_back(&edge);
  divide(all, 0, kParts);
  std::ranges::stable_sort(
      all, {}, [&](const Edge* edge) { return std::hypot(edge->x / outline.width, edge->y / outline.height); });
  for (size_t i = 0; i < all.size(); ++i) all[i]->ring = i * kRings / all.size();
  return outline;
}

}  // namespace saccade::signs
