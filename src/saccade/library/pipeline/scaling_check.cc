#include "saccade/library/pipeline/scaling_check.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace saccade::pipeline {

double ScalingCheck::Spell::throughput(double errors) const {
  const double mean = seconds / runs;
  const double error = std::sqrt(std::max(0.0, squares / runs - mean * mean) / runs);
  return crowd() / std::max(mean + errors * error, 1e-9);
}

void ScalingCheck::observe(Seconds took, int crowd) {
  constexpr double kFewestRuns = 30;
  current_ = {current_.runs + 1, current_.crowds + crowd, current_.seconds + took.count(),
              current_.squares + took.count() * took.count(), std::max(current_.longest, took.count())};
  // Quick runs end first, so a spell lasts until each worker has had a few.
  if (current_.runs >= std::max(kFewestRuns, 4 * current_.crowd())) judge(std::exchange(current_, {}));
}

void ScalingCheck::judge(const Spell& spell) {
  constexpr double kMore = 1.3;        // workers, for a difference that noise does not hide
  constexpr double kLeastYield = 0.2;  // of what they should have added
  constexpr int kLongestMemory = 4, kLongestCeiling = 20;
  const auto yields = [&](const Spell& few, const Spell& many, double errors) {
    return many.throughput(-errors) > few.throughput(errors) * (1 + kLeastYield * (many.crowd() / few.crowd() - 1));
  };
  // Runs as long as this spell's could not have ended within the one before, which therefore looks too quick.
  if (before_ && !fruitless_ && spell.longest * spell.runs / spell.seconds > before_->runs / before_->crowd())
    before_.reset();
  ++spells_since_;
  if (fruitless_) {
    const bool taken_back = kMore * spell.crowd() < fruitless_->crowd();
    if (spells_since_ < kLongestCeiling && !(taken_back && yields(spell, *fruitless_, -1))) return;
    fruitless_.reset();
  } else if (before_ && spell.crowd() > kMore * before_->crowd()) {
    if (!yields(*before_, spell, 2)) {
      fruitless_ = spell;
      spells_since_ = 0;
      return;
    }
  } else if (before_ && spell.crowd() > before_->crowd() && spells_since_ < kLongestMemory) {
    return;
  }
  before_ = spell;
  spells_since_ = 0;
}

std::optional<double> ScalingCheck::ceiling() const {
  return fruitless_ ? std::optional(std::ceil(before_->crowd())) : std::nullopt;
}

}  // namespace saccade::pipeline
