#include "saccade/media/clip_plan.h"

#include <algorithm>
#include <numeric>

namespace saccade::media {

PictureIndex::PictureIndex(std::vector<CodedPicture> pictures)
    : pictures_(std::move(pictures)), by_time_(pictures_.size()) {
  std::iota(by_time_.begin(), by_time_.end(), 0);
  std::ranges::stable_sort(by_time_, {}, [&](size_t number) { return pictures_[number].time; });
  std::ranges::copy_if(by_time_, std::back_inserter(keys_), [&](size_t number) { return pictures_[number].key; });
}

std::span<const size_t> PictureIndex::shown_in(TimeSpan span) const {
  constexpr Seconds kRounding = 0.2ms;
  const auto from = [&](Seconds time) {
    return std::ranges::lower_bound(by_time_, time - kRounding, {}, [&](size_t one) { return pictures_[one].time; });
  };
  return {from(span.start), from(span.end)};
}

std::optional<size_t> PictureIndex::key_for(size_t number) const {
  const auto after =
      std::ranges::upper_bound(keys_, pictures_[number].time, {}, [&](size_t key) { return pictures_[key].time; });
  return after != keys_.begin() && after[-1] <= number ? std::optional(after[-1]) : std::nullopt;
}

ClipPlan PictureIndex::with_new_ends(TimeSpan span) const {
  const std::span<const size_t> shown = shown_in(span);
  const auto start = std::ranges::find_if(shown, [&](size_t number) { return pictures_[number].clean; });
  ClipPlan plan{.head = {shown.begin(), start}};
  if (start == shown.end()) return plan;
  // A copy may end wherever the pictures decoded so far are just those shown so far.
  plan.first = plan.end = *start;
  size_t last = *start;
  for (auto picture = start; picture != shown.end() && *picture >= *start; ++picture) {
    last = std::max(last, *picture);
    if (last - *start == static_cast<size_t>(picture - start)) plan.end = last + 1;
  }
  plan.tail.assign(start + static_cast<ptrdiff_t>(plan.end - plan.first), shown.end());
  return plan;
}

std::optional<ClipPlan> PictureIndex::with_hidden_ends(TimeSpan span) const {
  const std::span<const size_t> shown = shown_in(span);
  const std::optional<size_t> key = key_for(shown.front());
  if (!key || *key > std::ranges::min(shown)) return std::nullopt;
  return ClipPlan{.first = *key, .end = std::ranges::max(shown) + 1};
}

}  // namespace saccade::media
