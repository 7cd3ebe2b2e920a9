#include "saccade/shots/transition_search.h"

#include <map>

#include "saccade/shots/detectors.h"

namespace saccade::shots {

TransitionSearch::TransitionSearch(int64_t first_frame, double rate, double sensitivity,
                                   const TransitionOptions& options)
    : buffer_(first_frame, rate),
      next_(first_frame + 1),
      options_(options),
      threshold_scale_(static_cast<float>(std::exp2(1 - 2 * sensitivity))) {}

void TransitionSearch::add(const FrameSignature& signature) {
  buffer_.add(signature);
  const int64_t reach = buffer_.frames_in(kDetectorReach);
  if (next_ + reach < buffer_.end()) examine_next();
  buffer_.forget_before(next_ - reach);
}

size_t TransitionSearch::lag() const { return buffer_.frames_in(kDetectorReach) + 2; }

void TransitionSearch::examine_next() {
  for (const auto& candidate :
       {cut_at(buffer_, next_, options_.cut, threshold_scale_), fade_at(buffer_, next_, options_.fade),
        dissolve_at(buffer_, next_, options_.dissolve, threshold_scale_),
        wipe_at(buffer_, next_, options_.wipe, threshold_scale_),
        straight_wipe_at(buffer_, next_, options_.straight_wipe, threshold_scale_),
        partial_cut_at(buffer_, next_, options_.partial_cut, threshold_scale_)}) {
    if (candidate) found_.push_back(*candidate);
  }
  ++next_;
}

std::vector<Transition> TransitionSearch::take_settled(const TooClose& too_close) {
  int64_t limit = buffer_.begin();  // no detector sees further back
  const auto is_settled = [&](const Transition& one) {
    return one.end <= limit && one.frame < limit && !too_close(one.frame, limit);
  };
  const auto lowers_limit = [&](const Transition& one) { return one.first < limit && !is_settled(one); };
  for (auto open = found_.begin(); (open = std::ranges::find_if(found_, lowers_limit)) != found_.end();)
    limit = open->first;
  std::vector<Transition> settled;
  std::ranges::copy_if(found_, std::back_inserter(settled), is_settled);
  std::erase_if(found_, is_settled);
  return settled;
}

std::vector<Transition> TransitionSearch::finish() {
  while (next_ < buffer_.end()) examine_next();
  return std::move(found_);
}

std::vector<Transition> strongest(std::vector<Transition> found, const TooClose& too_close) {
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
