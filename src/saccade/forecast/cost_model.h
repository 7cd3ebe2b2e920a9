#pragma once

#include <array>
#include <deque>
#include <string_view>

#include "saccade/forecast/ewma.h"
#include "saccade/forecast/markov_chain.h"

namespace saccade::forecast {

/// Forecasts the cost of one recurring piece of work, in any unit, as in section 4 of Triple-C (Albers, Suijs and
/// de With): a line in the work's size, times a long-term level, times a short-term remainder. The paper adds its
/// terms; these multiply, since a machine that slows down slows large and small work alike.
class CostModel {
 public:
  /// Chosen by the autocorrelation of what the line leaves.
  enum class Kind {
    kConstant,  ///< None: the level barely moves.
    kMarkov,    ///< Dying away quickly: such a level, and a Markov chain.
    kDrifting,  ///< Lasting: an EWMA, and a Markov chain on the remainder.
  };
  static constexpr std::array<std::string_view, 3> kKindNames{"constant", "markov", "ewma+markov"};

  struct Sample {
    double cost = 0;
    double size = 0;
  };
  struct Line {
    double intercept = 1;
    double slope = 0;

    [[nodiscard]] double at(double size) const { return intercept + slope * size; }
  };
  /// The level and the chain are of the logarithm of cost over line.
  struct Fit {
    Kind kind = Kind::kDrifting;
    Line line;
    Ewma level{0.3};
    MarkovChain chain;
    size_t samples = 0;  ///< That it was made from.
  };

  CostModel() = default;
  explicit CostModel(Fit fit) : fit_(std::move(fit)) {}

  /// Also fits it again now and then, once it has seen more than its fit was made from.
  void observe(Sample sample);
  /// Fits it to the latest samples, if they are enough.
  void refit();

  [[nodiscard]] bool ready() const { return fit_.level.samples() > 0; }
  /// Of the next run. 0 until it is ready.
  [[nodiscard]] double expected(double size = 0) const { return scaled(size, fit_.chain.next()); }
  /// What `share` of runs stay below, at the present level.
  [[nodiscard]] double quantile(double share, double size = 0) const {
    return scaled(size, fit_.chain.quantile(share));
  }
  [[nodiscard]] const Fit& fit() const { return fit_; }

 private:
  [[nodiscard]] double scaled(double size, double remainder) const;

  Fit fit_;
  std::deque<Sample> recent_;
  size_t seen_ = 0;
};

}  // namespace saccade::forecast
