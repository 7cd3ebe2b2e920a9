#include "saccade/counting/sampling/grid.h"

#include <algorithm>
#include <set>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade::sampling {

Grid Grid::parse(std::string_view text) {
  constexpr size_t kMostSteps = 8;
  const auto wrong = [&] {
    return UsageError("{} is not a grid such as 240p,360p@1,5,10 (up to {} each of 32p to 2160p, and of 0.1 to 240)",
                      quote(text), kMostSteps);
  };
  const std::vector<std::string_view> halves = split(text, "@");
  if (halves.size() != 2) throw wrong();
  std::set<int> sides;
  std::set<double> rates;
  try {
    for (const std::string_view side : split(halves[0], ","))
      sides.insert(Configuration::parse(std::format("{}@1", side)).shorter_side);
    for (const std::string_view rate : split(halves[1], ","))
      rates.insert(Configuration::parse(std::format("240@{}", rate)).frames_per_second);
  } catch (const UsageError&) {
    throw wrong();
  }
  if (std::max(sides.size(), rates.size()) > kMostSteps) throw wrong();
  return {{sides.begin(), sides.end()}, {rates.begin(), rates.end()}};
}

std::string Grid::text() const {
  std::string text;
  for (const int side : sides) text += std::format("{}p,", side);
  text.back() = '@';
  for (const double rate : rates) text += std::format("{},", rate);
  text.pop_back();
  return text;
}

std::optional<size_t> Grid::index_of(const Configuration& configuration) const {
  for (size_t index = 0; index < size(); ++index) {
    if (at(index) == configuration) return index;
  }
  return std::nullopt;
}

bool Grid::includes(const Grid& other) const {
  return std::ranges::includes(sides, other.sides) && std::ranges::includes(rates, other.rates);
}

}  // namespace saccade::sampling
