#include "saccade/counting/events/spot_check.h"

#include <algorithm>
#include <limits>

namespace saccade::events {
namespace {

constexpr double kLeastZoom = 1.4;
constexpr double kMostZoom = 2;
// Checks come quickly until a short clip can be judged, then rarely enough to cost 2% at 5 fps.
constexpr int64_t kEarlyChecks = 12;
constexpr Seconds kEarlyPause = 1s;
constexpr Seconds kLaterPause = 10s;

SpotCheck::Findings sum_up_to(const std::deque<SpotCheck::Findings>& checks, int side) {
  SpotCheck::Findings sum;
  for (const SpotCheck::Findings& check : checks) {
    if (check.side <= side) sum = {sum.found + check.found, sum.missed + check.missed};
  }
  return sum;
}

}  // namespace

std::optional<Box> SpotCheck::plan(Seconds now, std::span<const Detection> blobs, const Box& view, double shrink) {
  if (shrink < kLeastZoom || now < due_) return std::nullopt;
  std::vector<Point> places;
  for (const Detection& blob : blobs) {
    if (is_at_a_line(blob.box, lines_, frame_)) places.push_back(blob.box.centre());
  }
  if (places.empty()) return std::nullopt;
  const Point place = places[checks_ % places.size()];
  due_ = now + (++checks_ < kEarlyChecks ? kEarlyPause : kLaterPause);
  const Size size = scaled(view.size(), 1 / std::min(shrink, kMostZoom));
  return Box::of(size).moved({std::clamp(place.x - size.width / 2.0, 0.0, 1.0 * frame_.width - size.width),
                              std::clamp(place.y - size.height / 2.0, 0.0, 1.0 * frame_.height - size.height)});
}

void SpotCheck::compare(const Box& window, std::span<const Detection> closer, std::span<const Box> known,
                        std::span<const Detection> blobs, int side) {
  const Box uncut = window.grown(-0.01 * window.scale());
  Findings& check = latest_.emplace_back(Findings{.side = side});
  for (const Detection& object : closer) {
    const auto moves_it = [&](const Detection& blob) { return coverage(object.box, blob.box) > 0.3; };
    if (coverage(object.box, uncut) < 0.999 || !is_at_a_line(object.box, lines_, frame_) ||
        std::ranges::none_of(blobs, moves_it))
      continue;
    ++check.found;
    if (std::ranges::none_of(known, [&](const Box& box) { return coverage(object.box, box) > 0.5; })) ++check.missed;
  }
  overall_.found += check.found;
  overall_.missed += check.missed;
  if (std::ssize(latest_) > kEarlyChecks) latest_.pop_front();
}

bool SpotCheck::take_alarm() {
  const Findings lately = sum_up_to(latest_, std::numeric_limits<int>::max());
  if (lately.is_worrying()) latest_.clear();
  return lately.is_worrying();
}

std::optional<int> SpotCheck::sufficient_side() const {
  std::optional<int> least;
  for (const Findings& candidate : latest_) {
    const Findings sum = sum_up_to(latest_, candidate.side);
    if (sum.found >= 6 && sum.missed <= 0.1 * sum.found)
      least = std::min(least.value_or(candidate.side), candidate.side);
  }
  return least;
}

// Any detector misses a few in single frames, which the tracker bridges.
bool SpotCheck::Findings::is_worrying() const { return missed >= 4 && missed >= 0.15 * found; }

}  // namespace saccade::events
