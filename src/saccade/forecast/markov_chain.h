#pragma once

#include <optional>
#include <span>
#include <vector>

namespace saccade::forecast {

/// A first-order chain over intervals of a value, which hold equally many of the samples that it was fitted to.
class MarkovChain {
 public:
  static constexpr size_t kMostStates = 32;

  struct Table {
    std::vector<double> edges;      ///< Between the states, rising.
    std::vector<double> values{0};  ///< Each state's median.
    std::vector<double> counts{0};  ///< Of transitions; a row for each state left.
  };

  /// Has one state, and always expects 0.
  MarkovChain() = default;
  explicit MarkovChain(Table table) : table_(std::move(table)) {}
  static MarkovChain fit(std::span<const double> series, size_t states);

  void observe(double value);
  /// The median of what has followed the present state, which has the least mean absolute error.
  [[nodiscard]] double next() const;
  /// In the long run, the value stays below this for `share` of the time.
  [[nodiscard]] double quantile(double share) const;

  [[nodiscard]] size_t states() const { return table_.values.size(); }
  [[nodiscard]] const Table& table() const { return table_; }

 private:
  [[nodiscard]] double quantile_of(std::span<const double> weights, double share) const;

  Table table_;
  std::optional<size_t> state_;
};

}  // namespace saccade::forecast
