#include "saccade/shots/transition_search.h"

#include <map>

#include "saccade/shots/finders.h"

namespace saccade::shots {

TransitionSearch::TransitionSearch(int64_t first_frame, double rate, double sensitivity)
    : reel_(first_frame, rate), next_(first_frame + 1), caution_(static_cast<float>(std::exp2(1 - 2 * sensitivity))) {}

void TransitionSearch::add(const Sketch& sketch) {
  reel_.add(sketch);
  const int64_t reach = reel_.frames_in(kFinderReach);
  if (next_ + reach < reel_.end()) examine_next();
  reel_.forget_before(next_ - reach);
}

size_t TransitionSearch::lag() const { return reel_.frames_in(kFinderReach) + 2; }

void TransitionSearch::examine_next() {
  for (const auto& lead :
       {cut_at(reel_, next_, caution_), fade_at(reel_, next_), dissolve_at(reel_, next_, caution_)}) {
    if (lead) found_.push_back(*lead);
  }
  ++next_;
}

std::vector<Transition> TransitionSearch::finish() {
  while (next_ < reel_.end()) examine_next();
  return std::move(found_);
}

std::vector<Transition> strongest(std::vector<Transition> found,
                                  const std::function<bool(int64_t earlier, int64_t later)>& too_close) {
  std::ranges::stable_sort(found, std::greater(), &Transition::strength);
  const auto clash = [&](const Transition& earlier, const Transition& later) {
    return earlier.frame == later.frame || too_close(earlier.frame, later.frame) || later.first < earlier.end;
  };
  std::map<int64_t, Transition> kept;
  for (const Transition& one : found) {
    const auto after = kept.lower_bound(one.frame);
    if (after != kept.end() && clash(one, after->second)) continue;
    if (after != kept.begin() && clash(std::prev(after)->second, one)) continue;
    kept.emplace(one.frame, one);
  }
  found.clear();
  for (const auto& [frame, one] : kept) found.push_back(one);
  return found;
}

}  // namespace saccade::shots
