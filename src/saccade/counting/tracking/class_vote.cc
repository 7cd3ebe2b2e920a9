#include "saccade/counting/tracking/class_vote.h"

#include <algorithm>
#include <cmath>

namespace saccade::tracking {
namespace {

constexpr double kCutViewWeight = 0.3;  // half a car may be half of anything
constexpr double kUsualWeight = 0.3;    // of a clear view; so it settles only what is in doubt

}  // namespace

void ClassVote::add(const Detection& detection, bool whole) {
  if (detection.label == kUnknownLabel) return;
  support_[{detection.family, detection.label}].seen +=
      detection.score * detection.label_certainty * detection.box.scale() * (whole ? 1 : kCutViewWeight);
}

void ClassVote::add_usual(std::span<const FlowField::Sample> others, double scale) {
  constexpr size_t kFewestOthers = 3;
  if (others.size() < kFewestOthers) return;
  for (const FlowField::Sample& other : others)
    support_[{other.family, other.label}].usual += kUsualWeight * scale / others.size();
}

void ClassVote::add(const ClassVote& earlier) {
  for (const auto& [key, support] : earlier.support_) {
    support_[key].seen += support.seen;
    support_[key].usual += support.usual;
  }
}

int ClassVote::family() const {
  std::map<int, double> sums;
  for (const auto& [key, support] : support_) sums[key.first] += support.seen + support.usual;
  return sums.empty() ? kAnyFamily
                      : std::ranges::max_element(sums, {}, [](const auto& sum) { return sum.second; })->first;
}

// Within a family the path says little, since trucks and motorcycles take that of cars.
int ClassVote::label() const {
  const int chosen = family();
  const auto rank = [&](const auto& entry) {
    return std::tuple(entry.first.first == chosen, entry.second.seen, entry.second.usual);
  };
  return support_.empty() ? kUnknownLabel : std::ranges::max_element(support_, {}, rank)->first.second;
}

}  // namespace saccade::tracking
