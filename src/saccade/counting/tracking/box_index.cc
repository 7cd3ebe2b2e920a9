#include "saccade/counting/tracking/box_index.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace saccade::tracking {
namespace {

constexpr std::array kSides{&Box::left, &Box::top, &Box::right, &Box::bottom};
constexpr size_t kVisitsPerResult = 8;  // the nearest lie along the first few branches, and the rest only prove that

bool meet(const Box& a, const Box& b) {
  return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

}  // namespace

struct BoxIndex::Search {
  Box like, area;
  size_t most = 0, visits_left = 0;
  const std::function<bool(int)>& accept;
  std::vector<std::pair<double, int>> best;  ///< A heap of squared distances, with the farthest first.

  [[nodiscard]] bool has_room_for(double distance) const { return best.size() < most || distance < best.front().first; }

  void offer(int index, const Box& box) {
    double distance = 0;
    for (const auto side : kSides) distance += (box.*side - like.*side) * (box.*side - like.*side);
    if (!has_room_for(distance) || !meet(box, area) || !accept(index)) return;
    if (best.size() == most) {
      std::ranges::pop_heap(best);
      best.pop_back();
    }
    best.emplace_back(distance, index);
    std::ranges::push_heap(best);
  }
};

BoxIndex::BoxIndex(std::vector<Box> boxes) : boxes_(std::move(boxes)), nodes_(boxes_.size()), places_(boxes_.size()) {
  for (int index = 0; Node& node : nodes_) node.index = index++;
  build(0, nodes_.size());
}

void BoxIndex::build(size_t begin, size_t end) {
  if (begin == end) return;
  const std::span<Node> range = std::span(nodes_).subspan(begin, end - begin);
  Box outer = boxes_[range.front().index], inner = outer;
  for (const Node& node : range) {
    outer = hull(outer, boxes_[node.index]);
    inner = intersection(inner, boxes_[node.index]);
  }
  const auto widest = std::ranges::max(kSides, {}, [&](auto side) { return std::abs(outer.*side - inner.*side); });
  const size_t middle = (begin + end) / 2;
  std::ranges::nth_element(range, range.begin() + static_cast<ptrdiff_t>(middle - begin), {},
                           [&](const Node& node) { return boxes_[node.index].*widest; });
  nodes_[middle].side = widest;
  nodes_[middle].hull = outer;
  places_[nodes_[middle].index] = middle;
  build(begin, middle);
  build(middle + 1, end);
}

void BoxIndex::enable(int index) {
  const size_t place = places_[index];
  nodes_[place].enabled = true;
  for (size_t begin = 0, end = nodes_.size();;) {
    const size_t middle = (begin + end) / 2;
    nodes_[middle].any_enabled = true;
    if (middle == place) return;
    std::tie(begin, end) = place < middle ? std::pair(begin, middle) : std::pair(middle + 1, end);
  }
}

void BoxIndex::visit(size_t begin, size_t end, Search& search) const {
  if (begin == end || search.visits_left == 0) return;
  const size_t middle = (begin + end) / 2;
  const Node& node = nodes_[middle];
  if (!node.any_enabled || !meet(node.hull, search.area)) return;
  --search.visits_left;
  const double beyond = search.like.*node.side - boxes_[node.index].*node.side;
  std::array halves{std::pair(begin, middle), std::pair(middle + 1, end)};
  if (beyond > 0) std::swap(halves[0], halves[1]);
  visit(halves[0].first, halves[0].second, search);
  if (node.enabled) search.offer(node.index, boxes_[node.index]);
  if (search.has_room_for(beyond * beyond)) visit(halves[1].first, halves[1].second, search);
}

std::vector<int> BoxIndex::nearest(const Box& like, const Box& area, size_t most,
                                   const std::function<bool(int)>& accept) const {
  Search search{like, area, most, kVisitsPerResult * most, accept};
  visit(0, nodes_.size(), search);
  std::vector<int> found(search.best.size());
  std::ranges::copy(search.best | std::views::values, found.begin());
  std::ranges::sort(found);
  return found;
}

}  // namespace saccade::tracking
