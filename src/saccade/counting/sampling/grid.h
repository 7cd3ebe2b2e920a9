#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "saccade/counting/sampling/configuration.h"

namespace saccade::sampling {

/// Every pairing of some resolutions and some rates, each in rising order.
struct Grid {
  std::vector<int> sides{240, 360, 480, 720};
  std::vector<double> rates{1, 2, 5, 10, 15, 30};

  /// "240p,360p@1,5,10". Throws UsageError.
  static Grid parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  [[nodiscard]] size_t size() const { return sides.size() * rates.size(); }
  [[nodiscard]] Configuration at(size_t index) const {
    return {sides[index / rates.size()], rates[index % rates.size()]};
  }
  [[nodiscard]] std::optional<size_t> index_of(const Configuration& configuration) const;
  [[nodiscard]] bool includes(const Grid& other) const;
  bool operator==(const Grid&) const = default;
};

}  // namespace saccade::sampling
