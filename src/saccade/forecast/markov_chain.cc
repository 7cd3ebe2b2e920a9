#include "saccade/forecast/markov_chain.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace saccade::forecast {

MarkovChain MarkovChain::fit(std::span<const double> series, size_t states) {
  std::vector<double> sorted(series.begin(), series.end());
  std::ranges::sort(sorted);
  Table table{.values = {}};
  for (auto first = sorted.begin(); first != sorted.end();) {
    const size_t left = states - table.values.size();
    // Equal samples belong to one state, so there may be fewer states than were asked for.
    const auto last = std::upper_bound(first, sorted.end(), first[(sorted.end() - first - 1) / left]);
    table.values.push_back(first[(last - first) / 2]);
    if (last != sorted.end()) table.edges.push_back(std::midpoint(last[-1], *last));
    first = last;
  }
  table.counts.assign(table.values.size() * table.values.size(), 0);
  MarkovChain chain(std::move(table));
  for (const double value : series) chain.observe(value);
  return chain;
}

void MarkovChain::observe(double value) {
  constexpr double kMemory = 512;  // transitions from one state, after which the older ones count half
  const size_t state = std::ranges::upper_bound(table_.edges, value) - table_.edges.begin();
  if (state_) {
    const std::span<double> row = std::span(table_.counts).subspan(*state_ * states(), states());
    ++row[state];
    if (std::reduce(row.begin(), row.end()) > kMemory) {
      for (double& count : row) count /= 2;
    }
  }
  state_ = state;
}

double MarkovChain::next() const {
  return state_ ? quantile_of(std::span(table_.counts).subspan(*state_ * states(), states()), 0.5) : quantile(0.5);
}

double MarkovChain::quantile(double share) const {
  std::vector<double> visits(states());
  for (size_t i = 0; i < table_.counts.size(); ++i) visits[i % states()] += table_.counts[i];
  return quantile_of(visits, share);
}

double MarkovChain::quantile_of(std::span<const double> weights, double share) const {
  const double unseen = 1.0 / states();  // so that a state never left expects the usual
  double wanted = share * std::reduce(weights.begin(), weights.end(), 1.0);
  size_t state = 0;
  for (; state + 1 < states() && wanted > weights[state] + unseen; ++state) wanted -= weights[state] + unseen;
  // Within a state, samples are taken to lie evenly on either side of its median.
  const double place = 2 * wanted / (weights[state] + unseen) - 1;
  const double value = table_.values[state];
  if (state == 0 || state + 1 == states()) return value;
  return std::lerp(value, table_.edges[place < 0 ? state - 1 : state], std::abs(place));
}

}  // namespace saccade::forecast
