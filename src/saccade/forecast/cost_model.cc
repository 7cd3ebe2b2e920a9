#include "saccade/forecast/cost_model.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "saccade/forecast/statistics.h"

namespace saccade::forecast {
namespace {

using Line = CostModel::Line;
using Samples = std::deque<CostModel::Sample>;

constexpr size_t kFewestSamples = 32;
constexpr size_t kMostSamples = 2048;
constexpr double kLeastCost = 1e-9;
constexpr double kSteadyWeight = 0.02;
// One run moves the level by no more than this, times its weight: it may have been interrupted, or compiled a model.
constexpr double kLargestPull = 0.5;
constexpr int64_t kSettling = 8;  // runs, the first of which may be the odd one

/// Gives the remainder.
double follow(Ewma& level, double value) {
  const double remainder = level.samples() > 0 ? value - level.value() : 0;
  level.add(level.samples() > kSettling ? level.value() + std::clamp(remainder, -kLargestPull, kLargestPull) : value);
  return remainder;
}

/// Through the medians of the smaller and the larger runs. Where sizes differ too little, `before` is kept.
Line fit_line(const Samples& samples, Line before) {
  std::vector<double> sizes;
  for (const CostModel::Sample& sample : samples) sizes.push_back(sample.size);
  const double least = quantile(sizes, 0.05);
  const double most = quantile(sizes, 0.95);
  if (most <= 1.5 * least) return before;
  std::array<std::vector<double>, 2> own_sizes, costs;
  for (const auto& [cost, size] : samples) {
    const bool large = size > std::midpoint(least, most);
    own_sizes[large].push_back(size);
    costs[large].push_back(cost);
  }
  const CostModel::Sample small{quantile(costs[0], 0.5), quantile(own_sizes[0], 0.5)};
  const CostModel::Sample large{quantile(costs[1], 0.5), quantile(own_sizes[1], 0.5)};
  const double slope = std::max(0.0, (large.cost - small.cost) / (large.size - small.size));
  const double intercept = std::max(small.cost - slope * small.size, 0.01 * small.cost);
  return {intercept, std::max(0.0, (large.cost - intercept) / large.size)};
}

CostModel::Kind kind_of(std::span<const double> series) {
  constexpr size_t kLongLag = 8;
  const Autocorrelation correlation(series);
  const double chance = std::max(0.1, 3 / std::sqrt(series.size()));
  const double first = std::abs(correlation.at(1));
  // A first-order chain's falls exponentially.
  if (correlation.at(kLongLag) > std::pow(first, kLongLag) + chance || correlation.at(1) > 0.9)
    return CostModel::Kind::kDrifting;
  return first > chance ? CostModel::Kind::kMarkov : CostModel::Kind::kConstant;
}

double best_weight(std::span<const double> series) {
  const auto error = [&](double weight) {
    Ewma level(weight);
    double sum = 0;
    for (const double value : series) sum += std::abs(follow(level, value));
    return sum;
  };
  return std::ranges::min({0.05, 0.1, 0.2, 0.35, 0.5}, {}, error);
}

/// The paper's 2 x max / sigma, as far as there are samples for the transitions.
size_t states_for(std::vector<double> series) {
  for (double& value : series) value = std::exp(value);
  const double wanted = 2 * std::ranges::max(series) / std::max(deviation(series), kLeastCost);
  return std::clamp(std::min(wanted, std::sqrt(series.size() / 4.0)), 1.0, 1.0 * MarkovChain::kMostStates);
}

}  // namespace

void CostModel::observe(Sample sample) {
  sample.cost = std::max(sample.cost, kLeastCost);
  if (!ready() && sample.size > 0) fit_.line = {0.1 * sample.cost, 0.9 * sample.cost / sample.size};
  fit_.chain.observe(follow(fit_.level, std::log(sample.cost / fit_.line.at(sample.size))));
  recent_.push_back(sample);
  if (recent_.size() > kMostSamples) recent_.pop_front();
  ++seen_;
  if (seen_ % kMostSamples == 0 || (std::has_single_bit(seen_) && seen_ > fit_.samples)) refit();
}

void CostModel::refit() {
  if (recent_.size() < std::max(kFewestSamples, fit_.samples)) return;
  const Line line = fit_line(recent_, fit_.line);
  std::vector<double> series;
  series.reserve(recent_.size());
  for (const auto& [cost, size] : recent_) series.push_back(std::log(cost / line.at(size)));
  const Kind kind = kind_of(series);
  Ewma level(kind == Kind::kDrifting ? best_weight(series) : kSteadyWeight, forecast::quantile(series, 0.5));
  std::vector<double> remainders = series;
  for (double& value : remainders) value = follow(level, value);
  const size_t states = states_for(series);
  fit_ = {kind, line, level, kind == Kind::kConstant ? MarkovChain() : MarkovChain::fit(remainders, states),
          std::min(recent_.size(), kMostSamples)};
}

double CostModel::scaled(double size, double remainder) const {
  return ready() ? fit_.line.at(size) * std::exp(fit_.level.value() + remainder) : 0;
}

}  // namespace saccade::forecast
